"""The names that people give to columns, in the form that `plain` reduces them to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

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

# Whose rows are related, the likeliest first. Each may be followed by a word such as id.
PEOPLE = ("patient", "subject", "participant", "speaker", "customer", "user")
_PERSON = re.compile(
    rf"({'|'.join(PEOPLE)})(id|no|nr|num|number|name|code|key)?|id({'|'.join(PEOPLE)})"
)

COUNT = frozenset(["count", "counts", "n", "freq", "frequency"])
UNNAMED_FIRST = "Unnamed: 0"  # what pandas calls an index that was saved without a name
ROW_NUMBER = frozenset(["", "unnamed:0", "index", "x"])

# Words that hint at a role from anywhere in a name, as in rf_predicted_outcome.
TRUTH_WORDS = frozenset(
    ["true", "truth", "actual", "gold", "gt", "ground", "observed", "reference", "expected", "real"]
)
LABEL_WORDS = frozenset(["label", "labels", "target", "targets", "y", "outcome", "obs"])
PRED_WORDS = frozenset(
    [
        "pred",
        "preds",
        "predict",
        "predicted",
        "prediction",
        "predictions",
        "scored",
        "detected",
        "yhat",
        "hat",
    ]
)
LOGIT_WORDS = frozenset(["logit", "logits", "logprob", "logprobs"])
PROBABILITY_WORDS = LOGIT_WORDS | {
    "prob",
    "probs",
    "proba",
    "probas",
    "probability",
    "probabilities",
}
SCORE_WORDS = PROBABILITY_WORDS | {"score", "scores", "confidence", "conf"}
ROLE_WORDS = TRUTH_WORDS | LABEL_WORDS | PRED_WORDS | SCORE_WORDS | {"class"}
# Columns that can hold the same values as a class does, and are none.
BOOKKEEPING_WORDS = frozenset(
    [
        *("correct", "match", "error", "wrong", "positive", "negative", "tp", "fp", "fn", "tn"),
        *("fold", "split", "seed", "epoch", "run", "batch", "cluster", "rank", "count"),
    ]
)

_SCORE_WORD = "probabilities|probability|probas?|probs?|logits?|logprobs?|scores?"
_CLASS_SCORE = re.compile(
    rf"\.?(prediction[ _.]score|pred(?:icted)?[ _.](?:{_SCORE_WORD})|{_SCORE_WORD}"
    r"|predictions?|preds?|confidence|p(?=\d+$|_| ?\())"
    r"(?: ?\((?:[^=]+=)?(?P<inside>.+)\)|[\s._:]+(?P<after>.+)|(?P<number>\d+))",
    re.IGNORECASE,
)
_CLASS_THEN_SCORE = re.compile(rf"(.+?)[\s._]+({_SCORE_WORD}|confidence)", re.IGNORECASE)
_LABEL_FLAG = re.compile(r"(true|pred|score)[\s._]+(.+)", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class ClassScore(NamedTuple):
    """What a name like prob_cat or cat_prob says."""

    family: str
    name: str
    class_comes_last: bool


def words(column: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(column)}


def person(column: str) -> str | None:
    """The kind of person that a name such as patient_id stands for."""
    match = _PERSON.fullmatch(plain(column))
    return match and (match[1] or match[3])


def without_class_word(name: str) -> str:
    """The column prob_class_3 is for the class 3, unless there is one called class_3."""
    return re.sub(r"(?i)^class[\s._]*(?=\d+$)", "", name)


def class_score(column: str) -> ClassScore | None:
    if match := _CLASS_SCORE.fullmatch(column):
        parsed = ClassScore(
            match[1].lower(), match["inside"] or match["after"] or match["number"], True
        )
    elif match := _CLASS_THEN_SCORE.fullmatch(column):
        parsed = ClassScore(f"*{match[2].lower()}", match[1], False)
    else:
        return None
    # pred_label is a usual name, but prob_a only happens to spell one.
    is_usual = len(parsed.name) > 1 and plain(column) in SCORE | PRED
    is_generic = parsed.name.lower() in SCORE_WORDS | PRED_WORDS or column.endswith(".type")
    return None if is_usual or is_generic else parsed


def label_columns(header: Iterable[str], prefix: str) -> dict[str, str]:
    """For names like true_X with the given prefix, each X and its column."""
    matches = [_LABEL_FLAG.fullmatch(name) for name in header if plain(name) not in TRUTH | PRED]
    return {match[2]: match[0] for match in matches if match and match[1].lower() == prefix}
