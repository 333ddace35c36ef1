"""Arrays that NumPy saved. Pickled ones are never loaded."""

import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.errors import file_errors
from reportgen.load.formats.files import FileTable
from reportgen.load.formats.frames import MemoryTable
from reportgen.load.table import Batch
from reportgen.tally import limits
from reportgen.text.values import cell_text


class NumpyTable(FileTable):
    @property
    def header(self) -> list[str]:
        return self._table.header

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        return self._table.peek(positions)

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        return self._table.read(positions, numeric)

    def grid(self) -> list[list[str]]:
        first, *others = self._arrays.values()
        if others or first.ndim != 2:
            raise self.fault(
                "to be read as a confusion matrix, the file must hold one array with a row and "
                "a column for each class."
            )
        return [list(map(cell_text, row)) for row in first.tolist()]

    @cached_property
    def _table(self) -> MemoryTable:
        (_, first), *others = columns = list(self._arrays.items())
        if not others and first.dtype.names:
            columns = [(name, first[name]) for name in first.dtype.names]
        elif not others and first.ndim == 2 and self.spec.no_header:
            columns = [(str(number), column) for number, column in enumerate(first.T, 1)]
        table = MemoryTable(columns)
        table.name = self.name
        return table

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        with file_errors("read", self.path):
            try:
                if not zipfile.is_zipfile(self.path):
                    arrays = {self.path.stem: np.load(self.path, mmap_mode="r", allow_pickle=False)}
                else:
                    with np.load(self.path, allow_pickle=False) as saved:
                        if (
                            sum(member.file_size for member in saved.zip.infolist())
                            > limits.UNPACKED_BYTES
                        ):
                            raise self.fault(
                                "an .npz file is limited to 512 MiB unpacked. "
                                "Save each array as .npy."
                            )
                        arrays = dict(saved)
            except ValueError, EOFError, zipfile.BadZipFile, zlib.error:
                raise self.fault(
                    "cannot be read as arrays. It is damaged, or holds Python objects, which only "
                    "pickle can load. Save numbers or text."
                ) from None
        arrays = {name: array for name, array in arrays.items() if np.ndim(array) in (1, 2)}
        if not arrays:
            raise self.fault("it holds no array with a value or a row for each sample.")
        return arrays
