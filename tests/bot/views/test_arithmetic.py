"""A formula in `calc`."""

import pytest


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (
            "20k to 40k users * 2% to 5% conversion * $30 to $50",
            ["$34,600", "$18,500 and $65,000", "2% to 5% conversion matters most", "31%", "independent"],
        ),
        ("1 to 2 + 3 to 4 related 30%", ["30% related"]),
        ("12 * $1,234.50", ["$14,814"]),
        ("10 / (-1 to 1)", ["may be zero"]),
        ("1 to 2 * * 3", ["can't read the formula from"]),
        ("Q99 * 2", ["no Q99"]),
        ("1/1000, 3x", ["The chance goes from"]),
    ],
)
def test_calc(team, line, shown):
    reply = team.run(team.ana, f"calc {line}")
    assert all(each in reply for each in shown), reply
