"""Pictures: what is drawn, read back from the figure as it is saved."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text

from bot.views.audience import Audience
from bot.views.drawing.pictures import calibration, chart, slide
from core.refusal import Refusal

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture
def figures(monkeypatch):
    """Every figure that has been saved."""
    saved, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: saved.append(self) or save(self, *a, **k))
    return saved


def words_in(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def seen_by(team, person):
    return Audience(team.store, {team.channel.id}, person.id, "/forecast")


@pytest.fixture
def on_a_slide(team, figures, caplog):
    """Asks a question, says some lines and gives the words on ana's slide, which must keep their places."""

    def draw(ask, *lines):
        card = team.ask(ask)
        for line in lines:
            team.talk(card, line)
        audience = seen_by(team, team.ana)
        file = slide(audience, audience.question(team.question(card).id))
        assert imread(io.BytesIO(file.content)).shape[:2] == (1080, 1920)
        figure = figures[-1]
        for text in figure.texts + figure.legends:
            box = text.get_window_extent()
            assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
            assert not any(box.overlaps(axes.bbox) for axes in figure.axes), text
        assert not [record for record in caplog.records if record.name.startswith("matplotlib")]
        return " ".join(words_in(figure))

    return draw


@pytest.fixture
def drawn(team, figures):
    """Asks a question, says some lines and asks for the chart. Gives its figure and all of its words."""

    def draw(ask, *lines):
        card = team.ask(ask)
        team.talk(card, *lines, "ana: chart")
        file = team.slack.files[-1]
        assert file.content.startswith(b"\x89PNG") and file.message is team.slack.thread(card)[-1]
        return figures[-1], "\n".join([*words_in(figures[-1]), file.name, file.title])

    return draw


def test_history_shows_the_evidence_but_nobodys_words(drawn):
    lines = "ana: prior 20% Zebra", "ben: evidence 3x Zebra signed", "cy: 60% because Zebra", "dee: +9 bits"
    _, words = drawn("Will Zebra ship?", *lines, "dee: undo")
    assert "e2: ▲ 3× likelier if yes\n20% → 43%" in words and "Team 60%" in words
    assert all(label in words for label in ("Q1", "Chance of yes", "Date", "Team: ", "As of Jan 8, 2031"))
    assert not any(word in words for word in ("Zebra", "ana", "ben", "cy", "e3"))


def test_entries_made_in_one_sitting_are_spread_out(drawn):
    figure, words = drawn("Will it ship?", "ana: prior 20%", "ben: evidence 3x", "cy: evidence 2x")
    steps = next(line for line in figure.axes[0].lines if line.get_drawstyle() == "steps-post")
    assert list(steps.get_xdata()) == [0, 1, 2, 3] and "one step for each change" in words
    assert list(steps.get_ydata()) == pytest.approx([0.2, 3 / 7, 0.6, 0.6])


@pytest.mark.parametrize(
    ("ask", "prior", "forecast"), [("Will it ship?", "20%", "77%"), ("How many?", "10 to 50", "77 to 99")]
)
def test_hidden_forecasts_are_not_drawn_even_for_their_author(drawn, ask, prior, forecast):
    _, words = drawn(f"{ask} hidden", f"ana: prior {prior}", f"ana: {forecast}")
    assert "Reasons" in words and "Team" not in words and "77" not in words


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


