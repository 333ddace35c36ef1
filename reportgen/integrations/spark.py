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
from reportgen.load.formats.frames import StreamTable
from reportgen.load.plan import Part, Plan
from reportgen.load.reading import count_rows
from reportgen.load.table import PREVIEW_ROWS, Batch, Table
from reportgen.record.types import Source
from reportgen.tally.counts import Counts

_CANNOT_JOIN = "Join Spark frames in Spark, and pass one frame with a column for each model."


class SparkTable(Table):
    name = "the Spark frame"

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self._columns = dict(_leaves(frame.schema, []))
        self._peeked: dict[int, list[Any]] = {}

    @cached_property
    def header(self) -> list[str]:
        return list(self._columns)

    def source(self) -> Source:
        return Source("spark", "")

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        if unseen := [position for position in positions if position not in self._peeked]:
            first = self._select([self.header[at] for at in unseen]).limit(PREVIEW_ROWS).toArrow()
            self._peeked |= {at: first[index].to_pylist() for index, at in enumerate(unseen)}
        return [self._peeked[position] for position in positions]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        raise self.fault(_CANNOT_JOIN)

    def count_partitions(self, plan: Plan) -> Iterator[Counts]:
        if len(plan.parts) > 1:
            raise self.fault(_CANNOT_JOIN)
        uses, bare_plan = plan.parts[0].uses, replace(plan, parts=[])

        def count_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for first in batches:
                table = StreamTable(first.schema, chain([first], batches))
                table.name, table.unit = SparkTable.name, "partition row"
                own = replace(bare_plan, parts=[Part([table], uses)])
                result: Counts | ReportgenError | None
                try:
                    result, _ = count_rows(own)
                except ReportgenError as error:
                    result = error  # raised here, it would arrive inside a Java stack trace
                yield pa.record_batch({"counts": pa.array([pickle.dumps(result)], pa.binary())})

        needed = self._select(list(dict.fromkeys(column for use in uses for column in use.columns)))
        # Count all partitions at once, then fetch them one by one, so the driver never holds all.
        counted = needed.mapInArrow(count_partition, "counts binary").cache()
        try:
            counted.count()
            for row in counted.toLocalIterator(prefetchPartitions=True):
                result = pickle.loads(row.counts)
                if isinstance(result, ReportgenError):
                    raise result
                if result is not None:
                    yield result
        finally:
            counted.unpersist()

    def _select(self, names: Sequence[str]) -> Any:
        return self._frame.select([self._columns[name].alias(name) for name in names])


def _leaves(schema: Any, parents: list[str]) -> Iterator[tuple[str, Any]]:
    """Each column's name and expression, with structs opened and ML vectors as lists."""
    for field in schema.fields:
        path, kind = [*parents, field.name], type(field.dataType).__name__
        column = functions.col(".".join(f"`{part.replace('`', '``')}`" for part in path))
        if kind == "StructType":
            yield from _leaves(field.dataType, path)
        else:
            yield ".".join(path), vector_to_array(column) if kind == "VectorUDT" else column
