"""Small re-encoded copies of pictures. Re-encoding drops their metadata."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace
from PIL import Image, ImageOps

from reportgen.errors import ReportgenError, quoted
from reportgen.record.types import Evaluation, Sample

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_THUMBNAIL, _LOGO = (112, 112), (600, 160)


def with_pictures(record: Evaluation, paths: Mapping[int, str], root: Path) -> Evaluation:
    """`paths` has the picture of each data row that has one."""

    def illustrated(sample: Sample) -> Sample:
        if sample.row not in paths:
            return sample
        return replace(
            sample, picture=_thumbnail(paths[sample.row], root, f"--image, data row {sample.row:,}")
        )

    return replace(
        record,
        examples=list(map(illustrated, record.examples)),
        samples=list(map(illustrated, record.samples)),
    )


def _thumbnail(written: str, root: Path, where: str) -> str:
    """The picture at a path from the data, which must lie under `root` once links are followed."""
    try:
        path = (root / written.strip().replace("\\", "/")).resolve()
    except (OSError, ValueError, RuntimeError):
        raise ReportgenError(f"{where}: {quoted(written)} is not a path.") from None
    if not path.is_relative_to(root.resolve()):
        raise ReportgenError(
            f"{where}: {quoted(written)} is outside the folder {root}. "
            "To read pictures from another folder, name it with --image-root."
        )
    picture = _opened(
        path, _THUMBNAIL, f"{where}: {quoted(written)} in the folder {root.absolute()}"
    )
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return _data_url(flat.convert("RGB"), "jpeg")


def logo(path: Path) -> str:
    return _data_url(_opened(path, _LOGO, f"--logo {path}"), "png")


def _opened(path: Path, size: tuple[int, int], what: str) -> Image.Image:
    try:
        if not path.is_file():
            raise ReportgenError(f"{what} is not a file.")
        with Image.open(path, formats=_FORMATS) as picture:
            picture.draft("RGB", size)
            upright = ImageOps.exif_transpose(picture)
            # 16 bits, which a plain conversion would clip to white.
            if upright.mode.startswith("I"):
                upright = ImageOps.autocontrast(
                    upright.convert("I").point(lambda v: v / 256).convert("L")
                )
            small = upright.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise ReportgenError(f"{what} is not a readable {', '.join(_FORMATS)} picture.") from None
    small.thumbnail(size)
    small.info.clear()
    return small


def _data_url(picture: Image.Image, kind: str) -> str:
    encoded = io.BytesIO()
    picture.save(encoded, kind)
    return f"data:image/{kind};base64,{base64.b64encode(encoded.getvalue()).decode()}"
