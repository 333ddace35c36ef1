"""Update each file in templates/locales from the English words. Name a code to add one."""

import sys
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from reportgen.options.spec import SCENARIOS
from reportgen.render.views.lesson import DOG_CLASSES, UNNAMED_CLASSES
from reportgen.teaching.stories import TEXTS, built_in_story

TEMPLATES = Path(__file__).parents[1] / "templates"


def english_words():
    catalogue = Catalog()
    options = {"**": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
    methods = [("**.html", "jinja2"), ("**.xml", "jinja2")]
    for file, _, message, _, context in extract_from_dir(TEMPLATES, methods, options):
        catalogue.add(message, locations=[(file, None)], context=context)
    for name in SCENARIOS:
        story = built_in_story(name)
        for text in filter(None, [*(getattr(story, key) for key in TEXTS), *story.classes]):
            catalogue.add(text, locations=[(f"stories/{name}.toml", None)])
    for text in (*DOG_CLASSES, *UNNAMED_CLASSES):
        catalogue.add(text)
    return catalogue


if __name__ == "__main__":
    words, folder = english_words(), TEMPLATES / "locales"
    for code in {*sys.argv[1:], *(file.stem for file in folder.glob("*.po"))}:
        path = folder / f"{code}.po"
        catalogue = Catalog(code, fuzzy=False)
        if path.exists():
            with path.open("rb") as file:
                catalogue = pofile.read_po(file)
        catalogue.update(words, no_fuzzy_matching=True)
        # Babel's own header would add a date and made-up addresses.
        headers = f'"Language: {code}\\n"\n"Plural-Forms: {catalogue.plural_forms}\\n"\n'
        with path.open("wb") as file:
            file.write(f'msgid ""\nmsgstr ""\n{headers}'.encode())
            file.write(b'"Content-Type: text/plain; charset=utf-8\\n"\n\n')
            pofile.write_po(
                file, catalogue, 96, no_location=True, omit_header=True, ignore_obsolete=True
            )
