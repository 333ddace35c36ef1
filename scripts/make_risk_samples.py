"""Write the synthetic clinical and credit samples. No row describes a real person."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FOLDER = Path(__file__).parents[1] / "sample_data"


def screening(random, patients, hospitals):
    """Several eye images of each patient. The last hospital's camera makes eyes look worse."""
    hospital = random.choice(list(hospitals), patients, p=list(hospitals.values()))
    patient = np.arange(patients).repeat(random.integers(3, 10, patients))
    is_referable = (random.random(patients) < 0.16)[patient]
    noise = 0.6 * random.normal(size=patients)[patient] + 0.8 * random.normal(size=len(patient))
    evidence = 2.0 * (noise + 2.0 * (is_referable - 0.5))
    risk = expit(np.log(0.16 / 0.84) + evidence + 1.3 * (hospital[patient] == "West"))
    return pd.DataFrame(
        {
            "patient_id": patient + 1,
            "hospital": hospital[patient],
            "truth": np.where(is_referable, "referable", "not referable"),
            "prob_referable": risk.round(4),
        }
    )


def loans(random, count):
    """A year of loans. The model's inputs slowly lose their meaning, and applicants get riskier."""
    day = np.sort(random.integers(0, 365, count))
    age = random.integers(19, 75, count)
    signal = random.normal(size=count) + 0.75 * (age < 25) + 0.4 * day / 365
    kept = 1 - 0.45 * day / 365
    true_signal = kept * signal + np.sqrt(1 - kept**2) * random.normal(size=count)
    return pd.DataFrame(
        {
            "opened": np.datetime64("2025-01-01") + day.astype("m8[D]"),
            "channel": random.choice(["branch", "broker", "online"], count, p=[0.3, 0.2, 0.5]),
            "age": age,
            "truth": np.where(
                random.random(count) < expit(-3.0 + 1.3 * true_signal), "default", "no default"
            ),
            "prob_default": expit(-3.0 + 1.3 * signal).round(4),
        }
    )


if __name__ == "__main__":
    random = np.random.default_rng(2025)
    three = {"North": 0.45, "South": 0.3, "East": 0.25}
    four = {"North": 0.35, "South": 0.26, "East": 0.21, "West": 0.18}
    tuning, test = screening(random, 300, three), screening(random, 570, four)
    tuning["patient_id"] += 1000
    tuning.to_csv(FOLDER / "screening_tuning.csv", index=False)
    test.to_csv(FOLDER / "screening.csv", index=False)
    loans(random, 6000).to_csv(FOLDER / "loans.csv", index=False)
