"""The part of a lesson that is about scores."""

from functools import partial

from reportgen.record.scores import ScoreSummary
from reportgen.render import numbers
from reportgen.render.views.axes import roc_corner
from reportgen.render.views.scores import Mark
from reportgen.teaching.scored import Score, Scored


class ScoreLesson:
    """`few` are the scores that are worked by hand. A record of format 1 has none."""

    def __init__(self, scores: ScoreSummary) -> None:
        self.curves, self.cuts = scores.curves, scores.lesson_cuts
        self.marks = [Mark(letter, cut) for letter, cut in zip("ABC", self.cuts, strict=False)]
        self.few = Scored(*scores.lesson_scores) if scores.lesson_scores else None
        self.are_all = self.few is not None and len(self.few.samples) == scores.n

    @property
    def shows_a_corner(self) -> bool:
        return roc_corner(self.curves, self.marks) < 1

    @property
    def texts(self) -> dict[Score, str]:
        """With as few digits as tell the scores apart, and if possible with no exponent."""
        distinct = self.few.distinct if self.few else []
        are_whole = all(float(score).is_integer() for score in distinct)
        forms = [
            *(
                partial(numbers.decimal, places=places, ends=())
                for places in (0, 2, 3, 4)[not are_whole :]
            ),
            *(partial(numbers.score, digits=digits) for digits in range(2, 18)),
        ]
        for form in forms:
            texts = {score: form(float(score)) for score in distinct}
            if len(set(texts.values())) == len(texts):
                break
        return texts

    @property
    def three_cuts(self) -> list[Score]:
        """A high, a middle and a low one, of the few scores."""
        distinct = self.few.distinct if self.few else []
        return list(dict.fromkeys(distinct[int(at * len(distinct))] for at in (0.2, 0.45, 0.7)))
