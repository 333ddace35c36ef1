"""The names and hashes of the files that a model's rows came from."""

from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from reportgen.load.plan import Plan
from reportgen.record.types import Evaluation, Source
from reportgen.tally.roles import TRUTH, Role


class Fingerprints:
    """Hashes the files on another core, while their counts are analysed."""

    def __init__(self, plan: Plan) -> None:
        self._plan, pool = plan, ThreadPoolExecutor(1)
        self._sources = {
            table: pool.submit(table.source) for part in plan.parts for table in part.tables
        }
        pool.shutdown(wait=False)

    def sources_of(self, model: int) -> list[Source]:
        roles = {Role("pred", model), Role("score", model)}
        if self._plan.spec.truth_file:
            roles.add(TRUTH)
        own = [part for part in self._plan.parts if any(use.role in roles for use in part.uses)]
        return [
            self._sources[table].result()
            for part in own or self._plan.parts
            for table in part.tables
        ]

    def added_to(self, record: Evaluation, model: int) -> Evaluation:
        sources = self.sources_of(model) or [Source("cells", "")]
        return replace(record, provenance=replace(record.provenance, sources=sources))
