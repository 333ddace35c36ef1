"""Synthetic test sets of two related models, drawn under many sampling designs."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from reportgen.metrics.cells import Cells
from reportgen.metrics.grouping import Grouping
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.task import LabelSets, Task
from reportgen.tally.amounts import Amounts
from reportgen.tally.groups import FOLDS

LABELS = 4
# How far the true class's evidence stands out, in standard deviations, for each kind of task.
SIGNAL = {
    "weak": {"binary": 0.7, "classes": 1.5, "ordinal": 0.8, "multilabel": 1.5},
    "good": {"binary": 1.5, "classes": 2.8, "ordinal": 2.0, "multilabel": 2.8},
    "near-perfect": {"binary": 2.7, "classes": 3.9, "ordinal": 3.8, "multilabel": 4.5},
}


@dataclass(frozen=True)
class Setting:
    task: str
    model: str
    classes: int = 2
    rare: float = 0  # the share of each class but the first; 0 if all are equal
    zipf: float = 0  # the exponent of a long tail of classes
    weighted: bool = False
    group_size: float = 0  # the typical number of rows in a group; 0 for independent rows
    related: float = 0  # the share of the noise, and of the truth's, that a group has in common
    checked: float = 1  # the share of unflagged rows that are labelled
    changed: float = 1  # the share of rows on which the second model is not the first
    second: float = 1.1  # the second model's signal, over the first's
    for_risks: bool = False  # whether to measure the figures of a risk review

    @property
    def shares(self):
        if self.zipf:
            sizes = np.arange(1, self.classes + 1) ** -self.zipf
            return sizes / sizes.sum()
        rare = self.rare or 1 / self.classes
        return np.array([1 - rare * (self.classes - 1)] + [rare] * (self.classes - 1))


def label_sets():
    """Every set of the labels, and the code of the set that each bit pattern stands for."""
    patterns = sorted(range(2**LABELS), key=lambda bits: (bits.bit_count() != 1, bits))
    members = [[label for label in range(LABELS) if bits >> label & 1] for bits in patterns]
    starts = np.cumsum([0, *map(len, members)])
    return LabelSets(starts, np.concatenate(members).astype(int)), np.argsort(patterns)


def draw(setting, units, random):
    """Each model's cells and scores, and each row's group. `units` are groups, or else rows."""
    group = np.arange(
        round(units / (0.2 + 0.8 * setting.checked) if setting.checked < 1 else units)
    )
    if setting.group_size:
        group = group.repeat(
            np.ceil(setting.group_size * random.lognormal(0, 0.8, units)).astype(int)
        )

    def noise(*shape):
        own = random.normal(size=(*shape, len(group)))
        if not setting.related:
            return own
        common = random.normal(size=(*shape, units))[..., group]
        return np.sqrt(setting.related) * common + np.sqrt(1 - setting.related) * own

    of_truth = (LABELS,) if setting.task == "multilabel" else ()
    truth = np.searchsorted(np.cumsum(setting.shares)[:-1], ndtr(noise(*of_truth)))
    shape = of_truth if setting.task in ("ordinal", "multilabel") else (setting.classes,)
    shared, signal = noise(*shape), SIGNAL[setting.model][setting.task]
    first, second = (
        answers(setting, truth, strength, 0.8 * shared + 0.6 * noise(*shape))
        for strength in (signal, signal * setting.second)
    )
    is_changed = random.random(len(group)) < setting.changed
    second = [np.where(is_changed, new, old) for new, old in zip(second, first, strict=True)]

    weight = random.lognormal(0, 0.7, len(group)) if setting.weighted else np.ones(len(group))
    chance = np.where(first[1] == 0, setting.checked, 1)
    kept = np.flatnonzero(random.random(len(group)) < chance)
    amounts = Amounts.weighted(np.ones(len(kept)), (weight / chance)[kept])
    grouping = as_grouping(group[kept], units) if setting.group_size else None
    models = [
        as_model(setting, *(column[..., kept] for column in model), amounts, grouping)
        for model in (first, second)
    ]
    return models, group[kept]


def answers(setting, truth, strength, noise):
    """The truth's codes, the predictions' and the scores."""
    if setting.task == "multilabel":
        code, bits, scores = label_sets()[1], 1 << np.arange(LABELS), truth * strength + noise
        return code[bits @ truth], code[bits @ (scores > strength / 2)], scores
    places = np.arange(setting.classes)[:, None]
    if setting.task == "ordinal":
        evidence = -((truth * strength + noise - places * strength) ** 2) / 2
    else:
        evidence = strength * (noise + strength * (places == truth))
    odds = np.exp(evidence - evidence.max(axis=0)) * setting.shares[:, None]
    # Where classes form a long tail, models favour the common ones.
    return truth, (odds if setting.zipf else evidence).argmax(axis=0), odds / odds.sum(axis=0)


def as_grouping(group, units):
    sizes = np.bincount(group)
    usual = sizes @ sizes / sizes.sum() if units > FOLDS else np.inf
    return Grouping(group % FOLDS, min(units, FOLDS), usual)


def as_model(setting, truth, pred, scores, amounts, grouping):
    task, scored = Task(setting.classes), list(range(len(scores)))
    if setting.task == "multilabel":
        task = Task(LABELS, sets=label_sets()[0])
    elif setting.task == "binary":
        task, scores, scored = Task(2, 1, 0), scores[1:], [1]
    elif setting.task == "ordinal":
        task = Task(setting.classes, grades=np.arange(setting.classes, dtype=float))
    stated = amounts if setting.weighted or setting.checked < 1 else None
    probabilities = setting.task != "multilabel"
    return Cells(task, truth, pred, amounts, grouping), ModelScores(
        task, truth, truth == pred, scores, scored, stated, probabilities, grouping=grouping
    )
