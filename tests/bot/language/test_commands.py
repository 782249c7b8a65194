import pytest

from bot import requests
from bot.language.commands.slash import read_command
from bot.language.reading import Unsure
from core.refusal import Refusal
from tests.bot.language.speaking import MOMENT


@pytest.mark.parametrize(
    "title",
    [
        "List price above $40 by June?",
        "Q3 revenue above 2M?",
        "Q3 2041 revenue above 2M?",
        "Q3 close rate above 20%?",
        "Q4 launch is on time by Dec?",
        "#1234 is merged by Friday",
        "Rain?",
        "Snow?",
        "Test suite green by Friday",
        "Report published by Friday",
        "Sales forecast met?",
        "Is the waiting list full?",
        "Search traffic doubles by June?",
        "Target 3 new markets by June?",
        "Score above 90 by June?",
        "Help desk tickets fall by June?",
        "Prior CEO returns by June?",
        "Me or Ben to win?",
        "Find a buyer by June",
        "Q1 revenue?",
        "Q1 2040 revenue?",
        "Q2 churn (%)?",
        "Q3 predictions:\n- Will A?\n- Will B?",
        "v2 ships by March 31",
        "Churn stays under 5%",
        "will it rain",
        "Share price above $40?",
        "How many support questions in March?",
        "My PR is merged by Friday",
        "Export to Excel ships by Friday",
        "Close the Acme deal by Friday",
        "Move card payments to Stripe by June?",
        "Does the probe pass calibration?",
        "Will the next check-in be late?",
        "Q1 and Q2 revenue above 2M?",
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
    "text", ["compare Q3", "digest daily 25:00", "scores whenever", "priors save x nope", "target 1.5"]
)
def test_a_faulty_command_gets_an_example_that_works(text):
    with pytest.raises(Refusal) as caught:
        read_command(text, MOMENT)
    assert not isinstance(read_command(caught.value.example, MOMENT), requests.AskQuestions)


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("tutorial", "help"),
        ("tutorial?", "help"),
        ("how does this work", "help"),
        ("is this working?", "help"),
        ("this is a test", "help"),
        ("How do I resolve a question?", "help resolve"),
        ("share scores", "scores"),
        ("create a poll for Friday", "help"),
        ("huh?", "help"),
        ("stats?", "scores"),
        ("questions due by Friday", "list"),
        ("stats", "scores"),
        ("what are my scores?", "scores"),
        ("scroes last week", "scores last week"),
        ("nudge @eve", "help nudges"),
        ("remind everyone to forecast by Friday", "help nudges"),
        ("how many questions are open?", "list"),
        ("lsit", "list"),
        ("list mine please", "list mine"),
        ("export pdf", "export"),
        ("find vendor", "search vendor"),
        ("resolve Q12 yes", "Q12 resolve yes"),
        ("show Q12", "Q12"),
        ("70% on Q3", "Q3 70%"),
        ("Q5/Q6 30%", "help"),
        ("extend deadline to March 31", "help resolve"),
        ("move the deadline to Friday", "help resolve"),
        ("export to excel by Friday", "export"),
        ("how am I doing?", "me"),
        ("how accurate am I?", "me"),
        ("when is the next check-in?", "settings"),
        ("what did I predict?", "list mine"),
    ],
)
def test_what_is_no_question_gets_the_nearest_command_and_a_way_to_ask_it(text, nearest):
    with pytest.raises(Unsure) as caught:
        read_command(text, MOMENT)
    command, anyway = (choice.text for choice in caught.value.offer.suggestions)
    assert command == nearest
    assert not isinstance(read_command(command, MOMENT), requests.AskQuestions)
    assert read_command(anyway, MOMENT) == requests.AskQuestions(text=f"ask: {text}")


