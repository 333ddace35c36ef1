"""Answers a quiz question from its text alone, and shares no code with the product."""

import re
from fractions import Fraction

from support import row_of_cards, words

NUMBER = r"\d[\d,]*(?:\.\d+)?%?"


def numbers(text):
    plain = (each.replace(",", "") for each in re.findall(NUMBER, text))
    return [Fraction(each.rstrip("%")) / (100 if "%" in each else 1) for each in plain]


def after(start, text):
    return numbers(text.partition(start)[2])


def body_rows(markup):
    rows = re.findall(r"<tr>(.*?)</tr>", markup.partition("<tbody>")[2])
    return [list(map(words, re.findall(r"<t[dh].*?</t[dh]>", row))) for row in rows]


def samples(markup, text):
    """Each pair of a truth and a prediction, with its count."""
    if "rows are the truth" in text:
        rows = body_rows(markup)
        names = [re.search("“(.*)”", row[0])[1] for row in rows]
        return [
            (truth, pred, int(n.replace(",", "")))
            for truth, row in zip(names, rows, strict=True)
            for pred, n in zip(names, row[1:], strict=True)
        ]
    if cards := row_of_cards(markup, "Predicted"):
        return [(*pair, 1) for pair in zip(row_of_cards(markup, "Truth"), cards, strict=True)]
    return [(truth[1:-1], pred[1:-1], numbers(n)[0]) for truth, pred, n in body_rows(markup)]


def counts(rows, positive):
    return [
        sum(n for truth, pred, n in rows if (truth == positive, pred == positive) == cell)
        for cell in ((True, True), (True, False), (False, True), (False, False))
    ]


def of_counts(asked, tp, fn, fp, tn):
    total, constant = tp + fn + fp + tn, max(tp + fn, fp + tn)
    if asked.startswith("Compared with always"):
        return compared(tp + tn, constant)
    return {
        "True positives (TP)": tp,
        "False negatives (FN)": fn,
        "False positives (FP)": fp,
        "True negatives (TN)": tn,
        "Accuracy": Fraction(tp + tn, total),
        "Precision": Fraction(tp, tp + fp),
        "Positive predictive value": Fraction(tp, tp + fp),
        "Recall": Fraction(tp, tp + fn),
        "F1": 2 / (Fraction(tp + fp, tp) + Fraction(tp + fn, tp)),
        "False positive rate": Fraction(fp, fp + tn),
        "Accuracy of a “model” that always answers the more common class": Fraction(
            constant, total
        ),
        "Number of right answers that the test gives": tp + tn,
        "Number of right answers from a “test” that always says negative": fp + tn,
    }[asked]


def compared(first, second):
    return "higher" if first > second else "lower" if first < second else "the same"


def of_threshold(asked, text):
    """By trying it on every row of six samples."""
    seen, step = set(), -1 if "You raise" in text else 1
    for row in range(1, 64):
        truth = [row >> at & 1 for at in range(6)]
        values = [
            {
                "Recall:": sum(truth[:flagged]) / sum(truth),
                "Sensitivity:": sum(truth[:flagged]) / sum(truth),
                "Positive predictive value:": sum(truth[:flagged]) / flagged,
                "Precision:": sum(truth[:flagged]) / flagged,
                "The number of false positives:": flagged - sum(truth[:flagged]),
                "The number of false negatives:": sum(truth[flagged:]),
            }[asked]
            for flagged in (3 + step, 3)
        ]
        seen.add(compared(*values))
    if {"higher", "lower"} <= seen:
        return "can go either way"
    return "rises or stays the same" if "higher" in seen else "falls or stays the same"


