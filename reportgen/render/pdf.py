"""HTML to a tagged PDF. The page can reach nothing but its own data: URLs."""

import contextlib
import datetime
import io
import logging
import platform
import re
import sys
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.logs import captured
from reportgen.record.types import ATTACHMENT
from reportgen.render.draft import Draft
from reportgen.render.figures import fonts

_LOCK = threading.RLock()  # one font configuration serves every thread
_SCALES_TO_FIT = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
_SPACE_AT_AN_END = re.compile(r"(?<=\S)\s+(</(?:p|li|td|figcaption)>)")
_SPACE_BEFORE_A_RUN = re.compile(
    r'(?<=[^\s>])\s+(<(?:b|i|a [^>]*|span class="(?:action|result)")>)'
)
_INSTALL_PANGO = {
    "darwin": "brew install weasyprint",
    "win32": "install MSYS2, and in its shell run: pacman -S mingw-w64-x86_64-pango",
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "apk add pango harfbuzz-subset",
}
_FACES = (
    ("Report Sans", fonts.REGULAR, ""),
    ("Report Sans", fonts.BOLD, "font-weight: bold"),
    ("Report Sans", fonts.ITALIC, "font-style: italic"),
    ("Report Spare", fonts.SPARE, ""),
    ("Report Spare", fonts.SPARE_BOLD, "font-weight: bold"),
    ("Report Mono", fonts.MONO, ""),
)


def warm_up() -> None:
    """Load WeasyPrint ahead of its use. If it cannot load, `printed` will say so."""
    with _LOCK, contextlib.suppress(ReportgenError):
        _fonts()


def printed(draft: Draft) -> bytes:
    for scale in _SCALES_TO_FIT:
        document = _laid_out(draft.markup.replace("--scale: 1;", f"--scale: {scale};", 1))
        if draft.most_pages is None or len(document.pages) <= draft.most_pages:
            break
    if draft.drops_last_page:
        document = document.copy(document.pages[:-1])
    return _written(document, draft)


def _laid_out(markup: str) -> Any:
    with _LOCK:
        weasyprint, trimmed = _weasyprint(), _without_last_spaces(markup)
        sheet, configuration = _fonts()
        fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
        with _failing_on_errors():
            page = weasyprint.HTML(string=_without_missing_glyphs(trimmed), url_fetcher=fetcher)
            return page.render(stylesheets=[sheet], font_config=configuration, pdf_tags=True)


def _written(document: Any, draft: Draft) -> bytes:
    with _LOCK, _failing_on_errors():
        moment = datetime.datetime.combine(draft.date, datetime.time())
        if draft.record:
            attachment = _weasyprint().Attachment(
                string=draft.record,
                name=ATTACHMENT,
                description="reportgen record",
                relationship="Data",
                created=moment,
                modified=moment,
            )
            document.metadata.attachments = [attachment]
        return bytes(
            document.write_pdf(
                pdf_variant="pdf/a-3a" if draft.archive else "pdf/ua-1",
                pdf_tags=True,
                finisher=lambda _, pdf: _mend(pdf, draft.part),
            )
        )


def _without_last_spaces(markup: str) -> str:
    """If only a run's last space overflows its line, WeasyPrint breaks after the first word."""
    return _SPACE_BEFORE_A_RUN.sub(r"\1 ", _SPACE_AT_AN_END.sub(r"\1", markup))


def _mend(pdf: Any, part: int) -> None:
    seen = set[str]()
    for entry in pdf.objects:
        # PDF/A forbids it, and WeasyPrint leaves it on for colour emoji.
        if "Interpolate" in getattr(entry, "extra", {}):
            entry.extra["Interpolate"] = "false"
        if not (isinstance(entry, dict) and "ID" in entry):
            continue
        # Ids must be distinct, but WeasyPrint repeats an element's on each page that it spans.
        name = entry["ID"].string
        if name in seen:
            del entry["ID"]
        elif part:  # and they must stay so when the parts are joined
            entry["ID"].string = f"{part}-{name}"
        seen.add(name)


@contextlib.contextmanager
def _failing_on_errors() -> Iterator[None]:
    """WeasyPrint only logs a figure that it could not draw, and would write the PDF without it."""
    try:
        with captured("weasyprint", logging.ERROR) as errors:
            yield
    except _weasyprint().urls.FatalURLFetchingError as error:
        raise ReportgenError(
            f"A template refers to something outside the page: {error}. Embed it as a data: URL."
        ) from None
    if errors:
        raise ReportgenError(f"The PDF could not be drawn: {errors[0].getMessage()[:200]}")


@cache
def _weasyprint() -> Any:
    try:
        # Without Pango, the import prints a banner before it fails.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise ReportgenError(
            f"Writing a PDF needs the Pango library. To install it: {_install_line()}"
        ) from None
    return weasyprint


def _install_line() -> str:
    systems = [sys.platform]
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        systems += f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()
    return next(
        (_INSTALL_PANGO[name] for name in systems if name in _INSTALL_PANGO),
        "conda install -c conda-forge pango",
    )


@cache
def _fonts() -> tuple[Any, Any]:
    """Only this fixed stylesheet may read files, and it names only the bundled fonts."""
    weasyprint = _weasyprint()
    configuration = weasyprint.text.fonts.FontConfiguration()
    rules = [
        f'@font-face {{ font-family: "{family}"; src: url("{file.as_uri()}"); {more} }}'
        for family, file, more in _FACES
    ]
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"file"})
    return weasyprint.CSS(
        string="".join(rules), url_fetcher=fetcher, font_config=configuration
    ), configuration


def _without_missing_glyphs(markup: str) -> str:
    """Write characters that no installed font has as code points, since boxes all look alike."""
    unusual = sorted(character for character in set(markup) if not fonts.is_usual(character))
    if not unusual:
        return markup
    sheet, configuration = _fonts()
    with captured("weasyprint", logging.WARNING):
        page = _weasyprint().HTML(string=f"<p style='font-family: Report Sans'>{' '.join(unusual)}")
        trial = page.render(stylesheets=[sheet], font_config=configuration)
        trial.write_pdf()
    missing = {code for font in trial.fonts.values() for code in font.missing}
    return markup.translate({code: f"‹U+{code:04X}›\u200b" for code in missing})
