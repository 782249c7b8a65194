"""The trained model, on plain cases that are not among its training messages."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot import model
from bot.model.encoder import TRAINED

LAUNCH = "Will the new ferry timetable launch on time?"
DELAY = "Will the new ferry timetable be delayed?"


def sort(text, title=LAUNCH, kind="yesno", after_aside=False):
    return model.sort(text, title=title, kind=kind, options=(), after_aside=after_aside)


def likeliest(chances):
    return max(chances, key=chances.get)


def mark(text, figure, **setting):
    start = text.index(figure)
    same, opposite, total = sort(text, **setting).marks(start, start + len(figure))
    return likeliest(
        {"same": same, "opposite": opposite, "total": total, "none": 1 - same - opposite - total}
    )


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("Spoke with the harbour and I'm at 80% now", "forecast"),
        ("after talking to the harbour I'd say 70%", "forecast"),
        ("seems pretty unlikely to me", "guess"),
        ("only 3 of our last 10 timetables went out on time", "class"),
        ("my prior would be about 40%", "prior"),
        ("The harbour authority signed off the new routes this morning", "news"),
        ("It launched this morning, on schedule!", "outcome"),
        ("separately, how many people are coming to lunch?", "aside"),
        ("CPU is at 90% again", "talk"),
        ("my phone is on 5%, back in a bit", "talk"),
    ],
)
def test_each_act_is_told_apart(text, act):
    sorting = sort(text)
    assert likeliest(sorting.acts) == act
    assert sum(sorting.acts.values()) == pytest.approx(1)


def test_a_bare_figure_answers_an_aside():
    assert likeliest(sort("about 70%").acts) == "forecast"
    assert likeliest(sort("about 70%", after_aside=True).acts) == "talk"


def test_only_the_present_figure_is_marked():
    text = "I was at 40% last week, now 65%"
    assert (mark(text, "40%"), mark(text, "65%")) == ("none", "same")


def test_a_class_has_a_count_and_a_size():
    text = "3 of our last 10 launches slipped"
    assert (mark(text, "3"), mark(text, "10")) == ("opposite", "total")


def test_both_ends_of_a_range_are_marked():
    text, setting = "I think 450 to 700", {"title": "How many tickets will we sell?", "kind": "number"}
    assert (mark(text, "450", **setting), mark(text, "700", **setting)) == ("same", "same")


def test_direction_turns_with_the_question():
    text, news = "20% chance we slip", "The harbour authority has approved everything ahead of schedule"
    assert (mark(text, "20%"), mark(text, "20%", title=DELAY)) == ("opposite", "same")
    assert (likeliest(sort(news).leans), likeliest(sort(news, title=DELAY).leans)) == ("+", "-")


def test_the_middle_of_a_long_message_has_no_marks():
    padding = "The boats were repainted over the winter. " * 50
    text = f"{padding}70% {padding}All told I'm at 60%"
    assert sort(text).marks(len(padding), len(padding) + 3) == (0, 0, 0)
    assert mark(text, "60%") == "same"


def test_an_empty_message_is_sorted():
    assert sum(sort("", title="").acts.values()) == pytest.approx(1)


def test_threads_do_not_disturb_each_other():
    texts = [f"{'well ' * count}I'd say 70%" for count in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(sort, texts)) == [sort(text) for text in texts]


def test_likeness_follows_meaning():
    text = "QA found 14 bugs in the checkout"
    itself, reworded, unrelated = model.likeness(
        text, [text, "testing turned up checkout defects", "Lunch is at one"]
    )
    assert itself == pytest.approx(1, abs=1e-4)
    assert reworded > 0.4
    assert unrelated < 0.2


def test_without_the_model_there_is_no_answer(no_model, tmp_path):
    assert not model.load(tmp_path)
    assert sort("I'd say 70%") is None
    assert model.likeness("one", ["two"]) is None


def test_what_ships_is_under_five_megabytes():
    assert sum(file.stat().st_size for file in TRAINED.iterdir()) < 5_000_000


def test_importing_loads_nothing_heavy_and_turns_telemetry_off():
    probe = (
        "import os, sys; os.environ['ORT_DISABLE_TELEMETRY'] = '0'; import bot.model; "
        "print(os.environ['ORT_DISABLE_TELEMETRY'], {'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", probe], cwd=TRAINED.parents[2]).strip() == b"1 set()"
    )
