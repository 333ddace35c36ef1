"""reportgen as a guest in somebody else's process."""

import gc
import logging
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import matplotlib
from support import binary_scores, counted

import reportgen
from reportgen.render import numbers


def test_two_threads_get_the_right_pages():
    def pages(at):
        report = counted({(f"cat {at}", "dog"): at + 1, ("dog", "dog"): 5}, date="2027-01-02")
        return report.to_html(), report.save(f"{at}.pdf", "summary").read_bytes()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(pages, range(6))) == list(map(pages, range(6)))


def test_a_loop_of_runs_does_not_keep_memory():
    def held_after(seeds):
        for seed in seeds:
            truth, score = binary_scores(200, seed)
            reportgen.evaluate(truth=truth, score=score).to_html("summary")
        numbers._percent_in_english.cache_clear()  # which is bounded, but may still be filling
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(range(2))
    tracemalloc.start()
    try:
        early, late = held_after(range(5)), held_after(range(5, 25))
    finally:
        tracemalloc.stop()
    assert late - early < 200_000  # one kept page would be a quarter of this


def test_it_prints_nothing_and_neither_changes_nor_follows_global_state(capfd, dogs):
    plain = reportgen.from_record(dogs.save("a.json")).to_html()
    with matplotlib.rc_context(
        {"svg.fonttype": "none", "font.family": "serif", "lines.linewidth": 9}
    ):
        before = matplotlib.rcParams.copy(), logging.getLogger().handlers.copy()
        dogs.save("a.pdf", "summary")
        assert dogs.to_html() == plain
        assert (matplotlib.rcParams.copy(), logging.getLogger().handlers) == before
    assert capfd.readouterr() == ("", "")


def test_a_report_can_come_back_from_another_process(dogs):
    page = dogs.to_html()
    assert pickle.loads(pickle.dumps(dogs)).to_html() == page
