"""Synthetic reports of every task, and on awkward data."""

from functools import cache

import numpy as np
from experiments import TRUTH, nightly, run_of, sweep
from support import DOGS, SAMPLES, binary_scores, counted

import reportgen

DATE = "2027-01-02"
MARKUP = "<script>alert('x')</script>"
LAYOUTS = ("review", "summary", "handout", "worksheet", "answers", "slides")


def classes(names, n=400, accuracy=0.75, **options):
    random = np.random.default_rng(1)
    names = np.array(names, object)
    truth = np.arange(n) % len(names)
    near = (truth + random.integers(1, 4, n)) % len(names)
    pred = np.where(random.random(n) < accuracy, truth, near)
    return reportgen.evaluate(truth=names[truth], pred=names[pred], date=DATE, **options)


def scored(n=300, **options):
    truth, score = binary_scores(n)
    return reportgen.evaluate(truth=truth, score=score, date=DATE, **options)


def multilabel(labels, n=300, **options):
    random = np.random.default_rng(2)
    truth = random.random((n, labels)) < min(0.3, 4 / labels)
    score = 1 / (1 + np.exp(3 - 4.5 * truth - random.normal(size=truth.shape)))
    return reportgen.evaluate(truth=truth, score=score, multilabel="|", date=DATE, **options)


def models(names, **options):
    truth, _ = binary_scores(300)
    random = np.random.default_rng(3)
    frame = {"truth": truth, "site": np.array(["north", "south", ""])[np.arange(300) % 3]}
    for at, name in enumerate(names):
        frame[name] = 1 / (1 + np.exp((1 + at) * (0.5 - truth) + random.normal(size=300)))
    return reportgen.compare(frame, score=names, slices="site", date=DATE, **options)


TASKS = {
    "binary": lambda: reportgen.evaluate(DOGS, date=DATE),
    "scores": lambda: scored(
        slices={"site": np.arange(300) % 3},
        show={"text": [f"row text {at}" for at in range(300)]},
        require=["recall >= 0.9", "fpr <= 0.5 in every slice"],
        cost="fp=1,fn=5",
        prevalence=0.01,
        meta={"version": 3},
    ),
    "credit": lambda: scored(
        600,
        vocabulary="credit",
        threshold="recall=0.8",
        slices={
            "opened:quarter": np.datetime64("2025-01-01") + np.arange(600).astype("m8[D]"),
            "site": np.arange(600) % 3,
        },
        protected={"sex": np.array(["f", "m"])[np.arange(600) % 2]},
        favourable=0,
        require=["impact_ratio.low >= 0.9", "gini >= 0.3"],
    ),
    "multiclass": lambda: reportgen.evaluate(SAMPLES / "digits_bayes.csv", date=DATE),
    "weighted": lambda: scored(weight=np.random.default_rng(4).lognormal(size=300)),
    "ordinal": lambda: classes([1, 2, 3, 4, 5], ordinal=True),
    "multilabel": lambda: multilabel(4, slices={"fold": np.arange(300) % 2}),
    "comparison": lambda: models(["old", "new"], require="diff(accuracy).low >= 0"),
    "runs": lambda: sweep({"a": 0.8, "b": 0.85, "c": 0.7}, require="diff(accuracy).low >= 0"),
}
AWKWARD = {
    "one row": lambda: reportgen.evaluate(truth=[1], pred=[0], score=[0.2], date=DATE),
    "one class": lambda: counted({("cat", "cat"): 7}, date=DATE),
    "perfect": lambda: reportgen.evaluate(truth=[0, 1] * 30, score=[0.1, 0.9] * 30, date=DATE),
    "all wrong": lambda: counted({("yes", "no"): 20, ("no", "yes"): 30}, date=DATE),
    "never positive": lambda: counted({(1, 0): 3, (0, 0): 9}, date=DATE),
    "strays and blanks": lambda: counted(
        {("yes", "yes"): 9, ("yes", ""): 2, ("no", "no"): 7, ("no", "unsure"): 3}, date=DATE
    ),
    "free-text answers": lambda: counted(
        {(one, one): 50 for one in ("negative", "neutral", "positive")}
        | {("neutral", f"I would say that this review is number {at}"): 1 for at in range(45)},
        date=DATE,
    ),
    "related rows": lambda: scored(
        group=np.arange(300) // 7,
        slices={"site": np.arange(300) // 100},
        threshold=0.4,
        primary=["recall", "roc_auc"],
    ),
    "clinical": lambda: reportgen.evaluate(
        SAMPLES / "screening.csv",
        vocabulary="clinical",
        threshold="sensitivity=0.85",
        tune_on=SAMPLES / "screening_tuning.csv",
        slices="hospital",
        date=DATE,
    ),
    "scorecard": lambda: reportgen.evaluate(
        truth=binary_scores(300)[0],
        score=(700 - 200 * binary_scores(300)[1]).round(),
        score_of=0,
        slices={"seen:week": np.datetime64("2025-01-01") + np.arange(300).astype("m8[D]")},
        protected={"town": np.arange(300) % 30},
        favourable=0,
        date=DATE,
    ),
    "three classes": lambda: classes(["cat", "dog", "fox"], 24),
    "20 classes": lambda: classes([f"category {at}" for at in range(20)], 40_000),
    "60 classes": lambda: classes([f"c{at}" for at in range(60)], 3000),
    "1000 classes": lambda: classes([f"class {at}" for at in range(1000)], 20_000),
    "long names": lambda: classes([f"{'very/long' * 11}{at}{'_name' * 20}" for at in range(4)]),
    "two long names": lambda: classes(["W" * 199 + "a", "W" * 199 + "b"], 30, title="T" * 200),
    "scripts": lambda: classes(["苹果", "みかん", "موز", "ענבים", "🐶", "नमस्ते", "\U00016a40"]),
    "markup": lambda: classes([MARKUP, "$5_$10", "_x & y", "a\x1b[31m\x00"], 36, title=MARKUP),
    "200 slices": lambda: scored(2000, slices={"clinic": np.arange(2000) % 200}),
    "billions": lambda: counted(
        {(a, b): 987_654_321_000 if a == b else 12_345_678_901 for a in "01" for b in "01"},
        date=DATE,
    ),
    "billions in 12 classes": lambda: counted(
        {(a, b): 98_765_432_100 if a == b else 1_234_567_890 for a in range(12) for b in range(12)},
        date=DATE,
    ),
    "500 labels": lambda: multilabel(500, 1000),
    "nightly runs": lambda: nightly([None, 0.9]),
    "runs on three test sets": lambda: reportgen.runs(
        [
            run_of(right, day=day, truth=TRUTH[:n], title=name * 9, meta={"site": MARKUP + str(n)})
            for n in (300, 600, 900)
            for day, (name, right) in enumerate([("very/long", 0.9), (MARKUP, 0.6)])
        ],
        date=DATE,
    ),
    "five models": lambda: models([f"{'model_' * 8}{at}" for at in range(5)]),
}
EVERY = TASKS | AWKWARD
UNTEACHABLE = {
    *("weighted", "multilabel", "comparison", "one class"),
    *("strays and blanks", "500 labels", "five models", "free-text answers"),
    *("runs", "nightly runs", "runs on three test sets"),
}


@cache
def report_for(name):
    return EVERY[name]()


def layouts_for(name):
    return LAYOUTS[:2] if name in UNTEACHABLE else LAYOUTS
