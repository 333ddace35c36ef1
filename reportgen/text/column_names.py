"""The names that people give to columns, in the form that `plain` reduces them to."""

import re
from collections.abc import Iterable

from reportgen.text.spelling import plain

_NOUNS = ("label", "labels", "class", "category")


def _with_nouns(*stems: str) -> frozenset[str]:
    joined = [name for stem in stems for noun in _NOUNS for name in (stem + noun, noun + stem)]
    return frozenset([*stems, *joined])


TRUTH = _with_nouns(
    *("truth", "ytrue", "ytest", "true", "actual", "obs", "observed", "gold"),
    *("groundtruth", "expected", "reference"),
)
ANY_LABEL = frozenset(["target", "targets", "label", "labels", "class", "y"])
PRED = _with_nouns(
    "pred", "preds", "ypred", "yhat", "predict", "predicted", "prediction", "predictions"
)
CONFIDENCE = frozenset(["confidence", "predictionscore"])
SCORE = CONFIDENCE | {
    *("score", "scores", "yscore", "prob", "probs", "yprob", "proba", "yproba"),
    *("probability", "probabilities", "predprob", "predproba", "predictedprobability"),
}
ID = frozenset(
    [
        *("id", "uid", "uuid", "idx", "index", "rowid", "sampleid", "exampleid", "imageid"),
        *("patientid", "caseid", "file", "filename"),
    ]
)

_CLASS_SCORE = re.compile(
    r"\.?(prediction[ _.]score|probability|proba|prob|score|prediction|pred|confidence|p(?=\d+$))"
    r"(?:[\s._:]+(.+)|\((.+)\)|(\d+))",
    re.IGNORECASE,
)
_LABEL_FLAG = re.compile(r"(true|pred|score)[\s._]+(.+)", re.IGNORECASE)


def class_score(column: str) -> tuple[str, str] | None:
    """The prefix and the class of a name like prob_cat."""
    match = _CLASS_SCORE.fullmatch(column)
    if not match:
        return None
    name = match[2] or match[3] or match[4]
    # pred_label is a usual name, but prob_a only happens to spell one.
    return None if len(name) > 1 and plain(column) in SCORE | PRED else (match[1].lower(), name)


def label_columns(header: Iterable[str], prefix: str) -> dict[str, str]:
    """For names like true_X with the given prefix, each X and its column."""
    matches = [_LABEL_FLAG.fullmatch(name) for name in header if plain(name) not in TRUTH | PRED]
    return {match[2]: match[0] for match in matches if match and match[1].lower() == prefix}
