"""The one way from an input to a report, for the command line and the API alike."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reportgen.analysis.evaluation import evaluate_model
from reportgen.analysis.measurement import measure_models
from reportgen.errors import UsageError
from reportgen.load.arguments import Arrays
from reportgen.load.document import make_document
from reportgen.load.extended import extended
from reportgen.load.fingerprints import Fingerprints
from reportgen.load.folders import listing
from reportgen.load.formats.counted import looks_like_a_matrix
from reportgen.load.formats.endings import check_source_options
from reportgen.load.models import distinct, named_models, names_from_columns
from reportgen.load.plan import Plan, Shards
from reportgen.load.planning import plan_cells, plan_matrix, plan_tables
from reportgen.load.reading import Progress, read
from reportgen.load.sources import as_paths, open_tables
from reportgen.options.primary import with_primary_keys
from reportgen.options.requirements import parse_requirements
from reportgen.options.spec import STDIN, Spec
from reportgen.options.vocabulary import check_vocabulary_fits
from reportgen.render.files import check_outputs
from reportgen.report import ComparisonReport, Report
from reportgen.settle.dataset import Dataset
from reportgen.settle.stage import settle
from reportgen.teaching.stories import with_story
from reportgen.tuning import about_the_other_data, spec_for_tuning, wants_tuning, with_tuned_cuts
lazy from reportgen.analysis.comparison import compare_models
lazy from reportgen.integrations.spark import SparkTable
lazy from reportgen.load.formats.frames import frame_table
lazy from reportgen.load.pictures import with_pictures

_NO_ARRAYS = Arrays()


def build(
    data: Any, spec: Spec, arrays: Arrays = _NO_ARRAYS, progress: Progress | None = None
) -> Report:
    if (data is None and not arrays.columns) == (spec.cells is None):
        raise UsageError(
            "Give either a file of predictions (in Python, a frame or arrays) or the four "
            "counts as --cells, but not both."
        )
    spec = with_primary_keys(with_story(spec))
    requirements, inputs = parse_requirements(spec, comparing=False), _files([data], spec)
    document, picture_root = make_document(spec), _picture_root(data, spec)
    with ExitStack() as cleanup:
        if wants_tuning(spec):
            own, others = spec_for_tuning(spec), spec.tune_on
            with about_the_other_data():
                plan = _plan_one_model(
                    list(others) if len(others) > 1 else others[0], _NO_ARRAYS, own, cleanup
                )
                spec = with_tuned_cuts(spec, *_settled(plan, progress))
        dataset, fingerprints = _settled(_plan_one_model(data, arrays, spec, cleanup), progress)
        (model,) = measure_models(dataset, [None], spec)
        record = fingerprints.added_to(
            evaluate_model(dataset, model, spec, requirements, document), 0
        )
    if spec.image and picture_root:
        record = with_pictures(record, dataset.picture_paths(), picture_root)
    check_vocabulary_fits(record)
    return Report(record, spec, inputs)


def compare(
    models: Any,
    spec: Spec,
    arrays: Arrays = _NO_ARRAYS,
    progress: Progress | None = None,
) -> ComparisonReport:
    spec = with_primary_keys(spec)
    names, sources = named_models(models, spec)
    requirements, inputs = (
        parse_requirements(spec, comparing=True),
        _files(sources, spec, has_a_table=True),
    )
    document = make_document(spec)
    with ExitStack() as cleanup:
        if wants_tuning(spec):
            if len(spec.tune_on) != len(sources):
                raise UsageError(
                    f"Give --tune-on once for each input, in the same order. There are "
                    f"{len(sources)}, and it is given for {len(spec.tune_on)}."
                )
            with about_the_other_data():
                plan = _plan_models([], spec.tune_on, _NO_ARRAYS, spec_for_tuning(spec), cleanup)
                spec = with_tuned_cuts(spec, *_settled(plan, progress))
        dataset, fingerprints = _settled(
            _plan_models(names, sources, arrays, spec, cleanup), progress
        )
        names = distinct(names or names_from_columns(dataset.description, spec))
        record = compare_models(
            dataset, measure_models(dataset, names, spec), spec, requirements, document
        )
        evaluations = {
            name: fingerprints.added_to(record.models[name], at)
            for at, name in enumerate(record.models)
        }
    check_vocabulary_fits(record)
    return ComparisonReport(replace(record, models=evaluations), spec, inputs)


def _settled(plan: Plan, progress: Progress | None) -> tuple[Dataset, Fingerprints]:
    counts, description = read(plan, progress)
    fingerprints = Fingerprints(plan)
    return settle(counts, description, plan.spec), fingerprints


def _files(sources: Sequence[Any], spec: Spec, has_a_table: bool = False) -> list[Path]:
    """Every file that the run reads, having made sure that it writes to none of them."""
    named = [path for data in (*sources, spec.truth_file, *spec.tune_on) for path in as_paths(data)]
    tables = [shard.path for path in named for shard in listing(path).shards]
    check_source_options(spec, tables)
    files = [file if file == STDIN else file.absolute() for file in (*tables, *spec.files_read())]
    check_outputs(spec, files, has_a_table)
    return files


def _picture_root(data: Any, spec: Spec) -> Path | None:
    first = next((path for path in as_paths(data) if path != STDIN), None)
    if spec.image and not spec.image_root and first is None:
        raise UsageError("--image needs --image-root, the folder that pictures may be read from.")
    return spec.image_root or (first and (first if first.is_dir() else first.parent))


def _shards(data: Any, arrays: Arrays, spec: Spec, cleanup: ExitStack) -> Shards:
    is_spark = type(data).__module__.startswith("pyspark.sql")
    if arrays.columns and (as_paths(data) or is_spark):
        raise UsageError(f"With a file or Spark, {next(iter(arrays.columns))}= must name a column.")
    if as_paths(data):
        return open_tables(as_paths(data), spec, cleanup)
    if is_spark:
        return Shards([SparkTable(data)])
    table = frame_table(data, arrays.columns, bool(spec.matrix))
    table.reserved = arrays.reserved
    return Shards([extended(table, {}, spec.columns_named())])


def _truth_file(spec: Spec, cleanup: ExitStack) -> Shards | None:
    return open_tables([spec.truth_file], spec, cleanup) if spec.truth_file else None


def _plan_one_model(data: Any, arrays: Arrays, spec: Spec, cleanup: ExitStack) -> Plan:
    if spec.cells:
        return plan_cells(spec)
    shards = _shards(data, arrays, spec, cleanup)
    if spec.matrix or (as_paths(data) and looks_like_a_matrix(shards.tables[0], spec)):
        return plan_matrix(shards, spec)
    return plan_tables([shards], _truth_file(spec, cleanup), spec, compare=False)


def _plan_models(
    names: Sequence[str], sources: Sequence[Any], arrays: Arrays, spec: Spec, cleanup: ExitStack
) -> Plan:
    inputs = [_shards(data, arrays, spec, cleanup) for data in sources]
    for name, data, shards in zip(names, sources, inputs, strict=False):
        if not as_paths(data):
            shards.tables[0].name = name
    return plan_tables(inputs, _truth_file(spec, cleanup), spec, compare=True)
