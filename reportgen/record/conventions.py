"""The fixed sizes that a record is made with and that its pages quote."""

SMALL_FILE = 40  # the most samples that a lesson draws one by one
SMALL_SLICE = 30
FEW_TO_CALIBRATE = 30
CHANGES_LISTED = 10  # of the classes, and of the slices, that got worse
CUT_TARGETS = (90, 95)  # the recalls and precisions, in percent, that cuts are looked for
# A slice is materially worse from the first gap, or from the second if that doubles its errors.
SLICE_GAP, SLICE_GAP_IF_DOUBLED = 0.05, 0.02
FIRST_AXIS = "the first axis"  # the column of groups that an array of tokens or pixels gets
FAIR_RATIO = (0.8, 1.25)  # observed over expected matters outside these
FEWEST_GROUPS_FOUND = 10  # with fewer values, a column is more likely a category than people
CLASSES_PER_SLICE = 20  # beyond this, a slice has no results or tests for single classes
FOUR_FIFTHS = 0.8  # an impact ratio matters under this
USUAL_BINS = 10
# The stability indexes from which it is customary to call a shift moderate, and large.
MODERATE_SHIFT, LARGE_SHIFT = 0.1, 0.25
FEWEST_PERIODS = 3  # for a trend
