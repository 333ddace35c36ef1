"""Redraw the README's pictures from real reports. Needs poppler's pdftoppm."""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

import reportgen
from reportgen.cli.demo import screening_lesson, sweep_of_digits

ROOT = Path(__file__).parents[1]
SAMPLES, IMAGES = ROOT / "sample_data", ROOT / "docs/images"


def save_top_of_first_page(name, report, layout, share):
    """Cut at the last blank line within `share` of the page, so that nothing is sliced through."""
    with tempfile.TemporaryDirectory() as folder:
        pdf = report.save(Path(folder, "page.pdf"), layout)
        subprocess.run(["pdftoppm", "-png", "-r", "130", "-singlefile", pdf, pdf], check=True)
        with Image.open(f"{pdf}.png") as page:
            ink = ImageChops.invert(page.convert("L"))
            bottom = int(page.height * share)
            while ink.crop((0, bottom - 14, page.width, bottom)).getbbox():
                bottom -= 1
            top = page.crop(ink.crop((0, 0, page.width, bottom)).getbbox())
    framed = ImageOps.expand(ImageOps.expand(top, 36, "white"), 1, "#d5dae1")
    framed.quantize(255, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    date = {"date": "2027-01-02"}
    cancer = [SAMPLES / "cancer_tree.csv", SAMPLES / "cancer_logistic.csv"]
    dogs = reportgen.evaluate(SAMPLES / "dogs.csv", title="Dog detector", **date)
    digits = reportgen.evaluate(SAMPLES / "digits_bayes.csv", title="Handwritten digits", **date)
    comparison = reportgen.compare(cancer, id="id", positive="malignant", **date)
    clinical = reportgen.evaluate(
        SAMPLES / "screening.csv",
        vocabulary="clinical",
        title="Retinal screening",
        threshold="sensitivity=0.85",
        tune_on=SAMPLES / "screening_tuning.csv",
        slices="hospital",
        require=["sensitivity.low >= 0.75", "specificity >= 0.75"],
        **date,
    )
    save_top_of_first_page("clinical", clinical, "review", 0.93)
    save_top_of_first_page("review", dogs, "review", 0.76)
    save_top_of_first_page("comparison", comparison, "review", 0.52)
    save_top_of_first_page("runs", sweep_of_digits(SAMPLES), "review", 0.93)
    save_top_of_first_page("summary", digits, "summary", 0.93)
    save_top_of_first_page("handout", reportgen.evaluate(SAMPLES / "dogs.csv"), "handout", 0.93)
    save_top_of_first_page("base-rate", screening_lesson(), "handout", 0.94)
