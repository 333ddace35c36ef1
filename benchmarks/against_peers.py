"""Time reportgen's full default review beside other tools, on synthetic data.

Needs scikit-learn and PyCM. Evidently needs pandas below 3, and so an environment of its own.
"""

import argparse
import sys
from pathlib import Path

from synthetic import file_of, labelled, scored
from timing import REPORTGEN, side_by_side

PEERS = Path(__file__).with_name("peers.py").absolute()
HTML, BOTH = ["-o", "a.html"], ["-o", "a.html", "-o", "a.pdf"]
# What is timed, the peer that the target refers to, and the target ratio.
CASES = [
    ("228 rows with scores", (scored, 228), {}, HTML, "scikit_learn", 0.6),
    ("The same, HTML and PDF", (scored, 228), {}, BOTH, "scikit_learn", 2),
    (
        "50,000 rows, 1,000 classes",
        (labelled, 50_000),
        {"classes": 1000},
        HTML,
        "scikit_learn",
        0.33,
    ),
    ("1 million rows with scores", (scored, 10**6), {}, HTML, "scikit_learn", 0.5),
    ("10 million rows with scores", (scored, 10**7), {}, HTML, "pycm", 0.25),
    ("10 million rows, 10 text classes", (labelled, 10**7), {}, HTML, "pycm", 0.125),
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
    for title, data, options, outputs, peer, target in CASES:
        path = file_of(*data, **options).absolute()
        commands = [[python, PEERS, name, path] for name, python in pythons.items()]
        ours, *theirs = side_by_side(
            [[*REPORTGEN, "build", path, *outputs], *commands], arguments.runs
        )
        ratio = ours.seconds / theirs[list(pythons).index(peer)].seconds
        timings = " | ".join(map(str, [ours, *theirs]))
        print(f"| {title} | {timings} | {ratio:.3f} of {peer} | {target} |", flush=True)


if __name__ == "__main__":
    main()
