"""Reading and printing a formula."""

import pytest

from bot.language.statements.expressions import formula_in, printed
from bot.language.statements.printing import line_for
from core.refusal import Refusal
from core.statements.formulas import BETWEEN_NAMES
from tests.bot.language.speaking import context, one
from tests.support.formulas import read


def number(reference):
    return f"Q{reference.question}"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("20k to 40k users * 2% to 5% conversion * $30 to $50", ""),
        ("20-40k users × 2-5% x $30-$50 per user", "20k to 40k users * 2% to 5% * $30 to $50 per user"),
        ("500 to 2k sign-ups ÷ 12", "500 to 2k sign-ups / 12"),
        ("Q7 * $1M - ($50k to $200k)", ""),
        ("Q7*1M-300k", "Q7 * 1M - 300k"),
        ("Q7 * 100k - 300k", ""),
        ("(1 to 2)*(3 to 4)*(5 to 6 to 9)", "1 to 2 * 3 to 4 * 5 to 6 to 9"),
        ("(5 to 9 seats * $3) income - seats * $1", ""),
        ("$5 to $9/user * (1 - 20% to 30% churn)", "$5 to $9 /user * (1 - 20% to 30% churn)"),
        ("count of Q1, Q2 and Q3, related 30%", "count of Q1, Q2, Q3 related 30%"),
        ("latest of Q3, (2 to 4 weeks) + 3 days", "(latest of Q3, (2 to 4 weeks)) + 3 days"),
        ("-(1 to 2) / (+1 to 2)", "(-1 * 1 to 2) / +1 to 2"),
        ("$300k", ""),
    ],
)
def test_a_formula_is_printed_so_that_it_reads_back_the_same(typed, clean):
    found = read(typed)
    assert printed(found.formula, number, BETWEEN_NAMES.join(found.names)) == (clean or typed)
    assert read(clean or typed) == found


def test_names_are_not_in_the_statement_and_it_can_be_printed_without_them():
    formula, names = read("5 to 9 Initech seats * $3 - Initech seats")
    assert names == ("Initech seats",)
    assert "initech" not in formula.model_dump_json().lower()
    assert read(printed(formula, number)).formula == formula


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("20k - 40k users * 2% to 5%", "range or a subtraction"),
        ("100 to 200 + 10%", "percentage can only be added"),
        ("5 to 2 * 3", "backwards"),
        ("1 to 2 a * 3 to 4 a * a", "Two parts"),
        ("-(" * 25 + "1 to 2" + ")" * 25, "nested brackets"),
        ("count of Q1, Q1", "twice"),
        ("count of tag okr", "No yes/no question"),
        ("1 to 2 * 3 related 130%", "0% to 100%"),
        (" + ".join(["1 to 2"] * 61), "up to 60 terms"),
    ],
)
def test_mistakes_are_named(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read(typed)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("10 - 50", "number"),
        ("prior 10 - 20 - 50", "number"),
        ("2-6 weeks", "date"),
        ("prior 3/15 to 6/15", "date"),
    ],
)
def test_a_dash_or_a_slash_in_a_range_is_no_operator(line, kind):
    assert formula_in(one(line, kind, direct=True).meaning) is None


def test_a_line_with_names_and_a_remark_is_printed_as_it_was_typed():
    typed = "prior 5 to 9 seats * $3 to $4 each weight 2: from the plan"
    line = one(typed, "number")
    assert line.label == "seats · each · from the plan"
    assert line_for(line.meaning, line.label, context("number")).text == typed
