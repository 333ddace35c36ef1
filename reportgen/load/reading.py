"""Carry out a plan: stream its rows into counts."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Protocol, runtime_checkable

from msgspec.structs import replace

from reportgen.errors import ReportgenError
from reportgen.load.columns.feed import feed
from reportgen.load.columns.joins import join_by_id, join_by_position
from reportgen.load.columns.lots import with_lots
from reportgen.load.plan import Plan
from reportgen.tally.batches import add_up, tally
from reportgen.tally.binning import cuts_to_protect
from reportgen.tally.columns import Columns
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description
from reportgen.tally.limits import check_distinct_values, check_found_count

Progress = Callable[[float, int], None]  # the share of the input, and the rows, read so far


@runtime_checkable
class DistributedTable(Protocol):
    """A table that is spread over machines, each of which runs `count_rows` on its own part."""

    def count_partitions(self, plan: Plan) -> Iterator[Counts]: ...


def read(plan: Plan, progress: Progress | None) -> tuple[Counts, Description]:
    description = plan.description
    if plan.parts and isinstance(table := plan.parts[0].tables[0], DistributedTable):
        counts = add_up(table.count_partitions(plan), partial(check_distinct_values, description))
        description = replace(description, rows_have_an_order=False)
    else:
        counts, unmatched = count_rows(plan, progress)
        description = replace(description, unmatched=unmatched)
    if counts is None:
        raise ReportgenError(f"{description.input_name()}: there is a header but no rows.")
    check_found_count(description, counts)
    return counts, description


def count_rows(plan: Plan, progress: Progress | None = None) -> tuple[Counts | None, int]:
    """The counts, unless there are no rows; and how many predictions have an id with no truth."""
    batches, unmatched = _batches(plan)
    cuts = cuts_to_protect(plan.spec.known_cuts)

    def tallies() -> Iterator[Counts]:
        rows = 0
        for batch in batches:
            yield tally(with_lots(batch, rows), cuts)
            rows += len(batch)
            if progress:
                progress(_share_read(plan), rows)

    return add_up(tallies(), partial(check_distinct_values, plan.description)), unmatched


def _batches(plan: Plan) -> tuple[Iterable[Columns], int]:
    if plan.counted:
        return [plan.counted], 0
    files = [(part.name, feed(part.tables, part.uses, plan.spec)) for part in plan.parts]
    if len(files) == 1:
        return files[0][1], 0
    if plan.description.pairing == "id":
        joined, unmatched = join_by_id(files, gaps_allowed=plan.spec.truth_file is not None)
        return [joined], unmatched
    return join_by_position(
        files, {role: use.columns[0] for role, use in plan.description.uses.items()}
    ), 0


def _share_read(plan: Plan) -> float:
    shares = [table.share_read for part in plan.parts for table in part.tables]
    return sum(shares) / len(shares) if shares else 1.0
