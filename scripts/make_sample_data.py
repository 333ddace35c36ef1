"""Train small models on two public data sets, and save their test predictions."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

FOLDER = Path(__file__).parents[1] / "sample_data"


def save_predictions(name, model, features, truth, extra_columns=()):
    train, test = train_test_split(truth.index, test_size=0.4, random_state=0, stratify=truth)
    model.fit(features.loc[train], truth[train])
    rows = features.loc[test]
    table = pd.DataFrame({"id": test, "truth": truth[test], "predicted": model.predict(rows)})
    table[[f"prob_{label}" for label in model.classes_]] = model.predict_proba(rows)
    for column in extra_columns:
        table[column.replace(" ", "_")] = rows[column]
    table.sort_index().to_csv(FOLDER / f"{name}.csv", index=False, float_format="%.5g")


def logistic():
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def save_sweep(features, truth):
    """Four seeds of each configuration. The last is trained with half of its 8s labelled 3."""
    train, test = train_test_split(truth.index, test_size=0.6, random_state=0, stratify=truth)
    configurations = {
        "tree": DecisionTreeClassifier(),
        "linear": SGDClassifier(),
        "small forest": RandomForestClassifier(15),
        "network": MLPClassifier(max_iter=1000),
        "large forest": ExtraTreesClassifier(200),
        "large forest, new loader": ExtraTreesClassifier(200),
    }
    ink = features.loc[test].sum(axis=1)
    table = pd.DataFrame({"id": test, "truth": truth[test]})
    table["ink"] = np.where(ink > ink.median(), "heavy", "light")
    for name, model in configurations.items():
        labels = truth[train]
        if "new loader" in name:
            labels = labels.mask((labels == 8) & (labels.index % 2 == 0), 3)
        for seed in range(1, 5):
            model.set_params(random_state=seed).fit(features.loc[train] / 16, labels)
            table[f"{name}/{seed}"] = model.predict(features.loc[test] / 16)
    table.sort_index().to_csv(FOLDER / "digits_sweep.csv", index=False)


if __name__ == "__main__":
    cancer, digits = load_breast_cancer(as_frame=True), load_digits(as_frame=True)
    diagnosis = cancer.target.map(dict(enumerate(cancer.target_names)))
    tree = DecisionTreeClassifier(max_depth=3, min_samples_leaf=10, random_state=0)
    for name, model in (("cancer_tree", tree), ("cancer_logistic", logistic())):
        save_predictions(name, model, cancer.data, diagnosis, ["mean radius"])
    for name, model in (("digits_bayes", GaussianNB()), ("digits_logistic", logistic())):
        save_predictions(name, model, digits.data, digits.target)
    save_sweep(digits.data, digits.target)