@pytest.mark.parametrize(
    "text",
    [
        "Q1 70%\nQ12 80%",
        "Q1 70%; Q12 80%;",
        "Q1 70%, Q12 80%",
        "#1 70%, #12 80%",
        "Q1=70% Q12=80%",
        "Q1 = 70%, Q12 = 80%",
        "Q1: 70% / Q12: 80%",
        "Q1 70% | Q12 80%",
        "Q1 70% &amp; Q12 80%",
        "Q1 -&gt; 70% Q12 -&gt; 80%",
        "• Q1: 70%\n\n• q12 - 80%",
        "My forecasts:\nQ1 70%\nQ12 80%",
    ],
)
def test_each_reference_takes_its_own_part(text):
    parts = read_command(text, MOMENT).parts
    assert [(part.question, part.text) for part in parts] == [(1, "70%"), (12, "80%")]


@pytest.mark.parametrize(
    "rest", ["Q1 70%; Q2 30%", "70% R&amp;Q2", "resolves if it sells\nQ3 revenue is above 2M by June"]
)
def test_a_quarter_within_a_part_is_no_reference(rest):
    assert read_command(f"Q12 {rest}", MOMENT) == requests.OnQuestion(question=12, text=rest)


@pytest.mark.parametrize(("digits", "number"), [("9" * 23, 10**18 - 1), ("0000000012", 12)])
def test_a_reference_of_any_length_is_no_title(digits, number):
    assert read_command(f"Q{digits} why", MOMENT) == requests.OnQuestion(question=number, text="why")


def test_forecasts_on_several_questions_are_recorded_together_or_not_at_all(team):
    cards = [team.ask("Will A ship?"), team.ask("Will B ship?")]
    assert "100%" in team.run(team.ben, "Q1 70%\nQ2 150%")
    assert [len(team.question(card).forecasts) for card in cards] == [0, 0]
    team.run(team.ben, "Q1 70%\nQ2 80%")
    assert [team.question(card).entries[-1].statement.belief.p for card in cards] == [0.7, 0.8]


def test_what_is_no_question_is_posted_only_after_a_click(team):
    assert "neither a command nor a question" in team.run(team.ana, "Acme & Globex")
    assert not team.slack.cards(team.channel)
    team.ana.click(team.ana.whispers[-1], "Ask it anyway")
    (card,) = team.slack.cards(team.channel)
    assert team.question(card).title.label == "Acme & Globex"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Q5 prior 20%\nQ5 evidence 3x\nQ5 70%", {5: "prior 20%\nevidence 3x\n70%"}),
        ("Q5 prior 20%; Q6 10%; Q5 70%", {5: "prior 20%\n70%", 6: "10%"}),
        ("Q24 resolve yes, Q25 resolve no", {24: "resolve yes", 25: "resolve no"}),
        ("Q24 resolve Acme and Q25 resolve Globex", {24: "resolve Acme", 25: "resolve Globex"}),
        ("Q5 70% because of legal, Q6 80%", {5: "70% because of legal", 6: "80%"}),
        ("Q1 70, Q2 80", {1: "70", 2: "80"}),
        ("Q5 Acme 60%, Q6 Globex 30%", {5: "Acme 60%", 6: "Globex 30%"}),
        ("Q12 Q1 70%; Q2 30%\nQ13 80%", {12: "Q1 70%; Q2 30%", 13: "80%"}),
        ("Q5 70% because Q3 is busy", {5: "70% because Q3 is busy"}),
        ("Q5 70%, Q3 was 5%", {5: "70%, Q3 was 5%"}),
        ("Q7 between Q1 2041 and Q2 2041", {7: "between Q1 2041 and Q2 2041"}),
        ("#12 70%", {12: "70%"}),
    ],
)
def test_each_question_gets_one_part_with_all_of_its_lines(text, parts):
    request = read_command(text, MOMENT)
    assert [(part.question, part.text) for part in getattr(request, "parts", [request])] == [*parts.items()]


def test_naming_a_question_again_keeps_its_earlier_lines(team):
    card = team.ask("Will A ship?")
    before = len(team.question(card).standing())
    team.run(team.ben, "Q1 prior 20%\nQ1 evidence 3x; Q1 70%")
    assert len(team.question(card).standing()) == before + 3


