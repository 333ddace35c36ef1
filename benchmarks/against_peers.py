"""Time reportgen's full default review beside other tools, on synthetic data.

Needs scikit-learn and PyCM. Evidently needs pandas below 3, and so an environment of its own.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from synthetic import file_of, labelled, scored
from timing import REPORTGEN, side_by_side

PEERS = Path(__file__).with_name("peers.py").absolute()


def review(path):
    return ["build", path, "-o", "a.html"]


def review_with_pdf(path):
    return ["build", path]


def class_set(_):
    return ["worksheets", "--variants", 30]


SMALL = partial(scored, 228)
# What is timed, the peers' input, the peer that the target refers to, and the target ratio.
CASES = [
    ("228 rows with scores", review, SMALL, "scikit_learn", 0.35),
    ("The same, HTML and PDF", review_with_pdf, SMALL, "scikit_learn", 1),
    ("30 worksheets and their key, as PDF", class_set, SMALL, "scikit_learn", 3),
    (
        "50,000 rows, 1,000 classes",
        review,
        partial(labelled, 50_000, classes=1000),
        "scikit_learn",
        0.12,
    ),
    ("1 million rows with scores", review, partial(scored, 10**6), "scikit_learn", 0.33),
    ("10 million rows with scores", review, partial(scored, 10**7), "pycm", 0.5),
    ("10 million rows, 10 text classes", review, partial(labelled, 10**7), "pycm", 0.17),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--evidently", metavar="PYTHON", help="a Python that has Evidently")
    arguments = parser.parse_args()
    pythons = dict.fromkeys(["scikit_learn", "pycm"], sys.executable)
    pythons |= {"evidently": Path(arguments.evidently).absolute()} if arguments.evidently else {}
    print(f"| Input | reportgen | {' | '.join(pythons)} | Ratio | Target |")
    print("|---|" + "--:|" * (len(pythons) + 3))
    for title, command, data, peer, target in CASES:
        path = file_of(data.func, *data.args, **data.keywords).absolute()
        commands = [[python, PEERS, name, path] for name, python in pythons.items()]
        ours, *theirs = side_by_side([[*REPORTGEN, *command(path)], *commands], arguments.runs)
        ratio = ours.seconds / theirs[list(pythons).index(peer)].seconds
        timings = " | ".join(map(str, [ours, *theirs]))
        print(f"| {title} | {timings} | {ratio:.3f} of {peer} | {target} |", flush=True)


if __name__ == "__main__":
    main()