KINDS = {
    "yesno": ("Will Zebra ship?", "prior 20%", "evidence 3x Okapi signed", "Chance of yes"),
    "choice": ("Who gets Zebra? options: Acme, Globex", "prior even", "3x for Acme - Okapi signed", "Globex"),
    "number": ("How much will Zebra make?", "prior $10 to $50", "estimate $30 ± 3 - Okapi signed", "($)"),
    "date": ("When will Zebra ship?", "prior 30 to 90 days", "evidence 2x later Okapi signed", "The date"),
    "decision": (
        *("Should we build or buy Zebra? options: Build, Buy", "Build = 1 to 5"),
        *("Buy = 2 to 3 - Okapi signed", "Expected value"),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_slide_has_the_title_and_the_reasons(drawn, on_a_slide, kind):
    ask, start, reason, label = KINDS[kind]
    words = on_a_slide(ask, f"ana: {start}", f"ben: {reason}")
    assert all(each in words for each in (ask.partition("?")[0], "Okapi signed", label, "Q1", "Jan 8, 2031"))
    _, words = drawn(ask, f"ana: {start}", f"ben: {reason}")
    assert label in words and "Q2" in words and "Zebra" not in words and "Okapi" not in words


@pytest.mark.parametrize(
    ("ask", "prior", "forecast"), [("Will it ship?", "20%", "77%"), ("How many?", "10 to 50", "77 to 99")]
)
def test_a_slide_leaves_out_even_its_askers_hidden_forecast(on_a_slide, ask, prior, forecast):
    words = on_a_slide(f"{ask} hidden", f"ana: prior {prior}", f"ana: {forecast} because Okapi")
    assert "1 hidden forecast" in words and not any(each in words for each in ("Team", "77", "Okapi"))


def test_a_slide_leaves_out_what_was_taken_back(on_a_slide):
    words = on_a_slide("Will it ship?", "ana: prior 20%", "ben: evidence 3x Okapi signed", "ben: undo")
    assert "Okapi" not in words


def test_words_on_a_slide_stay_text_and_lose_only_what_the_font_lacks(on_a_slide):
    title = r"Will $\frac{a$ :rocket: 🦓 open in 東京?"
    words = on_a_slide(title, "ana: prior 20%", "ben: evidence 3x @cy pays $5 or $9")
    assert r"Will $\frac{a$ open in …?" in words and "@cy pays $5 or $9" in words


def test_words_that_the_font_cannot_write_give_way_to_the_bots_own(on_a_slide):
    words = on_a_slide(
        "v2は三月までに出荷されますか? 50%", "ana: prior 20%", "ben: evidence 3x 契約に署名した"
    )
    assert "Q1 · How the forecast has moved" in words and "3× likelier" in words and "…" not in words


@pytest.mark.parametrize(
    ("ask", "start", "reason"),
    [
        ("Will {}ship?", "prior 20%", "evidence {n}x"),
        ("Who wins {}? options: " + ", ".join(c + "W" * 39 for c in "ABCDEFGH"), "prior even", "{n}x for A"),
        ("How many {}are there?", "prior 10 to 50", "estimate {n}00,000 ± 1,000"),
    ],
)
def test_long_words_wrap_or_are_cut(on_a_slide, ask, start, reason):
    reason = reason.replace("for A", "for A" + "W" * 39)
    lines = [f"ben: {reason.format(n=n)} - Okapi {n} {f'W{n}W' * 40}" for n in range(2, 9)]
    words = on_a_slide(ask.format("WIDE WORDS " * 22), f"ana: {start}", *lines)
    assert "WIDE WORDS" in words and "Okapi" in words and "…" in words


def test_a_decisions_slide_gives_the_reason_for_the_choice_and_what_it_rested_on(team, on_a_slide):
    team.ask("Will Zebra ship? 60%")
    lines = "ana: Build = Q1 * $900k", "ben: Buy = $300k", "ana: choose Buy because Okapi is ready"
    words = on_a_slide("Should we build or buy? options: Build, Buy", *lines)
    assert all(each in words for each in ("Chosen: Buy", "Okapi is ready", "Will Zebra ship?", "$540,000"))


def test_calibration_has_the_diagonal_and_each_groups_interval_and_count(team, figures):
    with pytest.raises(Refusal, match="nothing to draw yet"):
        calibration(seen_by(team, team.ana))
    record = [("Will it ship?", "90%", outcome) for outcome in ["yes"] * 7 + ["no"] * 3]
    for ask, forecast, outcome in [*record, ("How many?", "10 to 20", "15"), ("How many?", "10 to 20", "50")]:
        card = team.ask(ask)
        team.talk(card, f"ana: {forecast}")
        team.wait(1)
        team.talk(card, f"ana: resolve {outcome}")
    calibration(seen_by(team, team.ana))
    diagonal, interval, dot, _, ranges = (line.get_xydata().ravel() for line in figures[-1].axes[0].lines)
    assert list(diagonal) == [0, 0, 1, 1] and interval == pytest.approx([0.9, 0.44, 0.9, 0.87], abs=0.005)
    assert (dot, ranges) == (pytest.approx([0.9, 0.7]), pytest.approx([0.9, 0.5]))
    assert {"10", "2", "How often it happened", "Calibration of ana’s forecasts"} <= {*words_in(figures[-1])}


def test_dates_of_another_year_do_not_run_together(team, figures):
    card = team.ask("Will it ship?")
    team.talk(card, "ana: prior 20%", *(f"ben: evidence {n}x" for n in range(2, 7)), "ana: resolve yes")
    team.wait(400)
    slide(seen_by(team, team.ana), team.question(card))
    labels = figures[-1].axes[0].get_xticklabels()
    assert len(labels) == 6 and all("2031" in label.get_text() for label in labels)
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(labels))


def test_a_slide_and_a_calibration_chart_go_only_to_whoever_asked(team):
    card = team.ask()
    team.talk(card, "ana: base rate 3/10 past launches", "ben: 70%", "ben: chart for a slide")
    team.wait(days=1)
    team.talk(card, "ana: resolve yes")
    team.run(team.ben, "me chart")
    assert [file.content[1:4] for file in team.slack.files] == [b"PNG", b"PNG"]
    assert all(file.message in team.ben.dms for file in team.slack.files)
