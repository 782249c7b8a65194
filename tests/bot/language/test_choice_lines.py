import pytest

from bot.language.examples import topics, with_options
from bot.language.statements.dialects import DIALECTS
from core.statements import Ask
from tests.bot.language.speaking import offered, one, refused, say


@pytest.mark.parametrize(
    ("line", "likelihoods", "label"),
    [
        ("evidence 3x for Acme, other vendors dropped out", (3, 1, 1), "other vendors dropped out"),
        ("evidence 3x for Acme and other news", (3, 1, 1), "and other news"),
        ("evidence 4x against Acme, Globex cut its price", (0.25, 1, 1), "Globex cut its price"),
        ("evidence 3x for Acme, Globex (the incumbent) is late", (3, 1, 1), "Globex (the incumbent) is late"),
        ("evidence 3x for Acme; Globex, meanwhile, is late", (3, 1, 1), "Globex, meanwhile, is late"),
        ("evidence 3x for Acme, Globex $40 dearer", (3, 1, 1), "Globex $40 dearer"),
        ("evidence 3x for Acme, Globex-owned firm left", (3, 1, 1), "Globex-owned firm left"),
        ("evidence 3x for Acme, Globex, other vendors left", (3, 3, 1), "other vendors left"),
        ("evidence 3x for Acme, Globex (both cheap)", (3, 3, 1), "(both cheap)"),
        ("evidence 3x for Acme and Globex because of price", (3, 3, 1), "because of price"),
        ("evidence 3x for Acme, Globex replaces e2", (3, 3, 1), ""),
        ("evidence Acme 80% / the rest 20%: asked", (0.8, 0.2, 0.2), "asked"),
        ("3x for globex they cut price", (1, 3, 1), "they cut price"),
    ],
)
def test_a_further_option_is_a_target_only_if_its_clause_ends_there(line, likelihoods, label):
    found = one(line, "choice")
    assert (found.meaning.likelihoods, found.label) == (likelihoods, label)


@pytest.mark.parametrize("direct", [False, True])
def test_an_option_in_the_label_is_not_ruled_out(direct):
    assert one("rule out Acme, Globex is cheaper", "choice", direct=direct).meaning.options == (0,)


def test_an_option_after_and_could_be_either():
    choices = offered("evidence 3x for Acme and Globex both cut prices", "choice")
    assert [one(text, "choice", direct=True).meaning.likelihoods for text in choices] == [
        (3, 3, 1),
        (3, 1, 1),
    ]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("Acme 50% (cheaper), Globex 30% (better)", "(cheaper) (better)"),
        ("Acme 50%. Globex 30%.", ""),
        ("Acme 50% / Globex 30% / Other 20%", ""),
        ("Acme 50% · Globex 30% · Other 20%", ""),
        ("50% Acme / 30% Globex", ""),
        ("Acme 50% vs Globex 30%, everyone else 20%", ""),
        ("Acme 50%, Globex is 30%", ""),
        ("Acme 50% since they are cheap but Globex 30%", "since they are cheap"),
        ("Acme 40-60%, Globex 3 in 10", ""),
    ],
)
def test_a_forecast_keeps_every_share(line, label):
    found = one(line, "choice")
    assert (found.meaning.belief.shares, found.label) == (pytest.approx((0.5, 0.3, 0.2)), label)


def test_a_share_inside_a_remark_is_asked_about():
    choices = offered("Acme 50% because the Globex 30% discount ended", "choice")
    shares = [one(text, "choice", direct=True).meaning.belief.shares for text in choices]
    assert shares == [(0.5, 0.3, 0.2), (0.5, 0.25, 0.25)]


@pytest.mark.parametrize(
    ("line", "interpreted"),
    [
        ("Acme 50%, Globex 30%", False),
        ("Acme 50% · Globex 30% · Other 20%", False),
        ("Acme 50%", True),
        ("Acme 50%, rest 50%", True),
        ("Acme 50%, glob 30%", True),
        ("Acme 60-70%, Globex 10%", True),
        ("Acme 1 in 3", True),
        ("Acme 33%, Globex 33%, Other 33%", True),
        ("Acme 50% (cheaper), Globex 30%", True),
        ("Acme 60%. See slide 4.", True),
    ],
)
def test_whatever_was_inferred_is_shown_back(line, interpreted):
    assert one(line, "choice").interpreted == interpreted


@pytest.mark.parametrize(
    "line",
    [
        "Rule out Acme? seems early",
        "rule out Acme or Globex? no way",
        "Acme 60%? no way",
        "evidence 3x for Acme? I doubt it",
        "Acme 20% off, Globex 10% off",
        "Acme 1 in 3 deals",
        "Acme 2-3 days",
        "Acme 3x faster",
        "3x for Acme is too much",
        "2-3 days",
        "555-1234",
    ],
)
def test_talk_about_the_options_is_left_alone(line):
    assert say(line, "choice") == []


@pytest.mark.parametrize(
    ("line", "choice"),
    [
        ("acme 50 globex 30", "Acme 50%, Globex 30%, Other 20%"),
        ("Acme 3x", "evidence 3x for Acme"),
    ],
)
def test_what_might_be_a_statement_is_offered(line, choice):
    assert offered(line, "choice") == [choice]


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("base rate Acme 5/7, Globex 2/7", (5, 2, 0)),
        ("base rate Acme 5 of 9, Globex 1 of 9", (5, 1, 3)),
        ("base rate Acme 5. Globex 2. Other 1", (5, 2, 1)),
    ],
)
def test_counts_may_share_a_total(line, counts):
    assert one(line, "choice").meaning.source.counts == counts


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("base rate Acme 5/7, Globex 4/7", "add up to 9, not 7"),
        ("evidence 3x for Acme, 2x for Globex", "second option"),
        ("evidence 3x for Acme, Globex 2x", "second option"),
        ("searched Acme 80%, Globex 50%", "second option"),
        ("Acme 50% / Initech 30%", "`Initech` is not one"),
        ("Acme 50% (cheap), Initech 30% (new)", "`Initech` is not one"),
        ("Acme 70%. Globex 50%.", "more than 100%"),
    ],
)
def test_a_mistake_is_named(line, cause):
    assert cause in refused(line, "choice").cause


@pytest.mark.parametrize(
    "options",
    [
        ("Red", "Blue"),
        ("Yes", "No"),
        ("Globex", "Acme"),
        ("1", "2", "3 or more"),
        ("under 50%", "over 50%"),
        ("Acme, Inc.", "Globex (EU)", "The rest"),
        ("We sign with the first vendor " + "x" * 40, "We go on talking for another " + "y " * 20 + "z"),
        *(tuple(f"Plan {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[:count]) for count in (2, 3, 4, 20)),
    ],
)
def test_every_hint_and_example_can_be_typed(options):
    hints = (DIALECTS["choice"].hints.placeholder, *DIALECTS["choice"].hints.replies)
    examples = [each.line for topic in topics() for each in topic.examples if each.kind == "choice"]
    for example in (*hints, *examples):
        line = with_options(example, Ask(kind="choice", options=options))
        assert type(one(line, "choice", options=options).meaning) is type(one(example, "choice").meaning)
        assert len(line) <= 100 or example not in hints