@pytest.mark.parametrize(
    "remark",
    ["it will slip", "Acme will win", "we will make it, 80%", "by Friday", "launch is on time by Dec"],
)
def test_a_quarter_with_no_question_mark_is_offered_both_ways(remark):
    with pytest.raises(Unsure) as caught:
        read_command(f"Q2 {remark}", MOMENT)
    assert [read_command(choice.text, MOMENT) for choice in caught.value.offer.suggestions] == [
        requests.OnQuestion(question=2, text=remark),
        requests.AskQuestions(text=f"ask: Q2 {remark}"),
    ]


@pytest.mark.parametrize("later", ["settings board off", "Will v2 ship by Friday?", "Q5 70%"])
@pytest.mark.parametrize("first", ["settings hidden on", "nudges off", "search vendor"])
def test_a_line_below_a_command_is_not_dropped(first, later):
    with pytest.raises(Refusal, match="Nothing was done") as caught:
        read_command(f"{first}\n{later}", MOMENT)
    assert later in caught.value.cause


@pytest.mark.parametrize(
    ("text", "which"),
    [
        ("list my open questions", "mine"),
        ("list all my questions", "mine"),
        ("list resolved all", "resolved"),
    ],
)
def test_a_list_keeps_the_narrower_of_two_filters(text, which):
    assert read_command(text, MOMENT) == requests.ListQuestions(which=which)


@pytest.mark.parametrize("text", ["list my resolved questions", "list open resolved", "list tag a tag b"])
def test_a_filter_that_a_list_cannot_apply_is_not_dropped(text):
    with pytest.raises(Refusal, match="not both") as caught:
        read_command(text, MOMENT)
    assert isinstance(read_command(caught.value.example, MOMENT), requests.ListQuestions)


@pytest.mark.parametrize(
    "text",
    [
        "Q1 and Q2 both 30%",
        "Q1 &amp; Q2 both 15%",
        "Q1, Q2 and Q7: 30%",
        "Q5 10%, Q6 and Q7 20%",
        "Q1 and Q2 resolve yes",
        "Q1 70%, same for Q2",
        "Q1 70%\nditto Q2",
        "Q1 70%, Q2 too",
        "Q1 70%, 80% on Q2",
    ],
)
def test_an_answer_for_two_questions_is_refused(text):
    with pytest.raises(Refusal, match="its own answer"):
        read_command(text, MOMENT)


@pytest.mark.parametrize(
    "rest",
    [
        "70% depends on Q2",
        "70% because Q2 slipped",
        "70% because margins were Q1 40% | Q2 45%",
        "evidence 2x: NPS Q1 40 Q2 45 Q3 52",
        "70%, we hit it in Q3, Q4 as well",
        "70%, same as Q2",
        "70%, also Q2 was slow",
        "depends on Q6 and Q7",
        "= 20% of Q6",
        "= Q6 / Q7 * 2",
        "Q1 20%, Q2 and Q3 40% each",
    ],
)
def test_an_answer_may_mention_another_question(rest):
    assert read_command(f"Q5 {rest}", MOMENT) == requests.OnQuestion(question=5, text=rest)


@pytest.mark.sentences
def test_a_second_question_is_recorded_or_refused_with_the_first(team):
    cards = [team.ask("Will A ship?"), team.ask("Will B ship?")]
    assert "Nothing was recorded" in team.run(team.ben, "Q1 & Q2 both 15%")
    assert [team.forecasts(card) for card in cards] == [{}, {}]
    team.run(team.ben, "Q1=77% Q2=87%")
    assert [team.forecasts(card)["ben"] for card in cards] == pytest.approx([0.77, 0.87])


@pytest.mark.parametrize("text", ["extend deadline to March 31", "how am I doing?"])
def test_a_request_to_the_bot_is_answered_in_private(team, text):
    assert "neither a command nor a question" in team.run(team.ana, text)
    assert not team.slack.cards(team.channel)
