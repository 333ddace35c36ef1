"""Small re-encoded copies of pictures. Re-encoding drops their metadata."""

import base64
import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageOps

from reportgen.errors import ReportgenError, quoted
from reportgen.record.types import Evaluation, Sample

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_MOST_PIXELS = 100_000_000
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
    except OSError, ValueError, RuntimeError:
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
    too_large = ReportgenError(
        f"{what} has more than the limit of {_MOST_PIXELS:,} pixels. Use a smaller copy."
    )
    try:
        if not path.is_file():
            raise ReportgenError(f"{what} is not a file.")
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as picture,
        ):
            picture.draft("RGB", size)
            if picture.width * picture.height > _MOST_PIXELS:
                raise too_large
            small = _in_eight_bits(ImageOps.exif_transpose(_coarse(picture, size))).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError, ValueError, SyntaxError:
        raise ReportgenError(f"{what} is not a readable {', '.join(_FORMATS)} picture.") from None
    small.thumbnail(size)
    small.info.clear()
    return small


def _coarse(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """With only some of its pixels, so that no later step copies a huge picture."""
    picture.load()  # which may turn a TIFF upright
    step = max(picture.size) // (8 * max(size))
    if step < 2:
        return picture
    width, height = (max(side // step, 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.NEAREST)


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Deep pictures use any part of their range, so that part is stretched from black to white."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    values = np.asarray(picture, float)
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
    shares = (
        (np.nan_to_num(values, nan=low).clip(low, high) - low) / (high - low)
        if high > low
        else np.full(values.shape, 0.5)
    )
    return Image.fromarray((shares * 255).round().astype(np.uint8))


def _data_url(picture: Image.Image, kind: str) -> str:
    encoded = io.BytesIO()
    picture.save(encoded, kind)
    return f"data:image/{kind};base64,{base64.b64encode(encoded.getvalue()).decode()}"
