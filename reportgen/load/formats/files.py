"""An input file: its bytes, unpacked, in blocks of whole lines."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from reportgen.errors import Advice, UsageError, file_errors, quoted
from reportgen.load.formats.header import HeaderRank
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.record.types import Source
from reportgen.tally import limits
from reportgen.text.values import as_text

BLOCK_BYTES = 2 * 2**20
_MOST_THREADS = 8
_LONG_BLANK_BYTES = 2**12


def _only_member(raw: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(raw)
    names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
    if len(names) != 1:
        raise zipfile.BadZipFile(f"it holds {len(names)} files, not one")
    return archive.open(names[0])


UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: pa.CompressedInputStream(raw, "zstd"),
    ".zip": _only_member,
}
# zipfile reports encryption and unknown methods as RuntimeError, and bad offsets as ValueError.
_UNPACKING_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,
)


class FileTable(Table):
    def __init__(self, path: Path, name: str, spec: Spec, rank: HeaderRank) -> None:
        self.path, self.name, self.spec, self.rank = path, name, spec, rank
        self.is_stdin = False

    def source(self) -> Source:
        with file_errors("read", self.path), self.path.open("rb") as raw:
            digest = hashlib.file_digest(raw, "sha256").hexdigest()
        if self.is_stdin:
            return Source("stdin", "", digest)
        return Source("file", as_text(Path(self.name).name), digest)

    def holds_json_lines(self) -> bool:
        """Whether this is JSON Lines under the ending .json, as Spark and Hugging Face save it."""
        return False

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """The text as UTF-8, cut only at line ends. A long run of blank lines stands alone."""
        rest = b""
        for number, chunk in enumerate(self.chunks(size)):
            data = chunk if number else chunk.removeprefix(codecs.BOM_UTF8)
            if b"\r" in rest:  # it may have been the end of a line
                data, rest = rest + data, b""
            room = limits.LINE_BYTES - len(rest)
            if len(data) > room and not any(
                data.find(end, 0, room + 1) >= 0 for end in (b"\n", b"\r")
            ):
                raise self.fault("a line is longer than the limit of 16 MiB. Is this a table?")
            if cut := data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1:
                yield from _apart_from_blank_ends(rest + memoryview(data)[:cut])
                rest = b""
            rest += data[cut:]
        if rest:
            yield rest + b"\n"

    def chunks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """The text as UTF-8, in pieces of about `size`."""
        with self._unpacked() as (raw, stream):
            total = max(self.path.stat().st_size, 1)
            recoded = None if self._is_utf8() else io.TextIOWrapper(stream, self.spec.encoding)
            while chunk := recoded.read(size).encode() if recoded else stream.read(size):
                self.share_read = raw.tell() / total
                yield chunk

    def whole_text(self, past_the_limit: str) -> str:
        """For what cannot be read piece by piece."""
        content = bytearray()
        for block in self.chunks():
            content += block
            if len(content) > limits.WHOLE_TEXT_BYTES:
                raise self.fault(past_the_limit)
        return self.decode(bytes(content)).lstrip("\ufeff")

    def decode(self, block: bytes, first_line: int = 1) -> str:
        if block.startswith((b"PK\x03\x04", b"PAR1", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
            raise self.fault(
                "this is not text: it looks like a workbook, Parquet or a compressed file. "
                "Give it its proper ending, such as .xlsx, .parquet or .csv.gz."
            )
        if b"\0" in block[:1000]:
            raise self.fault(
                "this is a binary file, or UTF-16 text.",
                advice=[Advice("If it is text", {"encoding": "utf-16"})],
            )
        try:
            return block.decode()
        except UnicodeDecodeError as error:
            raise self.fault(
                f"byte {block[error.start]:#x} is not UTF-8 text. Name the file's encoding.",
                first_line + block.count(b"\n", 0, error.start),
                advice=[
                    Advice("If Windows saved it in a western language", {"encoding": "cp1252"})
                ],
            ) from None

    def _is_utf8(self) -> bool:
        try:
            "".encode(self.spec.encoding)
        except LookupError, ValueError:
            raise UsageError(f"--encoding {quoted(self.spec.encoding)} is unknown.") from None
        return codecs.lookup(self.spec.encoding).name in ("utf-8", "utf-8-sig")

    @contextmanager
    def _unpacked(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        unpack = UNPACKERS.get(self.path.suffix.lower())
        with file_errors("read", self.path), self.path.open("rb") as raw:
            try:
                with unpack(raw) if unpack else raw as stream:
                    yield raw, stream
            except UnicodeError:
                encoding = self.spec.encoding
                raise self.fault(f"this is not {encoding} text. Check --encoding.") from None
            except (*_UNPACKING_ERRORS, ValueError) as error:
                if unpack is None:
                    raise
                raise self.fault(
                    f"cannot unpack it ({error}). It is cut short, damaged or wrongly named."
                ) from None


def _apart_from_blank_ends(block: bytes) -> Iterator[bytes]:
    start, end = 0, len(block)
    if block[:_LONG_BLANK_BYTES].isspace():
        start = block.rfind(b"\n", 0, end - len(block.lstrip())) + 1
    if block[-_LONG_BLANK_BYTES:].isspace():
        end = max(start, block.find(b"\n", len(block.rstrip())) + 1 or end)
    return filter(None, (block[:start], block[start:end], block[end:]))


def parse_ahead[T](
    parse: Callable[[bytes], T], blocks: Iterable[bytes]
) -> Iterator[tuple[bytes, T]]:
    """Each block with its parsed form, in order, while the next few are parsed on other cores."""
    threads = min(pa.cpu_count(), _MOST_THREADS)
    waiting: deque[tuple[bytes, Future[T]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for block in blocks:
            waiting.append((block, pool.submit(parse, block)))
            if len(waiting) > 2 * threads:
                oldest, parsed = waiting.popleft()
                yield oldest, parsed.result()
        for block, parsed in waiting:
            yield block, parsed.result()
