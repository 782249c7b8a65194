"""`chart`: what is drawn, read back from the figure as it is saved."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from bot.views.audience import Audience
from bot.views.drawing.pictures import chart

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture
def drawn(team, monkeypatch):
    """Asks a question, says some lines and asks for the chart. Gives its figure and all of its words."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: figures.append(self) or save(self, *a, **k))

    def draw(ask, *lines):
        card = team.ask(ask)
        team.talk(card, *lines, "ana: chart")
        file = team.slack.files[-1]
        assert file.content.startswith(b"\x89PNG") and file.message is team.slack.thread(card)[-1]
        texts = [text.get_text() for text in figures[-1].findobj(Text) if text.get_visible()]
        return figures[-1], "\n".join([*texts, file.name, file.title])

    return draw


def test_history_shows_the_evidence_but_nobodys_words(drawn):
    lines = "ana: prior 20% Zebra", "ben: evidence 3x Zebra signed", "cy: 60% because Zebra", "dee: +9 bits"
    _, words = drawn("Will Zebra ship?", *lines, "dee: undo")
    assert "e2\n▲ 3× likelier if yes\n20% → 43%" in words and "Team 60%" in words
    assert not any(word in words for word in ("Zebra", "ana", "ben", "cy", "e3"))


def test_entries_made_in_one_sitting_are_spread_out(drawn):
    figure, words = drawn("Will it ship?", "ana: prior 20%", "ben: evidence 3x", "cy: evidence 2x")
    steps = next(line for line in figure.axes[0].lines if line.get_drawstyle() == "steps-post")
    assert list(steps.get_xdata()) == [0, 1, 2, 3] and "One step for each change" in words
    assert list(steps.get_ydata()) == pytest.approx([0.2, 3 / 7, 0.6, 0.6])


@pytest.mark.parametrize(
    ("ask", "prior", "forecast"), [("Will it ship?", "20%", "77%"), ("How many?", "10 to 50", "77 to 99")]
)
def test_hidden_forecasts_are_not_drawn_even_for_their_author(drawn, ask, prior, forecast):
    _, words = drawn(f"{ask} hidden", f"ana: prior {prior}", f"ana: {forecast}")
    assert "Trail" in words and "Team" not in words and "77" not in words


def test_option_names_are_literal_and_legible(drawn):
    options = r"$\frac{a$, _b $x^2$, 日本語"
    _, words = drawn(f"Who wins? options: {options}", "ana: prior even", "ben: evidence 4x for 日本語")
    assert "$\\frac{a$" in words and "b $x^2$" in words
    assert "▲ 4× for Option 3\nOption 3 33% → 67%" in words


@pytest.mark.parametrize(
    ("lines", "scale", "seen", "words"),
    [
        (["10 to 50"], "linear", (10, 50), "Team"),
        (["prior $1k to $5M", "$100k to $2M"], "log", (1e3, 5e6), "$1M"),
        (["prior pareto median 1 alpha 2", "estimate 1e40 ± 1 oom trusted"], "log", (1, 1e40), "Prior"),
        (["prior normal mean 0 sd 1", "estimate 1e40 ± 1"], "linear", (-1.6, 1.6), "probably junk"),
        (["prior normal mean 1e40 sd 1e33"], "linear", (1e40 - 1e33, 1e40 + 1e33), "1e40"),
        (["prior beta a 0.5 b 0.5", "observed 7/20"], "linear", (0.2, 0.5), "Observed 7 of 20"),
        (["prior 10 to 50", "\n".join(["estimate 30 ± 3"] * 99)], "linear", (30, 30), "8 of 99"),
    ],
)
def test_a_number_has_an_axis_that_suits_it(drawn, lines, scale, seen, words):
    figure, written = drawn("How much will it be?", *(f"ana: {line}" for line in lines))
    low, high = figure.axes[0].get_xlim()
    assert figure.axes[0].get_xscale() == scale and words in written
    assert low < seen[0] <= seen[1] < high < 100 * seen[1] * (1000 if scale == "log" else 1)


def test_dates_are_drawn_as_dates(drawn):
    _, words = drawn("When will it ship?", "ana: prior Feb 1 to Jun 1 never 10%", "ben: Mar 1 to May 1")
    assert "\nApr 1\n" in words and "given that it happens" in words


def test_one_point_and_a_thousand(drawn):
    assert "Team 70%" in drawn("Will it ship?", "ana: 70%")[1]
    lines = [f"evidence 1.1x {'against' * (n % 2)}" for n in range(999)]
    messages = ["ana: " + "\n".join(lines[n : n + 100]) for n in range(0, 999, 100)]
    assert drawn("Will it sell?", "ana: prior 20%", *messages)[1].count("likelier") == 4


@pytest.mark.parametrize("ask", ["Will it ship?", "How many?", "Will it ship? 70% hidden"])
def test_with_nothing_to_draw_the_asker_is_told_what_it_needs(team, ask):
    team.ask(ask)
    assert "nothing to draw" in team.run(team.ana, "Q1 chart") and not team.slack.files


def test_charts_drawn_at_once_come_out_the_same(team):
    card = team.ask("How many?")
    team.talk(card, "ana: prior $10 to $50", "ben: estimate 30 ± 3")
    audience = Audience(team.store, {team.channel.id}, None, "/forecast")
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: chart(audience, team.question(card)), range(3)))) == 1


def test_matplotlib_is_not_loaded_until_a_chart_is_wanted():
    check = "import sys, bot.worker.router; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_value_with_a_chance_of_its_own_is_drawn_with_that_chance(team, drawn):
    team.ask("Will we win by December 31 2040? 37%")
    _, words = drawn("How much will we make?", "ana: prior Q1 * $500k to $1M")
    assert "  63%" in words


@pytest.mark.parametrize(("outcome", "ends"), [("yes", (46_000, 154_000)), ("no", (-1.08, 1.08))])
def test_a_formula_with_no_uncertainty_left_is_one_spike_on_a_readable_axis(team, drawn, outcome, ends):
    team.talk(team.ask("Will it ship? 50%"), f"ana: resolve {outcome}")
    figure, words = drawn("How much will it make?", "ana: prior Q1 * $100k")
    assert figure.axes[0].get_xlim() == pytest.approx(ends)
    assert ">99.99%" in words and " to " not in words
