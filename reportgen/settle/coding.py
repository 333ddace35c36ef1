"""Turn the spellings in the counts into class numbers, or into numbers of sets of labels."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.arrow import lists, strings, to_arrow, to_numpy
from reportgen.metrics.task import LabelSets
from reportgen.settle.labels import Labels
from reportgen.tally.columns import SET_SEPARATOR, Coded

Members = tuple[Array, Array]  # for each member of a set: which set it is in, and its label


class SpelledColumn:
    """A column of the cells table, whose spellings may be sets."""

    def __init__(self, column: Coded, n: Array, is_sets: bool) -> None:
        self.coded = column
        samples = np.bincount(column.codes, n, len(column.spellings))
        self.owner, self.member = np.arange(len(samples)), np.arange(len(samples))
        words = column.spellings
        if is_sets:
            split = pc.split_pattern(words, SET_SEPARATOR)
            members = pc.dictionary_encode(pc.list_flatten(split))
            self.owner = to_numpy(pc.list_parent_indices(split))
            self.member, words = to_numpy(members.indices), members.dictionary
            samples = np.bincount(self.member, samples[self.owner], len(words))
        self.counts: dict[str, float] = dict(zip(words.to_pylist(), samples.tolist(), strict=True))

    def classes(self, index_of: Mapping[str, int]) -> Array:
        """Each cell's class. Negative numbers are those of `labels`: BLANK, IGNORED, OUTSIDE."""
        return np.asarray(self._indices(index_of)[self.coded.codes])

    def members(self, index_of: Mapping[str, int]) -> Members:
        label = self._indices(index_of)[self.member]
        return self.owner[label >= 0], label[label >= 0]

    def _indices(self, index_of: Mapping[str, int]) -> Array:
        return np.array([index_of[spelling] for spelling in self.counts], np.intp)


def number_sets(
    labels: Labels, columns: list[tuple[Members, int]]
) -> tuple[LabelSets, list[Array]]:
    """Give equal sets equal codes, whatever their order and repeats.

    Each column is its members and its number of sets. Returns each column's codes.
    """
    classes = len(labels.classes)
    singles = (np.arange(classes), np.arange(classes)), classes + 1
    first = np.cumsum([0, *(size for _, size in (singles, *columns))])
    keys = [
        (owner + start) * classes + label
        for ((owner, label), _), start in zip((singles, *columns), first, strict=False)
    ]
    ordered = np.sort(np.concatenate(keys))
    owner, label = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], classes)
    sizes = np.bincount(owner, minlength=first[-1])
    written = pc.binary_join(lists(sizes, to_arrow(label).cast(pa.string())), strings([" "])[0])
    encoded = pc.dictionary_encode(written)

    # Codes decide the order of resampling, so they must not depend on the order of the rows.
    rest = to_numpy(pc.sort_indices(encoded.dictionary[classes + 1 :])).astype(np.intp)
    order = np.concatenate([np.arange(classes + 1), rest + classes + 1])
    codes = np.argsort(order)[to_numpy(encoded.indices)]
    example = np.empty(len(order), np.intp)
    example[codes] = np.arange(len(codes))
    _, members = LabelSets(np.append(0, np.cumsum(sizes)), label).expand(example)
    sets = LabelSets(np.append(0, np.cumsum(np.insert(sizes[example], classes + 1, 0))), members)
    return sets, np.split(codes + (codes > classes), first[1:-1])[1:]
