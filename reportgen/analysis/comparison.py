"""Assemble the record of several models on the same rows."""

from collections.abc import Iterator, Sequence

from reportgen.analysis.changes import worse_classes, worse_slices
from reportgen.analysis.differences import Challenge
from reportgen.analysis.evaluation import evaluate_model
from reportgen.analysis.gates import judge
from reportgen.analysis.measurement import Model
from reportgen.analysis.verdicts import judge_pair, verdict_on
from reportgen.options.requirements import Requirement
from reportgen.options.spec import Spec
from reportgen.record.comparison import Comparison, Difference, Matchup
from reportgen.record.types import FORMAT, Document
from reportgen.settle.dataset import Dataset


def compare_models(
    dataset: Dataset,
    models: Sequence[Model],
    spec: Spec,
    requirements: Sequence[Requirement],
    document: Document,
) -> Comparison:
    baseline, *others = models
    evaluations = {
        str(model.name): evaluate_model(dataset, model, spec, (), Document(document.date))
        for model in models
    }
    challenges = [Challenge(baseline, other, len(others)) for other in others]
    primary = evaluations[str(baseline.name)].primary
    return Comparison(
        format=FORMAT,
        models=evaluations,
        primary=primary,
        differences=list(_differences(str(baseline.name), challenges, primary)),
        pairs=[_matchup(challenge, primary, spec) for challenge in challenges],
        pairing=dataset.description.pairing,
        gates=[
            judge(requirement, dataset, challenge.model, challenge)
            for requirement in requirements
            for challenge in challenges
        ],
        document=document,
    )


def _differences(
    baseline: str, challenges: Sequence[Challenge], primary: Sequence[str]
) -> Iterator[Difference]:
    keys = [key for challenge in challenges for key in challenge.whole.overall]
    for key in dict.fromkeys([*keys, *primary]):
        for challenge in challenges:
            pair, about = challenge.whole, (baseline, str(challenge.model.name), key)
            if paired := pair.overall.get(key):
                verdict, scored = verdict_on(pair, key), paired.scored
                shared = scored if scored and scored.n < pair.before.n else None
                yield Difference(
                    *about,
                    paired.value,
                    paired.low,
                    paired.high,
                    paired.p,
                    verdict,
                    paired.method,
                    shared=shared,
                )
            elif key in pair.overall or key in primary:
                reason = "long-tail" if pair.before.is_too_thin_for(key) else "either-undefined"
                yield Difference(*about, None, None, None, None, "unclear", reason=reason)


def _matchup(challenge: Challenge, primary: Sequence[str], spec: Spec) -> Matchup:
    pair = challenge.whole
    was, now = (own.sample.unmerged.is_right for own in (pair.before, pair.after))
    samples = pair.before.sample.unmerged.amounts.samples
    fixed, broken, both_right, both_wrong = (
        round(float(samples[cells].sum()))
        for cells in (~was & now, was & ~now, was & now, ~was & ~now)
    )
    judged = judge_pair(pair, primary, spec)
    return Matchup(
        model=str(challenge.model.name),
        verdict=judged.verdict,
        rests_on=judged.rests_on,
        fixed=fixed,
        broken=broken,
        both_right=both_right,
        both_wrong=both_wrong,
        worse_classes=worse_classes(challenge),
        worse_slices=worse_slices(challenge),
        cost=judged.cost,
    )
