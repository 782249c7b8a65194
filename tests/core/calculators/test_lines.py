"""From what is typed after `/forecast calc` to the reply."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.commands.calculations import COMMAND, examples, read_calculation
from bot.views.pages.calculators import calculation
from core.calculators.fit import MOST_CASES
from core.calculators.shrink import MOST_RESULTS
from core.inference import Lognormal, Pareto
from core.refusal import Refusal
from tests.support import ROOT

EXAMPLES = examples()


def texts(node):
    if isinstance(node, list):
        return "".join(map(texts, node))
    return node["text"] if "text" in node else texts(node["elements"]) + "\n"


def reply(line):
    return re.sub(" +", " ", texts(calculation(read_calculation(line)).blocks))


@pytest.mark.parametrize("line", [line for line in EXAMPLES if "*" not in line])
def test_each_example_has_an_answer_then_a_table_and_is_in_the_docs(line):
    answer, table, *_ = calculation(read_calculation(line)).blocks
    assert [block["elements"][0]["type"] for block in (answer, table)] == [
        "rich_text_section",
        "rich_text_preformatted",
    ]
    assert f"`{line}`" in (ROOT / "docs" / "calculators.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (
            "1%, 80% vs 9.6%, 90% vs 5%, 70% vs 20%",
            ["from 1% to 84%", "7.76%", "60.24%", "84.13%", "1:99 -6.63"],
        ),
        ("1%, 80% vs 9.6%, 90% vs 5%, not 70% vs 20%", ["÷2.7 -1.42 36.23%"]),
        ("-6.6 duobels, +3 bits, +4 bits, +2 bits", ["1.02%", "7.62%", "56.89%", "84.07%"]),
        ("prior -20 dB", ["1:100"]),
        ("2 duobels", ["80% is odds of 4:1"]),
        ("20%, 6:1 vs 0.02:1", ["91.62%"]),
        ("30%, 45% vs 5%", ["79.41%"]),
        ("20%", ["20% is odds of 1:4, or -2.00 duobels"]),
        ("50%, 3x, 3x against", ["leaves the odds as they were"]),
        ("50%, 1e20x, 1e20x against, +1 bit", ["1e20:1", "66.67%"]),
        ("50%" + ", 1e100x" * 20, [">99.99%", ">1e100:1"]),
        ("duobels", ["-10 1:1,024 0.1%", "+2 4:1 80%"]),
        (
            "explain 10 = normal mean 0 sd 1 + normal mean 0 sd 2",
            ["Many small causes", "normal 0 2 20% 0.04%"],
        ),
        (
            "explain 50 = normal mean 0 sd 1 + student df 3 loc 0 scale 1",
            ["One big cause", "part 2", "0.0801"],
        ),
        ("explain 20 = student df 3 loc 0 scale 1 + student df 3 loc 0 scale 1", ["not clear which", "19.4"]),
        ("explain 30 = 5 to 20 + 10 to 40", ["Nothing unusual", "1. 5 to 20 10 "]),
        ("explain 100,010 = normal mean 100k sd 1 + normal mean 0 sd 1", ["100,005"]),
        ("shrink 1%, 2%, 3% ± 1%", ["2% 2% ±"]),
        ("sigma 11 ± 0.3 oom worth 7 median 1", ["prior lognormal median 1 sigma 0.504"]),
        ("wait 0 ± 1 next 5 now 0", ["gone is 50%", "wait 2.9", "-1.37 to 0.974"]),
        ("wait 0 ± 1 next 10 since -2 now 1", ["gone is 13%", "wait 1.59"]),
        ("wait 0 ± 1 min next 1 hour now 0", ["wait 30.4 minutes"]),
        ("wait 0 ± 1 now 3", ["wait 0.283"]),
        (
            "fit 1,200, 3,400, 5,600",
            ["can't tell", "prior lognormal median 2840 sigma 0.279", "prior pareto"],
        ),
        ("fit 1, 1e50, 1e100", [">1e100"]),
    ],
)
def test_replies(line, shown):
    found = reply(line)
    assert [words for words in shown if words not in found] == []


@pytest.mark.parametrize("shape", [Lognormal(30, 0.5), Pareto(30, 1.5)])
def test_fit_gives_a_prior_in_the_languages_own_terms(shape):
    cases = shape.quantile([(n + 0.5) / MOST_CASES for n in range(MOST_CASES)])
    (pasted,) = re.findall(r"prior (.*)", reply("fit " + ", ".join(f"{case:.4g}" for case in cases)))
    part, _ = read_calculation(f"explain 1 = {pasted} + 1 to 2").parts
    assert part.quantile([0.1, 0.5, 0.99]) == pytest.approx(shape.quantile([0.1, 0.5, 0.99]), rel=0.01)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("`Shrink: 2, 1, −1, 8, .5 +/- 1`", "shrink 2, 1, -1, 8, 0.5 ± 1"),
        ("shrink 2,1,-1,8,0.5 +- 1", "shrink 2, 1, -1, 8, 0.5 ± 1"),
        ("shrink 2 1 -1 8 ±1", "shrink 2, 1, -1, 8 ± 1"),
        ("fit\n1,000\n2.5k\n3M", "fit 1000, 2500, 3000000"),
        ("fit 100,200,300", "fit 100, 200, 300"),
        ("fit [$3; $8 and $1,200].", "fit 3, 8, 1200"),
        ("fit 3 days, 2 weeks, 12 hours", "fit 3, 14, 0.5"),
        ("fit 3, 8, 120, …", "fit 3, 8, 120"),
        ("shrink 1,5; 2,5; 4 ± 0,5", "shrink 1.5, 2.5, 4 ± 0.5"),
        ("explain 9 = normal(0,1) + -3 to 4", "explain 9 = normal mean 0 sd 1 plus -3 to 4"),
        ("*Duobels*", "duobels"),
        ("duobel table", "duobels"),
        (
            "explain 1.5k = Normal(0, 1) + lognormal sigma=1 median=2",
            "explain 1500 = normal mean 0 sd 1 + lognormal median 2 sigma 1",
        ),
        ("sigma 11 +/- 0.3oom, median 1, worth 7", "sigma 11 ± 0.3 oom worth 7 median 1"),
        ("wait 0±1 now=0,5 next: 5", "wait 0 ± 1 next 5 now 0.5"),
    ],
)
def test_spellings(typed, clean):
    assert read_calculation(typed) == read_calculation(clean)


@pytest.mark.parametrize(
    "line",
    [
        "bayes 20%, 80% vs 20%",
        "prior 1 in 5; evidence 4x",
        "1:4\n+2 bits",
        "0.2, 4:1",
        "20% have it, 38,4% vs 9,6% first test",
        "20%, not 20% vs 80%",
        "20%, 8x, 2x against",
        "20% +10 dB, 2.5x against",
    ],
)
def test_spellings_of_evidence(line):
    assert "from 20% to 50%" in reply(line)


def test_a_confidence_interval_becomes_a_standard_deviation():
    assert read_calculation("shrink 1, 2, 3 ± 1.96 95% CI").noise == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("shrnik 1, 2, 3 ± 1", "Did you mean `shrink`"),
        ("150%, 2x", "between 0% and 100%"),
        ("0%, 2x", "0% or 100%"),
        ("1, 2x", "1% or 100%"),
        ("20%, 1 vs 5", "1% or 100%"),
        ("80% vs 10%", "before any evidence"),
        ("20%, 80% vs 0%", "zero on one side"),
        ("20%, 80% vs 10% came back negative", "at `negative`"),
        ("20%, 30%", "at `30%`"),
        ("20%" + ", 2x" * 21, "up to 20"),
        ("explain 5 = normal mean 0 sd 1", "2 to 5"),
        ("explain 5 = " + " + ".join(["1 to 2"] * 6), "2 to 5"),
        ("explain 5 = normal mean 0 sd -1 + 1 to 2", "`sd` must be above zero"),
        ("explain 5 = cauchy 0 1 + 1 to 2", "at `cauchy"),
        ("explain 5 = 1 to 2 - normal mean 0 sd 1", "line to end"),
        ("explain 1e40 = normal mean 0 sd 1 + normal mean 0 sd 1", "won't give a number"),
        ("shrink 1, 2, 3", "needs `±`"),
        ("shrink 1, 2 ± 1", "3 to 100"),
        ("shrink " + "1, " * MOST_RESULTS + "1 ± 1", "3 to 100"),
        ("shrink 1, 2, 3 ± 0", "above zero"),
        ("shrink 1 ± 1, 2 ± 3, 3 ± 1", "one `±`"),
        ("shrink 100, 200, 300 ± 10%", "own units"),
        ("shrink 1, 2-3, 4 ± 1", "range or a minus"),
        ("fit 1,000,2,000,3,000", "which commas"),
        ("fit 3, 8,12, 40", "which commas"),
        ("explain 30 days = 1 to 2 weeks + 3 to 5 days", "same unit"),
        ("wait 0 ± 1 oom now 1", "not in `oom`"),
        ("wait 0 ± 1 min next 1 hour now 0.5", "every number its unit"),
        ("fit 3, 0, 5", "above zero"),
        ("fit 3, 3, 3", "all the same"),
        ("fit $3, 4%, 5", "mixes"),
        ("fit 1e200, 2, 3", "1e+100"),
        ("fit " + "1, " * 2000, "4,000 characters"),
        ("sigma 11 ± 0.3 oom worth 70 median 1", "the widest 14"),
        ("sigma 11 ± 0.3 worth 7 median 1", "`oom`"),
        ("sigma 11 ± 0.3 oom worth 7", "`median`"),
        ("wait 0 ± 1 next 5", "`now`"),
        ("wait 0 ± 1 next 5 now 6", "gone too"),
        ("wait 0 ± 1 next 5 since 2 now 1", "after `now`"),
        ("wait 0 ± 1 since -1 now 1", "`next`"),
        ("wait 0 ± 1 now 1 now 2", "twice"),
        ("wait 8:00 ± 5 next 8:30 now 8:05", "plain numbers"),
        ("wait 0 ± 1 next 5m now 0", "plain numbers"),
    ],
)
def test_a_mistake_gets_its_cause_and_an_example(line, cause):
    with pytest.raises(Refusal) as refused:
        reply(line)
    assert cause in refused.value.cause
    assert refused.value.example.removeprefix(COMMAND) in EXAMPLES


@pytest.mark.parametrize("line", ["", "  ", "help", "what is this?"])
def test_no_calculator_gets_the_list(line):
    with pytest.raises(Refusal) as refused:
        read_calculation(line)
    assert all(example in refused.value.cause for example in EXAMPLES)


NUMBERS = st.sampled_from(["0", "1", "-1", "0.5", "7", "1e-100", "1e100", "-1e100", "1e-9", "3e12"])


@given(st.sampled_from(list(EXAMPLES)), st.data())
def test_any_numbers_get_a_finite_answer_or_a_refusal(example, data):
    line = re.sub(r"-?[\d.]+", lambda old: data.draw(st.just(old[0]) | NUMBERS), example)
    try:
        answer = reply(line)
    except Refusal as refusal:
        answer = refusal.cause
    assert not re.search(r"\b(nan|inf)\b", answer)
