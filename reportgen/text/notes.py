"""The author's notes, without the parts that Markdown hides from a reader."""

import re
from typing import Any

from markdown_it import MarkdownIt

_CODE_OR_HIDDEN = re.compile(
    r"""(?P<code> ^[ ]{0,3}(?P<fence>`{3,}|~{3,}) .*? (?:^[ ]{0,3}(?P=fence)|\Z)
                | (?<!`)(?P<ticks>`++) (?:(?!\n\n).)+? (?<!`)(?P=ticks)(?!`)
                | \\. )
      | <!--.*?--> | ^[ ]{0,3}<!--.*
      | (?P<link> \]\([^\s()]+ ) \s+ (?:"[^"\n]*"|'[^'\n]*') (?=\s*\))""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def visible_notes(notes: str) -> str:
    """Without comments, the titles of links, and link definitions that nothing uses."""
    notes = re.sub(r"\r\n?", "\n", notes)
    notes = _CODE_OR_HIDDEN.sub(lambda match: match["code"] or match["link"] or "", notes)
    found: dict[str, Any] = {}
    tokens = MarkdownIt("js-default", {"store_labels": True}).parse(notes, found)
    used = {child.meta.get("label") for token in tokens for child in token.children or []}
    references = [
        {"label": label, **fields} for label, fields in found.get("references", {}).items()
    ]
    lines: list[str | None] = list(notes.split("\n"))
    for definition in [*references, *found.get("duplicate_refs", [])]:
        start, end = definition["map"]
        lines[start:end] = [None] * (end - start)
        if definition["label"] in used and definition in references:
            lines[start] = f"[{definition['label'].lower()}]: <{definition['href']}>"
    return "\n".join(line for line in lines if line is not None)
