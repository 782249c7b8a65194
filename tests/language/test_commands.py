import pytest

from bot import requests
from bot.language.commands.slash import read_command
from bot.language.reading import Unsure
from core.refusal import Refusal
from tests.language.speaking import MOMENT


@pytest.mark.parametrize(
    "title",
    [
        "List price above $40 by June?",
        "Q3 revenue above 2M?",
        "Q3 2041 revenue above 2M?",
        "Q3 close rate above 20%?",
        "Q4 launch is on time by Dec",
        "Search traffic doubles by June?",
        "Target 3 new markets by June?",
        "Score above 90 by June?",
        "Help desk tickets fall by June?",
        "Prior CEO returns by June?",
        "Me or Ben to win?",
        "Find a buyer by June",
    ],
)
def test_a_title_may_open_like_a_command(title):
    assert read_command(title, MOMENT) == requests.AskQuestions(text=title)


@pytest.mark.parametrize(
    "line",
    [
        "70%?",
        "why?",
        "title Will it ship?",
        "I'd say 70%, ok?",
        "what if evidence 3x?",
        "evidence 3x is it real?",
        "Mar 1 to Jun 1?",
        "resolves if it is live by June",
        "Acme 60%",
        "70% &lt;3\nevidence 3x",
    ],
)
@pytest.mark.parametrize(("reference", "number"), [("Q3 ", 3), ("q12: ", 12), ("*Q12*\n", 12)])
def test_a_reference_passes_on_the_rest_as_it_was_sent(reference, number, line):
    assert read_command(reference + line, MOMENT) == requests.OnQuestion(question=number, text=line)


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        (" ", requests.OpenForm()),
        ("LIST mine #q3-launch 2", requests.ListQuestions(which="mine", tag="q3-launch", page=2)),
        ("digest monthly 15 9:30pm", requests.ScheduleDigest(every="monthly", day=15, hour=21, minute=30)),
        ("digest every friday at noon", requests.ScheduleDigest(every="weekly", day=5, hour=12)),
        ("settings reactions on", requests.ChangeSetting(name="receipts", on=False)),
        ("scores 1970", requests.Scores(period="1970", since=0, until=365 * 86400)),
        ("target off", requests.SetTarget(forecasts=0)),
    ],
)
def test_other_spellings_of_commands(text, request_):
    assert read_command(text, MOMENT) == request_


@pytest.mark.parametrize(
    "line", ["70%", "evidence 3x", "prior 150%", "I'd say 70%", "resolve yes", "10 to 50"]
)
def test_a_line_without_its_question_does_not_become_one(line):
    with pytest.raises(Refusal) as caught:
        read_command(line, MOMENT)
    assert caught.value.example == f"Q12 {line}"


@pytest.mark.parametrize(
    "text", ["compare Q3", "digest daily 25:00", "export pdf", "priors save x nope", "target"]
)
def test_a_faulty_command_gets_an_example_that_works(text):
    with pytest.raises(Refusal) as caught:
        read_command(text, MOMENT)
    assert not isinstance(read_command(caught.value.example, MOMENT), requests.AskQuestions)


def test_a_slip_is_offered_back():
    with pytest.raises(Unsure) as caught:
        read_command("lsit", MOMENT)
    assert [choice.text for choice in caught.value.offer.suggestions] == ["list"]


@pytest.mark.parametrize(("digits", "number"), [("9" * 23, 10**18 - 1), ("0000000012", 12)])
def test_a_reference_of_any_length_is_no_title(digits, number):
    assert read_command(f"Q{digits} why", MOMENT) == requests.OnQuestion(question=number, text="why")