def of_scores(asked, markup, text, positive):
    rows = list(
        zip(
            map(Fraction, row_of_cards(markup, "Score")), row_of_cards(markup, "Truth"), strict=True
        )
    )
    if "for every score of" in text:
        cut = after("for every score of", text)[0]
        answers = [(truth, positive if score >= cut else "", 1) for score, truth in rows]
        return of_counts(asked, *counts(answers, positive))
    high, low = ([score for score, truth in rows if (truth == positive) == side] for side in (1, 0))
    ordered = [first > second for first in high for second in low]
    if asked.startswith("Lower the threshold"):
        return sum(score >= min(high) for score in low)
    return {
        "Number of pairs": len(ordered),
        "Number of pairs in the right order": sum(ordered),
        "AUC": Fraction(sum(ordered), len(ordered)),
        "If every score is halved, the AUC is:": compared(
            sum(first / 2 > second / 2 for first in high for second in low), sum(ordered)
        ),
    }[asked]


def of_rates(asked, text):
    total, share, found, cleared = after("as negative. Of", text)[:4]
    share = after("another place, where", text)[0] if "another place" in text else share
    tp, tn = total * share * found, total * (1 - share) * cleared
    fn, fp = total * share - tp, total * (1 - share) - tn
    if asked.startswith("Which would raise"):
        fewer = fp * (1 - after("it can avoid", text)[0])
        is_avoiding = tp / (tp + fewer) > (tp + fn) / (tp + fn + fp)
        return "avoiding" if is_avoiding else "finding every real case"
    if asked.startswith("In that place"):
        return compared(tp / (tp + fn), found)
    if asked.startswith("What is wrong"):
        mistake = (
            "It confuses the share of real cases that test positive with the share of "
            "positive results"
        )
        return mistake if tp / (tp + fp) != found else "Nothing"
    return of_counts(asked, tp, fn, fp, tn)


def of_all_classes(asked, rows):
    classes = list(dict.fromkeys(truth for truth, _, _ in rows))
    recalls = {name: of_counts("Recall", *counts(rows, name)) for name in classes}
    right = sum(n for truth, pred, n in rows if truth == pred)
    return {
        "Accuracy": Fraction(right, sum(n for _, _, n in rows)),
        "Macro recall": sum(recalls.values()) / len(classes),
        "Which class has the lowest recall?": f"“{min(recalls, key=recalls.get)}”",
    }[asked]


def of_a_puzzle(asked, text):
    given = numbers(text)
    if text.startswith("Another model is tested"):
        total, positives, recall, precision = given[:4]
        tp = recall * positives
        fp = tp / precision - tp
        return of_counts(asked, tp, positives - tp, fp, total - positives - fp)
    if text.startswith("In another task, each"):
        miss, alarm, *errors = given
        x, y = (miss * errors[at] + alarm * errors[at + 1] for at in (0, 2))
        return {"X": x, "Y": y, "?": "model X" if x < y else "model Y"}[asked[-1]]
    if text.startswith("For another model"):
        tp, fn, fp, tn, _, bottom = given[:6]
        if asked == "The right value":
            return of_counts(re.search(r"writes: (\w+)", text)[1], tp, fn, fp, tn)
        return {tp + fn: "the samples that really", tp + fp: "the samples that were"}.get(
            bottom, "all"
        )
    if text.startswith("In another test"):
        size, recall, known = given[:3]
        return size * recall if asked.endswith("got right") else size - size * recall - known
    if text.startswith("Another task has three"):
        given = given[3:]  # after the numbers of the classes
        sizes = given[:3] if "accuracy" in asked else [1, 1, 1]
        x, y = (sum(map(Fraction.__mul__, given[at : at + 3], sizes, strict=True)) for at in (3, 6))
        return "model X" if x > y else "model Y"
    return of_threshold(asked, text)


def answer(markup):
    """A number, or the start of the right option."""
    text, asked = words(markup), words(re.findall(r"<p><b>(.*?)</b>", markup)[-1])
    positives = re.findall(r"[Tt]ake “(.*?)” as the positive class", text)
    if "has a sensitivity of" in text:
        return of_rates(asked, text)
    if "gives each sample a score" in text:
        return of_scores(asked, markup, text, positives[-1])
    if positives:
        return of_counts(asked, *counts(samples(markup, text), positives[-1]))
    if "rows are the truth" in text:
        return of_all_classes(asked, samples(markup, text))
    return of_a_puzzle(asked, text)
