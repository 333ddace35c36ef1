"""Spark data frames. Each partition runs the ordinary tally, and only its counts travel."""

import pickle
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import pyarrow as pa
from msgspec.structs import replace
from pyspark.ml.functions import vector_to_array
from pyspark.sql import functions

from reportgen.errors import ReportgenError
from reportgen.load.formats.frames import StreamTable, source_errors
from reportgen.load.plan import Part, Plan
from reportgen.load.reading import count_rows
from reportgen.load.table import PREVIEW_ROWS, Batch, Table
from reportgen.record.types import Source
from reportgen.tally.counts import Counts

_CANNOT_JOIN = "Join Spark frames in Spark, and pass one frame with a column for each model."


class SparkTable(Table):
    """Columns go by number, since Spark cannot look up a name that repeats or holds a dot."""

    name = "the Spark frame"

    def __init__(self, frame: Any) -> None:
        with source_errors():
            fields = frame.schema.fields
        self._frame = frame.toDF(*(f"c{at}" for at in range(len(fields))))
        self._leaves = [
            leaf
            for at, field in enumerate(fields)
            for leaf in _leaves(field.name, field.dataType, functions.col(f"c{at}"))
        ]
        self._peeked: dict[int, list[Any]] = {}

    @cached_property
    def header(self) -> list[str]:
        return [name.strip() for name, _ in self._leaves]

    def source(self) -> Source:
        return Source("spark", "")

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        if unseen := [position for position in positions if position not in self._peeked]:
            with source_errors():
                first = self._select(unseen).limit(PREVIEW_ROWS).toArrow()
            self._peeked |= {at: first[index].to_pylist() for index, at in enumerate(unseen)}
        return [self._peeked[position] for position in positions]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        raise self.fault(_CANNOT_JOIN)

    def count_partitions(self, plan: Plan) -> Iterator[Counts]:
        if len(plan.parts) > 1:
            raise self.fault(_CANNOT_JOIN)
        uses, bare_plan = plan.parts[0].uses, replace(plan, parts=[])
        columns = dict.fromkeys(column for use in uses for column in use.columns)
        positions = [at for column in columns for at in self.positions(column)]
        names = [self.header[at] for at in positions]

        def count_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            named = (batch.rename_columns(names) for batch in batches)
            for first in named:
                table = StreamTable(first.schema, chain([first], named))
                table.name, table.unit = SparkTable.name, "partition row"
                own = replace(bare_plan, parts=[Part([table], uses)])
                result: Counts | ReportgenError | None
                try:
                    result, _ = count_rows(own)
                except ReportgenError as error:
                    result = error  # raised here, it would arrive inside a Java stack trace
                yield pa.record_batch({"counts": pa.array([pickle.dumps(result)], pa.binary())})

        for result in _results(
            self._select(positions).mapInArrow(count_partition, "counts binary")
        ):
            if isinstance(result, ReportgenError):
                raise result
            if result is not None:
                yield result

    def _select(self, positions: Sequence[int]) -> Any:
        return self._frame.select(
            [self._leaves[at][1].alias(f"s{index}") for index, at in enumerate(positions)]
        )


def _results(counted: Any) -> Iterator[Any]:
    """Count all partitions at once, then fetch them one by one, so the driver never holds all."""
    counted.cache()
    try:
        with source_errors():
            counted.count()
            for row in counted.toLocalIterator(prefetchPartitions=True):
                yield pickle.loads(row.counts)
    finally:
        counted.unpersist()


def _leaves(name: str, kind: Any, column: Any) -> Iterator[tuple[str, Any]]:
    """Each column's name and expression, with structs opened and ML vectors as lists."""
    if type(kind).__name__ == "StructType":
        for field in kind.fields:
            yield from _leaves(f"{name}.{field.name}", field.dataType, column.getField(field.name))
    elif type(kind).__name__ == "VectorUDT":
        yield name, functions.when(column.isNotNull(), vector_to_array(column))
    else:
        yield name, column
