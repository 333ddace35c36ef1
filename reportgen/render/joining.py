"""Join the parts of one PDF, with their tags and bookmarks. The parts must hold no links."""

import io
from collections.abc import Sequence

import pikepdf


def joined(parts: Sequence[bytes]) -> bytes:
    written = io.BytesIO()
    with pikepdf.open(io.BytesIO(parts[0])) as whole:
        with whole.open_outline() as outline:
            for content in parts[1:]:
                with pikepdf.open(io.BytesIO(content)) as part:
                    outline.root.extend(_bookmarks(part, len(whole.pages)))
                    _append(whole, part)
        whole.save(
            written,
            object_stream_mode=pikepdf.ObjectStreamMode.generate,
            deterministic_id=True,
            fix_metadata_version=False,
        )
    return written.getvalue()


def _bookmarks(part: pikepdf.Pdf, pages_before: int) -> list[pikepdf.OutlineItem]:
    place = {page.obj.objgen: at for at, page in enumerate(part.pages, pages_before)}
    targets = pikepdf.NameTree(part.Root.Names.Dests)
    return [
        pikepdf.OutlineItem(item.title, place[targets[str(item.destination)].D[0].objgen])
        for item in part.open_outline().root
    ]


def _append(whole: pikepdf.Pdf, part: pikepdf.Pdf) -> None:
    """A page finds its tags under its own number, so those numbers move with the pages."""
    pages_before, tags = len(whole.pages), whole.Root.StructTreeRoot
    whole.pages.extend(part.pages)
    added = whole.copy_foreign(part.Root.StructTreeRoot)
    document = tags.K[0]
    for element in added.K[0].K:
        element.P = document
        document.K.append(element)
    tags_of_pages, tags_of_added = (pikepdf.NumberTree(each.ParentTree) for each in (tags, added))
    for number, page in enumerate(whole.pages[pages_before:], pages_before):
        tags_of_pages[number] = tags_of_added[int(page.obj.StructParents)]
        page.obj.StructParents = number
