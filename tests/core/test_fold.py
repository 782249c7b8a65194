"""Properties of the fold and of the store, on random trails of every kind."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.store import Store
from core import secrecy
from core import statements as s
from core.entry import Entry, Interval
from core.question import Question
from core.refusal import Refusal

people = st.sampled_from(["ana", "ben", "cy"])
chances = st.floats(0.01, 0.99)
ratios = st.floats(0.01, 100)
counts = st.integers(0, 40).flatmap(
    lambda k: st.builds(s.Counts, successes=st.just(k), trials=st.integers(k + 1, 99))
)
shares = st.tuples(ratios, ratios, ratios).map(lambda w: s.Shares(shares=tuple(x / sum(w) for x in w)))
ranges = st.builds(lambda low, log: s.Range(low=low, high=3 * low, log=log), st.floats(1, 50), st.booleans())

KINDS = {
    "yesno": (
        st.builds(s.Chance, p=chances),
        st.builds(
            s.Start,
            role=st.sampled_from(["base rate", "path", "risk", "step"]),
            source=st.builds(s.Chance, p=chances) | counts,
            weight=st.sampled_from([0.5, 1, 2]),
        )
        | st.builds(
            s.Evidence,
            strength=st.builds(s.Ratio, ratio=ratios, impression=st.booleans())
            | st.builds(s.Likelihoods, if_yes=chances, if_no=chances, absent=st.booleans()),
            doubt=st.sampled_from([0, 0.1]),
            links=st.lists(st.sampled_from("abc"), max_size=2).map(tuple),
            independent=st.booleans(),
        ),
    ),
    "choice": (
        shares,
        st.builds(s.ChoiceStart, role=st.just("base rate"), source=shares)
        | st.builds(s.ChoiceEvidence, likelihoods=st.tuples(ratios, ratios, ratios))
        | st.just(s.RuleOutOptions(options=(1,))),
    ),
    "number": (
        ranges,
        st.builds(s.NumberStart, role=st.just("base rate"), source=ranges)
        | st.builds(s.NumberEvidence, ratio=st.floats(0.1, 10))
        | st.builds(s.Estimate, value=st.floats(1, 100), spread=st.floats(0.5, 20))
        | st.builds(s.RuleOutSide, side=st.just("below"), bound=st.floats(1, 20)),
    ),
}


def asked(kind):
    ask = s.Ask(kind=kind, options=("A", "B", "C") * (kind == "choice"))
    return Question(1, "C1", [Entry(0, "ana", 0.0, 0.0, "ask", ask, label="A title")])


def told(question, said):
    """The question after each (author, statement) has been said in a message of its own."""
    for author, statement in said:
        at = question.latest.position + 1
        number = question.last_number + 1 if isinstance(statement, s.TrailLine) else None
        entry = Entry(at, author, float(at), float(at), str(at), statement, number, "typed", "label")
        question = question.extended([entry])
    return question


@st.composite
def conversations(draw, forecasts=True):
    kind = draw(st.sampled_from(sorted(KINDS)))
    beliefs, statements = KINDS[kind]
    if forecasts:
        statements |= st.builds(s.Forecast, belief=beliefs) | st.just(s.Withdraw())
    if forecasts and kind == "yesno":
        statements |= st.builds(s.Start, role=st.just("prior"), source=beliefs)
        statements |= st.builds(s.Search, share=chances)
        statements |= st.builds(s.Rating, target=st.integers(1, 4), strength=st.builds(s.Ratio, ratio=ratios))
    return kind, draw(st.lists(st.tuples(people, statements), min_size=1, max_size=7))


def numbers(value):
    return (value.q05, value.median, value.q95, value.mean) if isinstance(value, Interval) else value or -1


@given(conversations(forecasts=False), st.randoms())
def test_the_order_of_evidence_never_matters(conversation, dice):
    kind, said = conversation
    shuffled = dice.sample(said, len(said))
    one, other = (numbers(told(asked(kind), order).latest.trail) for order in (said, shuffled))
    assert one == pytest.approx(other, rel=1e-7, abs=1e-9)


@given(conversations())
def test_retracting_the_newest_entry_restores_the_numbers(conversation):
    kind, said = conversation
    before = told(asked(kind), said[:-1])
    after = told(before, [said[-1], ("ana", s.Retract(position=len(said)))])
    assert (after.latest.team, after.latest.trail) == (before.latest.team, before.latest.trail)


@given(conversations())
def test_replaying_the_stored_trail_gives_the_stored_numbers(conversation):
    kind, said = conversation
    question = told(asked(kind), said)
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "oddsmith.db"))
        with store.write(durable=False):
            store.questions.create("C1", 0)
            store.questions.append(question, len(question.entries))
        store.db.close()
        reopened = Store(Path(folder, "oddsmith.db"))
        stored = reopened.questions.get(1)
        reopened.db.close()
    assert stored.entries == question.entries
    for entry in stored.entries:
        then = stored.before(entry.position + 1)
        assert (then.team_value(), then.trail_value()) == (entry.team, entry.trail)


@given(conversations())
def test_hidden_forecasts_leave_no_trace_for_others(conversation):
    kind, said = conversation
    plain = asked(kind).entries[0]
    hidden = Entry(0, "ana", 0.0, 0.0, "ask", plain.statement.model_copy(update={"hidden": True}))
    question = told(Question(1, "C1", [hidden]), said)
    seen = question.seen_by("ben", 99)
    assert all(entry.team is None for entry in seen.entries)
    assert {e.author for e in seen.entries if isinstance(e.statement, s.Forecast | s.Withdraw)} <= {"ben"}
    assert seen.answer_count == len(question.forecasts)
    assert seen.latest.trail == question.latest.trail


@given(conversations(), st.sampled_from([None, "ben"]))
def test_taking_the_names_off_leaves_the_trail_as_it_was(conversation, viewer):
    kind, said = conversation
    question = told(asked(kind), said)
    entries = secrecy.anonymised(question.entries, viewer)
    assert {entry.author for entry in entries[1:]} & {"ana", "ben", "cy"} <= {viewer}
    assert numbers(Question(1, "C1", entries).trail_value()) == pytest.approx(numbers(question.latest.trail))


@given(st.floats(1e-100, 1, exclude_max=True), st.lists(st.floats(1e-100, 1e100), max_size=20))
def test_evidence_alone_never_reaches_certainty(prior, strengths):
    said = [s.Start(role="prior", source=s.Chance(p=prior))]
    said += [s.Evidence(strength=s.Ratio(ratio=ratio)) for ratio in strengths]
    assert 0 < told(asked("yesno"), [("ana", statement) for statement in said]).latest.trail < 1


@given(st.lists(st.floats(1.01, 20), min_size=2, max_size=6), st.sampled_from([0, 0.3, 1]))
def test_overlapping_evidence_is_discounted_from_the_strongest_down(strengths, overlap):
    said = [s.Start(role="prior", source=s.Chance(p=0.5)), s.Evidence(strength=s.Ratio(ratio=strengths[0]))]
    said += [s.Evidence(strength=s.Ratio(ratio=r), overlaps=(2,), overlap=overlap) for r in strengths[1:]]
    p = told(asked("yesno"), [("ana", statement) for statement in said]).latest.trail
    odds = 1
    for rank, ratio in enumerate(sorted(strengths, reverse=True)):
        odds *= ratio ** ((1 - overlap) ** rank)
    assert p == pytest.approx(odds / (1 + odds))


def test_a_refused_line_leaves_the_question_as_it_was():
    question = told(asked("yesno"), [("ana", s.Start(role="path", source=s.Chance(p=0.6), exclusive=True))])
    with pytest.raises(Refusal):
        told(question, [("ben", s.Start(role="path", source=s.Chance(p=0.6)))])
    assert (len(question.entries), question.trail_value()) == (2, 0.6)


def test_forecasts_of_one_hidden_round_weigh_the_same_however_long_it_lasts():
    def on(question, day, author, statement):
        at = day * 86400.0
        return question.extended([Entry(len(question.entries), author, at, at, str(at), statement)])

    def forecast(p):
        return s.Forecast(belief=s.Chance(p=p))

    for until, ending in (None, s.Reveal()), (40 * 86400, s.Tags(tags=())):
        question = Question(
            1, "C1", [Entry(0, "ana", 0.0, 0.0, "ask", s.Ask(hidden=True, hidden_until=until))]
        )
        question = on(on(question, 1, "ana", forecast(0.2)), 30, "ben", forecast(0.8))
        assert question.latest.team == pytest.approx(0.5)
        question = on(question, 40, "ana", ending)
        assert question.team_value() == pytest.approx(0.5)
        assert on(question, 50, "cy", forecast(0.5)).latest.team == pytest.approx(0.5)
        assert on(question, 50, "ana", forecast(0.2)).latest.team < 0.49
