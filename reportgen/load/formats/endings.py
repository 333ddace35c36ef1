"""The formats, by the endings of their files."""

from collections.abc import Sequence
from pathlib import Path

from reportgen.errors import ReportgenError, UsageError
from reportgen.load.formats.files import UNPACKERS
from reportgen.options.spec import Spec

DELIMITED = "delimited.DelimitedTable"
JSON_LINES = "json_tables.JsonLinesTable"
# Named, not imported: a run pays only for the reader that it uses.
READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], DELIMITED),
    **dict.fromkeys([".jsonl", ".ndjson"], JSON_LINES),
    **dict.fromkeys([".npy", ".npz"], "numpy_files.NumpyTable"),
    ".json": "json_documents.JsonTable",
    **dict.fromkeys([".parquet", ".pq"], "parquet.ParquetTable"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "workbook.WorkbookTable"),
}
_NOT_READ = {
    **dict.fromkeys([".pkl", ".pickle", ".joblib"], "a pickle"),
    **dict.fromkeys([".rdata", ".rda", ".rds"], "RData"),
    **dict.fromkeys([".pt", ".pth", ".safetensors"], "a file of PyTorch tensors"),
    **dict.fromkeys([".h5", ".hdf5"], "HDF5"),
    **dict.fromkeys([".feather", ".arrow"], "an Arrow file"),
    **dict.fromkeys([".db", ".sqlite", ".duckdb"], "a database"),
    ".arff": "ARFF",
    ".avro": "Avro",
    ".orc": "ORC",
    ".mat": "a MATLAB file",
    ".sav": "an SPSS file",
    ".dta": "a Stata file",
    ".sas7bdat": "a SAS file",
}


def ending_of(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in UNPACKERS else path).suffix.lower()


def refuse_unread(path: Path) -> None:
    if kind := _NOT_READ.get(ending_of(path)):
        raise ReportgenError(
            f"{path} is {kind}, which reportgen does not read. Save the table as CSV or Parquet."
        )


def check_source_options(spec: Spec, files: Sequence[Path]) -> None:
    """Refuse an option for a format that no input has. What is piped could have any."""
    readers = {READERS.get(ending_of(file), DELIMITED) for file in files}
    workbook, arrays = READERS[".xlsx"], READERS[".npy"]
    needs = {
        "--sheet": (spec.sheet, {workbook}, "a workbook"),
        "--no-header": (
            spec.no_header,
            {DELIMITED, workbook, arrays},
            "a text file, a workbook or an array file",
        ),
    }
    for option, (value, suitable, what) in needs.items():
        if value and not readers & suitable and all(map(Path.is_file, files)):
            raise UsageError(
                f"{option} applies only to {what}. None of the inputs is such a file, so leave "
                "the option out."
            )
