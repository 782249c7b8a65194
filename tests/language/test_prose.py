import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.sentences.prose import Found, forecast_in
from bot.language.tokens.text import plain

WORKPLACE = Path(__file__).parents[1] / "data" / "workplace.jsonl"


def heard(line, direct=False):
    found = forecast_in(line, direct)
    return found and (found.p, "recorded" if found.sure else "offered")


@pytest.mark.parametrize(
    "line",
    [
        "I'd say 70%",
        "id say seventy percent",
        "Hmm, ok, I'm at ~70% now",
        "I'd say 0.7",
        "I'd put it at 60-80%",
        "updating from 60% to 70% after the demo",
        "Revenue is up 20%, so I'm at 70%",
        "Signups rose 12%, which moves me to 70%",
        "Ben is at 90% but I'd say 70%",
        "I was at 50% but now I'd say 70%",
        "Given the delays, I'd say 70%",
        "If I had to guess, I'd say 70%",
        "Demo went well. My forecast is 70%.",
        "My guess: 70%",
        "I'm at 70%, up from 62.5%",
        "Put me down for 70%",
        "I think there's a 70% chance it happens",
        "I'd say 70%, what do you all think?",
        "I'd say 70% because the rollout is going well",
    ],
)
def test_ones_own_present_probability_is_recorded(line):
    assert heard(line) == (0.7, "recorded")


@pytest.mark.parametrize(
    "line",
    [
        "maybe 70ish?",
        "I'd say 70",
        "I'd say at least 70%",
        "70% chance we slip",
        "30% chance it doesn't happen",
        "I'd say 30% no",
        "I'm 70% sure we'll ship",
        "I'd say 70% if they sign",
        "Suppose they sign. I'd say 70%.",
        "Fix the login bug and I'm at 70%",
        "I'll update to 70% after the demo",
        "I'd say 70%, by June",
        "I'd say 70% (that we miss)",
        "I'd say 50%. Actually no, 70%.",
        "Lots of the tests are flaky, I'd say 70%",
        "How full is the disk? I'd say 70%",
        "I've read six chapters, so I'm at 70%",
        "I'm at 70%, just need to write the summary",
        "Lowering to 70%",
        "Updating to 0.7",
        "Last week, I'd say 70%",
        "I'd say 70% lol, just kidding",
        "70% seems about right",
    ],
)
def test_what_might_mean_something_else_is_only_offered(line):
    assert heard(line) == (0.7, "offered")


@pytest.mark.parametrize(
    "line",
    [
        "20% of users churned",
        "I'm 80% done",
        "I think churn will land around 4%",
        "Coverage: 82%",
        "ben said 70%",
        "Ben: I'd say 70%",
        'Dee wrote "I\'d say 70%"',
        "Cy thinks it's 40%",
        "Polymarket has it at 12%",
        "I was at 80% before the reorg",
        "I wouldn't say 90%",
        "I don't think I'd say 70%",
        "When I say 70%, I mean it loosely",
        "Why 70%?",
        "Should I say 70%?",
        "I agree 100%",
        "I'm 100% with you on this",
        "I'm 99% sure Ana already sent it",
        "I'm up 10%",
        "I'd say 70% is too high",
        "I'd say 3:30",
        "I'd say 30 minutes",
        "I have a 1:1 at 3",
        "I'd say 70%. " * 1000,
    ],
)
def test_talk_is_left_alone(line):
    assert heard(line) is None


def test_the_label_is_the_reason_or_else_the_line():
    assert forecast_in("I'd say 70% because QA is behind", False) == Found(0.7, True, "QA is behind")
    assert forecast_in("QA is behind, so I'm at 70%", False).label == "QA is behind, so I'm at 70%"


@pytest.mark.parametrize(
    ("line", "response"),
    [
        ("maybe 70ish?", "recorded"),
        ("I'd say 70", "recorded"),
        ("lowering to 70%", "recorded"),
        ("70% chance we slip", "offered"),
        ("I'd say 70% if they sign", "offered"),
        ("ben said 70%", "offered"),
    ],
)
def test_said_to_the_bot_nothing_is_talk(line, response):
    assert heard(line, direct=True) == (0.7, response)


@pytest.mark.parametrize("messages", [WORKPLACE, WORKPLACE.with_name("terse.jsonl")])
def test_messages_give_no_wrong_entry_and_few_are_missed(messages):
    rows = map(json.loads, messages.read_text(encoding="utf-8").splitlines())
    results = [(row["label"], forecast_in(plain(row["text"]), False)) for row in rows]
    assert [found for label, found in results if found and found.sure and found.p != label] == []
    caught = [bool(found) and found.p == label for label, found in results if label is not None]
    assert sum(caught) >= 0.9 * len(caught)


PIECES = "I'd say at so , . ? : - to in / 0 1 70 100 0.7 70% 150% one twenty ish chance not İ ² \" ("


@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.sampled_from([" ", ""]), st.booleans())
def test_any_jumble_gives_a_probability_or_nothing(pieces, gap, direct):
    found = forecast_in(gap.join(pieces), direct)
    assert found is None or 0 <= found.p <= 1
