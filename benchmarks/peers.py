"""The reports that reportgen is timed against: python peers.py PEER INPUT.csv"""

import base64
import io
import sys
from pathlib import Path


def scikit_learn(path):
    """The usual hand-written report: the text table, the matrix and, with scores, two curves."""
    import matplotlib

    matplotlib.use("Agg")
    import pandas as pd
    from sklearn import metrics

    table = pd.read_csv(path)
    truth, pred = table["y_true"], table["y_pred"]
    annotate = truth.nunique() <= 20
    plots = [metrics.ConfusionMatrixDisplay.from_predictions(truth, pred, include_values=annotate)]
    curves = (metrics.RocCurveDisplay, metrics.PrecisionRecallDisplay) if "score" in table else ()
    plots += [curve.from_predictions(truth, table["score"]) for curve in curves]
    parts = ["<pre>", metrics.classification_report(truth, pred, zero_division=0), "</pre>"]
    for plot in plots:
        plot.figure_.savefig(png := io.BytesIO(), format="png")
        parts.append(
            f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
        )
    Path("out.html").write_text("".join(parts), encoding="utf-8")


def pycm(path):
    import pandas as pd
    from pycm import ConfusionMatrix

    table = pd.read_csv(path)
    ConfusionMatrix(table["y_true"].tolist(), table["y_pred"].tolist()).save_html("out")


def evidently(path):
    import pandas as pd
    from evidently import (
        BinaryClassification,
        DataDefinition,
        Dataset,
        MulticlassClassification,
        Report,
    )
    from evidently.presets import ClassificationPreset

    table = pd.read_csv(path)
    if "score" in table:
        task = BinaryClassification(target="y_true", prediction_probas="score")
    else:
        task = MulticlassClassification(target="y_true", prediction_labels="y_pred")
    data = Dataset.from_pandas(table, DataDefinition(classification=[task]))
    Report([ClassificationPreset()]).run(data).save_html("out.html")


if __name__ == "__main__":
    {peer.__name__: peer for peer in (scikit_learn, pycm, evidently)}[sys.argv[1]](sys.argv[2])
