from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.language.messages import lines_in
from bot.language.questions.asking import read_question, read_questions
from bot.language.questions.lists import outlines
from bot.language.questions.titles import event_of
from bot.language.reading import Context, Moment, Unsure
from core.refusal import Refusal
from core.statements import Ask, Chance, Criteria, Forecast

ZONE = ZoneInfo("America/New_York")
WEDNESDAY = Moment(datetime(2031, 1, 15, 10, tzinfo=ZONE).timestamp(), lambda: ZONE)


def asked(text):
    (question,) = read_questions(text, WEDNESDAY)
    return question


def ask(text):
    return asked(text)[0].meaning


def last_day(closes):
    return closes and f"{datetime.fromtimestamp(closes - 1, ZONE):%Y-%m-%d}"


def test_a_question_with_criteria_and_a_first_forecast():
    question, criteria, forecast = asked(
        "Will R&amp;D ship? 70% because QA is done\nresolves if it is on sale"
    )
    assert (question.meaning, question.label) == (Ask(zone="America/New_York"), "Will R&D ship?")
    assert (criteria.meaning, criteria.label) == (Criteria(), "if it is on sale")
    assert forecast.meaning == Forecast(belief=Chance(p=0.7))


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("v2 ships on time", "yesno"),
        ("When v2 ships, will it crash?", "yesno"),
        ("Will we know who won?", "yesno"),
        ("What's the chance that we ship?", "yesno"),
        ("How likely is a delay?", "yesno"),
        ("How many signups?", "number"),
        ("If we launch, how much will we earn?", "number"),
        ("How long will the migration take?", "number"),
        ("What will our revenue be?", "number"),
        ("Signups? kind: number", "number"),
        ("Q1 2040 revenue?", "number"),
        ("Signups next month?", "number"),
        ("Churn after we raise the price above $40?", "number"),
        ("What will be the freight volumes for January?", "number"),
        ("Revenue above 2M?", "yesno"),
        ("$1M ARR by June?", "yesno"),
        ("Budget approved by June?", "yesno"),
        ("Sales kickoff in March?", "yesno"),
        ("Will Ana or Ben leave?", "yesno"),
        ("Will we ship: yes or no?", "yesno"),
        ("Will Ana, Ben or Cy leave?", "yesno"),
        ("Will we ship or not?", "yesno"),
        ("Will we hire an engineer or designer?", "yesno"),
        ("Will the launch be delayed or cancelled?", "yesno"),
        ("Will we ship by March 31, with or without SSO?", "yesno"),
        ("Will the build pass, yes or no?", "yesno"),
        ("Will it be A or B? about 70%", "yesno"),
        ("Which tool will we pick? Monday 50%, Asana 30%, Jira 20%", "choice"),
        ("Will they renew at their tier or higher?", "yesno"),
        ("Will it rain or snow? 70% because it may snow", "yesno"),
        ("Will we be early, on time or late? early 20%", "choice"),
        ("Acme or Globex?", "choice"),
        ("Ship by March or April?", "yesno"),
        ("Launch date?", "date"),
        ("When will v2 ship?", "date"),
        ("In which month will we launch?", "date"),
        ("How long until v2 ships?", "date"),
        ("Will it be red or blue? options: red, blue", "choice"),
    ],
)
def test_the_kind_follows_the_wording(title, kind):
    assert ask(title).kind == kind


@pytest.mark.parametrize(
    ("title", "signed", "unit"),
    [
        ("How much lift will the new checkout give?", True, ""),
        ("How much will conversion change (%)?", True, "%"),
        ("How many users will change plans?", False, ""),
        ("How much will the change cost, in euros?", False, "€"),
        ("What percent of users will churn?", False, "%"),
        ("How many will take the 20% discount?", False, ""),
        ("How slow will it be? unit: ms", False, "ms"),
        ("How many weeks will it take?", False, "weeks"),
        ("How many more days until launch?", True, "days"),
        ("How long, in hours, will it take?", False, "hours"),
        ("How long will the migration take?", False, "days"),
        ("How long will the meeting take?", False, ""),
        ("How long will the report be?", False, ""),
        ("p95 latency after the rollout (ms)?", False, "ms"),
        ("Height (m)?", False, "m"),
        ("Downloads (M)?", False, "millions"),
        ("How much will AWS cost in February, in $k?", False, "$k"),
        ("What will ARR be ($000s)?", False, "$k"),
        ("What will ARR be, in millions of euros?", False, "€M"),
        ("What will ARR be (in millions, USD)?", False, "$M"),
        ("What will ARR be in £bn?", False, "£bn"),
        ("How many will sign up, in thousands of users?", False, "thousands"),
        ("How much? unit: $m", False, "$M"),
        ("How much of the $5M budget is left?", False, ""),
        ("How many of the millions of users will churn?", False, ""),
        ("How many will churn in weeks 2 to 4?", False, ""),
    ],
)
def test_sign_and_unit(title, signed, unit):
    assert (ask(title).signed, ask(title).unit) == (signed, unit)


@pytest.mark.parametrize(
    ("title", "last"),
    [
        ("Will v2 ship by the end of March 2040?", "2040-03-31"),
        ("Will fusion be commercial by 2050?", "2050-12-31"),
        ("Will we be profitable in Q3 2040?", "2040-09-30"),
        ("Will we ship *before March*?", "2031-02-28"),
        ("Will we ship on or before June 5?", "2031-06-05"),
        ("Will we ship before the year is out?", "2031-12-31"),
        ("Will we ship next Friday?", "2031-01-24"),
        ("Will we ship in two weeks?", "2031-01-29"),
        ("Will we ship in 2 weeks and 3 days?", "2031-02-01"),
        ("Will we ship in 1 year, 2 months &amp; 3 days?", "2032-03-18"),
        ("Will we ship within 2 months and 2 weeks?", "2031-03-29"),
        ("Will we have an outage in the next 30 days?", "2031-02-14"),
        ("Will April sign by May?", "2031-05-31"),
        ("Will we ship version 2 March 31?", "2031-03-31"),
        ("Will Q3 revenue beat Q2?", "2031-09-30"),
        ("Will the Q3 roadmap be approved by June 1?", "2031-06-01"),
        ("Will we hit 1k users by March if we raise by June?", "2031-03-31"),
        ("If we raise by June, will we have hired by March?", "2031-03-31"),
        ("Will we ship between March 1 and March 15?", "2031-03-15"),
        ("Will we ship by June or July?", "2031-07-31"),
        ("Will we ship by Friday week?", "2031-01-24"),
        ("Will we ship a week on Tuesday?", "2031-01-28"),
        ('"Will we ship by March 31 2040?"', "2040-03-31"),
        ("“Will we ship by March 31?” 70%", "2031-03-31"),
        ('"v2 ships by March 31" 70%', "2031-03-31"),
        ('Will "Done by June" sell out by March?', "2031-03-31"),
        ("How many orders for March 18 - 25, 2040?", "2040-03-25"),
        ("How many orders between 18 and 25 March?", "2031-03-25"),
        ("How many orders from Jan 10 to Jan 20?", "2031-01-20"),
        ("How many orders from Dec 20 2040 to Jan 5?", "2041-01-05"),
        ("How many orders in Jan-Mar 2040?", "2040-03-31"),
        ("How much will silver gain in Q4 2040? (Oct 13 - Oct 24)", "2040-10-24"),
        ("As of October 2040, will the outlook for 2041 output be higher?", "2040-10-31"),
        ("As of today, will we ship by March?", "2031-03-31"),
        ("Will the 2041 budget be approved by Dec 15?", "2031-12-15"),
        ("Will it rain in the 30 days before June 1?", "2031-05-31"),
        ("Will we ship by 3 days before June 1?", "2031-05-29"),
        ("How many in the 7 days ending March 31, 2040?", "2040-03-31"),
        ("Q4 layoffs?", "2031-12-31"),
        ("Will we ship by this time next year?", "2032-01-15"),
        ("Will we ship by this time next month?", "2031-02-15"),
        ("Will we be live this time next week?", "2031-01-22"),
        ("Will we ship by this time tomorrow?", "2031-01-16"),
        ("Will they approve it this time in June?", "2031-06-30"),
        ("Will they show up this time tomorrow?", "2031-01-16"),
        ("Q3, will we hit the target?", "2031-09-30"),
        ("Will both ship on the same day in March?", "2031-03-31"),
        ("Will we ship by the same day next year?", "2032-01-15"),
        ("Will we ship by March 31 + 2 weeks?", "2031-04-14"),
        ("Will we ship by March 31 plus two weeks?", "2031-04-14"),
        ("Will we ship by March 31 minus 3 days?", "2031-03-28"),
        ("Will we ship in the first two weeks of March?", "2031-03-14"),
        ("Will we ship in the first 10 days of March?", "2031-03-10"),
        ("Will we ship in the first 5 business days of March?", "2031-03-07"),
        ("Will we ship in the last two weeks of March?", "2031-03-31"),
        ("How many signups in Q2? closes: July 5", "2031-07-05"),
        ("Will we ship by 3/4? closes March 9", "2031-03-09"),
        ("Will we ship?\nresolves by March 9", "2031-03-09"),
    ],
)
def test_the_deadline(title, last):
    assert last_day(ask(title).closes) == last


@pytest.mark.parametrize(
    "title",
    [
        "Will April accept?",
        "May we see a profit?",
        "Will it be approved by May Chen?",
        "Will it be approved by April's team?",
        "Will the page load in under 2 seconds?",
        "Will the build finish in 10 minutes?",
        "Will the 2 week trial convert?",
        "Will the launch slip by 2 weeks?",
        "Will users convert within 30 days of signup?",
        "Will we get 100 signups in a day?",
        "Will we reach 2030 users?",
        "Will we grow by 2040 users?",
        "Will we cut costs by 1/3?",
        "Will we win on the 2nd attempt?",
        "Will Ben pass the SAT?",
        "Will we win this time?",
        "Will both ship on the same day?",
        "Will both ship in the same week?",
        "Will we ship in the first 10 days of the trial?",
        "Will we ship by March 31 plus a few days?",
        "Q1, Q2 or later?",
        "Will we ship after March 1?",
        "Will we ship by Q3 FY32?",
        "Will we ship by March 2020?",
        "Did we ship by December 31?",
        "Will we ship by March? closes: none",
    ],
)
def test_no_clear_date_means_no_deadline(title):
    assert ask(title).closes is None


@pytest.mark.parametrize(
    ("listed", "options"),
    [
        ("Acme, Globex, or Other", ("Acme", "Globex", "Other")),
        ("Acme, Inc.; Globex", ("Acme, Inc.", "Globex")),
        ('"Acme, Inc.", Globex (EU, UK)', ("Acme, Inc.", "Globex (EU, UK)")),
        ("under 1,000, 1,000 or more", ("under 1,000", "1,000 or more")),
        ("under 50%, over 50%", ("under 50%", "over 50%")),
        ("Acme or Globex", ("Acme", "Globex")),
        ("Acme, Globex or Other", ("Acme", "Globex", "Other")),
        ("Q1, Q2, Q3 or later", ("Q1", "Q2", "Q3 or later")),
        ("Q1, Q2, or later", ("Q1", "Q2", "later")),
        ("Q1 or earlier, Q2, Q3 or later", ("Q1 or earlier", "Q2", "Q3 or later")),
        ("0, 1 or 2, 3 or 4", ("0", "1 or 2", "3 or 4")),
        ("Acme, Johnson and Johnson", ("Acme", "Johnson and Johnson")),
        ("A / B / C", ("A", "B", "C")),
        ("A vs B", ("A", "B")),
        ("visible, hidden", ("visible", "hidden")),
        ("go public, stay private", ("go public", "stay private")),
        ("\n- Public\n- Private", ("Public", "Private")),
        ("\n• Acme\n• Globex", ("Acme", "Globex")),
    ],
)
def test_options(listed, options):
    assert ask(f"Which wins? options: {listed}").options == options


@pytest.mark.parametrize(
    "title",
    [
        "Which will we pick: Ana, Ben or Cy?",
        "Which will we pick: Ana, Ben, or Cy by March 31?",
        "Who wins? Ana, Ben or Cy",
        "Who wins? [Ana / Ben / Cy]",
        "Who (Ana, Ben or Cy) will close first?",
        "Who will win, Ana or Ben or Cy?",
        "Which of Ana, Ben and Cy will sign first?",
        '"Who wins?" "Ana" "Ben" "Cy"',
        "Ana vs Ben vs Cy: who wins?",
        "Ana, Ben or Cy?",
        "Next CEO: Ana, Ben or Cy? Ana 60%",
    ],
)
def test_options_in_the_title(title):
    assert ask(title).options == ("Ana", "Ben", "Cy")


@pytest.mark.parametrize(
    "heading",
    [
        "Q1 predictions #launch",
        "By end of March #launch:",
        "*Launch questions* (closes March 31) #launch",
        "Launch (deadline: March 31, tags: launch):",
        "Sprint 12\ncloses: March 31\ntags: launch",
        "## Bets for March, tagged launch",
    ],
)
@pytest.mark.parametrize("bullet", ["", "• ", "1. "])
def test_a_heading_is_no_card_and_gives_its_deadline_and_tags(heading, bullet):
    questions = read_questions(f"{heading}\n{bullet}Will A?\n{bullet}Will B by June 1? #own", WEDNESDAY)
    assert [(line.label, last_day(line.meaning.closes), line.meaning.tags) for (line,) in questions] == [
        ("Will A?", "2031-03-31", ("launch",)),
        ("Will B by June 1?", "2031-06-01", ("launch", "own")),
    ]


def test_each_heading_covers_the_lines_down_to_the_next():
    questions = read_questions("By March:\n- Will A?\n- B ships\nBy June:\n- Will C?", WEDNESDAY)
    assert [last_day(line.meaning.closes) for (line,) in questions] == [
        "2031-03-31",
        "2031-03-31",
        "2031-06-30",
    ]


@pytest.mark.parametrize(
    ("title", "event"),
    [
        ("Will we launch on time, by December 31?", "launch on time"),
        ("If we raise, will we hire a CFO this year?", "hire a CFO"),
        ("v2 ships by March 31", "v2 ships"),
        (
            "Will the quarterly board meeting approve the new budget?",
            "Will the quarterly board meeting approve the…",
        ),
        ("Will the barn get its late licence by April 4?", "Will the barn get its late licence?"),
    ],
)
def test_the_event_in_a_few_words(title, event):
    assert event_of(title) == event


def test_settings_come_in_any_order_on_any_line():
    one_line = ask("Which wins? TAGS: #Growth, q3 growth options: A, B hidden closes: July 5")
    assert one_line == ask("Which wins?\noptions: A, B\ncloses: July 5  tags: growth q3\nhidden")
    assert (one_line.tags, one_line.hidden, last_day(one_line.closes)) == (
        ("growth", "q3"),
        True,
        "2031-07-05",
    )


@pytest.mark.parametrize(
    ("text", "hidden", "until"),
    [
        ("Will we renew? hidden", True, None),
        ("Will we renew? 70% hidden", True, None),
        ("Will we renew? 70% because it is cheap hidden until Friday", True, "2031-01-17"),
        ("Will we renew? hidden until Friday", True, "2031-01-17"),
        ("Will we renew? visible", False, None),
        ("Will we renew? 70%, please keep the forecasts secret until Friday", True, "2031-01-17"),
        ("Will we renew? (the hidden fee)\nvisible", False, None),
        ("Acme goes private by June", None, None),
        ("Will the bug stay hidden?", None, None),
        ("The bug stays hidden until March", None, None),
        ("Will we renew? 70% because the fee is hidden", None, None),
    ],
)
def test_hiding(text, hidden, until):
    assert (ask(text).hidden, last_day(ask(text).hidden_until)) == (hidden, until)


@pytest.mark.parametrize(
    "text",
    [
        "Will v2 ship? 70",
        "Will v2 ship?70%",
        "Will v2 ship? I'd say 70%",
        "Will v2 ship? hidden 70%",
        "Will v2 ship? closes: July 5 70%",
        "Will v2 ship?\n70%",
        "v2 ships by March 31 70%",
    ],
)
def test_where_a_first_forecast_may_stand(text):
    assert asked(text)[-1].meaning == Forecast(belief=Chance(p=0.7))


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("How many signups? 10 to 50", "range"),
        ("When will v2 ship? Mar 1 to Jun 1", "range"),
        ("Which wins? Acme 60% options: Acme, Globex", "shares"),
        ("Which wins? options: Acme, Globex\nAcme 60%", "shares"),
        ("Which wins? options: Acme 60%, Globex 40%", "shares"),
    ],
)
def test_every_kind_takes_a_first_forecast(text, shape):
    assert asked(text)[-1].meaning.belief.type == shape


@pytest.mark.parametrize(
    "title",
    [
        "Will churn stay under 5%?",
        "Churn stays under 5%",
        "Will v2 ship? (the full release)",
        "Will v2 ship? 2 teams depend on it",
        "Stock options: will they vest?",
        "Will https://example.com/?page=2 load?",
    ],
)
def test_the_whole_line_can_be_the_title(title):
    assert [line.label for line in asked(title)] == [title]


def test_one_question_per_line():
    first, second = read_questions("1. Will A?\nresolves if x\n\n2. When will B ship?\ntags: b", WEDNESDAY)
    assert [line.label for line in first] == ["Will A?", "if x"]
    assert (second[0].label, second[0].meaning.tags) == ("When will B ship?", ("b",))


def test_an_ambiguous_date_offers_the_whole_command_both_ways():
    with pytest.raises(Unsure) as doubt:
        read_questions("Will A &amp; B?\nWill C by 3/4/2031? 70%", WEDNESDAY)
    assert [choice.text for choice in doubt.value.offer.suggestions] == [
        "Will A & B?\nWill C by March 4 2031? 70%",
        "Will A & B?\nWill C by April 3 2031? 70%",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("?", "needs some words"),
        ("tags: launch", "needs some words"),
        ("Who wins?", "needs options"),
        ("Who wins? options: Acme", "at least two"),
        ("Will it? closes: March 2020", "already passed"),
        ("Will it? closes: soon", "not a date"),
        ("Will it? closes:", "needs something"),
        ("Will it by Feb 30?", "not a day"),
        ("Will it? clsoes: Friday", "Did you mean `closes:`"),
        ("Will it? kind: date kind: number", "twice"),
        ("Will it? kind: poll", "kind is"),
        ("Will it? hidden visible", "both"),
        ("Will it? 150%", "100%"),
        ("Will it? prior 20%", "Only a forecast"),
        ("x" * 501, "500 characters"),
        ("Will it?\n" * 21, "20 questions"),
    ],
)
def test_mistakes_are_refused_by_name(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_questions(text, WEDNESDAY)


def test_a_form_gives_the_same_question_as_a_command():
    settings = {"options": "A\nB", "closes": "July 5", "tags": "", "hidden": "yes"}
    settings |= {"criteria": "to whoever signs", "forecast": "A 60%"}
    command = "Which wins? A 60% options: A, B closes: July 5 hidden\nresolves to whoever signs"
    assert read_question("Which wins?", WEDNESDAY, settings=settings) == asked(command)


def test_nothing_in_a_forms_title_is_a_setting():
    title = "Is <b> ok? tags: x 70%"
    (question,) = read_question(title, WEDNESDAY, settings={})
    assert (question.label, question.meaning.tags) == (title, ())


def test_a_doubtful_first_forecast_offers_the_whole_command():
    with pytest.raises(Unsure) as doubt:
        read_questions("Will v1 ship? 1 tags: v1", WEDNESDAY)
    assert {asked(choice.text)[-1].meaning.belief.p for choice in doubt.value.offer.suggestions} == {0.01, 1}


@pytest.mark.parametrize(
    "listed",
    [
        "Acme, Globex, Other Acme 50%",
        "Acme, Globex, Other, acme 50%",
        "Acme, Globex or Other Acme 50%, Globex 25%",
        "Acme, Globex, Other I'd say Acme 50% hidden",
        "Acme, Globex, Other 50% Acme",
    ],
)
def test_a_forecast_after_the_options_is_no_option(listed):
    question, forecast = asked(f"Which wins? options: {listed}")
    assert question.meaning.options == ("Acme", "Globex", "Other")
    assert forecast.meaning.belief.shares == (0.5, 0.25, 0.25)


def readings(text):
    with pytest.raises(Unsure) as doubt:
        read_questions(text, WEDNESDAY)
    return [
        [[line.label for line in question] for question in read_questions(choice.text, WEDNESDAY)]
        for choice in doubt.value.offer.suggestions
    ]


def test_lines_under_a_question_are_asked_about():
    assert readings("Will v2 ship?\nContext: R&amp;D is behind\nhttps://x.example/doc?a=1") == [
        [["Will v2 ship?", "as noted: Context: R&D is behind https://x.example/doc?a=1"]],
        [["Will v2 ship?"], ["Context: R&D is behind", "as noted: https://x.example/doc?a=1"]],
    ]


def test_a_link_alone_is_never_a_question():
    assert readings("v2 ships\nhttps://x.example/doc") == [[["v2 ships", "as noted: https://x.example/doc"]]]


def test_a_list_of_statements_is_a_list_of_questions():
    assert len(read_questions("v2 ships by March\nv3 ships by June 70%\nWill v4 ship?", WEDNESDAY)) == 3


@pytest.mark.parametrize("emoji", [":tada:", ":+1::skin-tone-3:", "👩\u200d💻"])
def test_an_emoji_is_one_character_of_a_title(emoji):
    title = "x" * 399 + emoji * 100 + "?"
    assert asked(title)[0].label == title
    with pytest.raises(Refusal, match="500 characters"):
        asked("x" + title)


def test_the_first_length_of_time_is_recorded_in_a_thread():
    context = Context(ask("How long will the migration take?"), None, WEDNESDAY, direct=False)
    (line,) = lines_in("2 to 6 weeks", context)
    assert (line.meaning.belief.low, line.meaning.belief.high) == (14, 42)


@pytest.mark.parametrize("words", ["hidden please", "hide forecasts", "private", "keep it hidden", "secret"])
@pytest.mark.parametrize("opening", ["Will v2 ship? ", "Will v2 ship? 70% ", "Will v2 ship?\n"])
def test_a_request_to_hide_in_other_words(opening, words):
    question = asked(opening + words)[0]
    assert (question.label, question.meaning.hidden) == ("Will v2 ship?", True)


@pytest.mark.parametrize(
    "text",
    [
        "private: Will v2 ship?",
        "hidden\nWill v2 ship?",
        "Will v2 ship (hidden)?",
        "Will v2 ship? can you hide it?",
        "Will v2 ship? 70% hide my number",
        "Will v2 ship? don't hide forecasts",
    ],
)
def test_what_may_be_a_request_to_hide_is_not_posted(text):
    with pytest.raises(Refusal, match="`hidden` or `visible`"):
        asked(text)
    assert outlines(f"{text}\nhidden")[0].settings["hidden"] == "yes"


@pytest.mark.parametrize("opening", ["Will 3/4 of users upgrade by", "Will 3/4 upgrade? closes:"])
def test_only_the_date_is_rewritten(opening):
    with pytest.raises(Unsure) as doubt:
        asked(f"{opening} 3/4")
    texts = [choice.text for choice in doubt.value.offer.suggestions]
    assert texts == [f"{opening} March 4", f"{opening} April 3"]


@pytest.mark.parametrize(
    "shares",
    [
        "Acme 50%, Globex 30%, Other 20%",
        "50% Acme, 30% Globex, 20% Other",
        "Acme 50%, Globex 30% and Other 20%",
    ],
)
def test_a_first_forecast_may_name_the_options(shares):
    question, forecast = asked(f"Which vendor wins? {shares}")
    assert question.meaning.options == ("Acme", "Globex", "Other")
    assert forecast.meaning.belief.shares == pytest.approx((0.5, 0.3, 0.2))


@pytest.mark.parametrize(
    ("heading", "item", "last"),
    [
        ("2041 predictions", "Will A by March 31?", "2041-03-31"),
        ("2041 predictions", "Will it ship in Q2?", "2041-06-30"),
        ("2041 predictions", "Will A? closes: May 5", "2041-05-05"),
        ("2041 predictions", "Will A by June 2042?", "2042-06-30"),
        ("2041 predictions", "Will A by Friday?", "2031-01-17"),
        ("Predictions for next year", "Will A by March 31?", "2032-03-31"),
        ("Left over from 2020", "Will A by March 31?", "2031-03-31"),
    ],
)
def test_a_date_with_no_year_takes_its_headings(heading, item, last):
    assert last_day(ask(f"{heading}:\n- {item}").closes) == last


@pytest.mark.parametrize("days", ["March 30-2", "March 30th to 2nd"])
def test_days_in_a_title_that_run_backwards_are_refused(days):
    with pytest.raises(Refusal, match="run backwards"):
        ask(f"Will v2 ship by {days}?")


@pytest.mark.parametrize("form", ["Which is it: {}?", "Which is it? options: {}", "{}?"])
@pytest.mark.parametrize(
    ("listed", "options"),
    [
        ("$1,000, $2,500 or $10,000", ("$1,000", "$2,500", "$10,000")),
        ("Portland, OR or Austin, TX", ("Portland, OR", "Austin, TX")),
        ("Portland, OR, Austin, TX or remote", ("Portland, OR", "Austin, TX", "remote")),
        ("Google, MS or Amazon", ("Google", "MS", "Amazon")),
        ("C, B, A or better", ("C", "B", "A or better")),
        ("same, higher or lower", ("same", "higher", "lower")),
        ("Texas, CA or NY", ("Texas", "CA", "NY")),
        ("March 3, 2040 or April 5, 2040", ("March 3, 2040", "April 5, 2040")),
    ],
)
def test_a_comma_may_be_part_of_an_option(form, listed, options):
    assert ask(form.format(listed)).options == options


def summary(text):
    """Each question's title, last day and first forecast."""
    return [
        (first.label, last_day(first.meaning.closes), *(line.text for line in rest))
        for first, *rest in read_questions(text, WEDNESDAY)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Will A? 70% by March 31",
        "Will A? by March 31, 70%",
        "Will A? March 31, 2031 70%",
        "Will A? Monday, March 31, 70%",
        '"Will A?" "March 31" 70%',
    ],
)
def test_a_deadline_may_come_beside_the_first_forecast(text):
    assert summary(text) == [("Will A?", "2031-03-31", "70%")]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        (
            "Will A? 70% Will B by March 1? 40%",
            [("Will A?", None, "70%"), ("Will B by March 1?", "2031-03-01", "40%")],
        ),
        (
            "1. Will A? 2. Will B? 3. How many laps?",
            [("Will A?", None), ("Will B?", None), ("How many laps?", None)],
        ),
        ("1) Will A? 70% 2) Will B?", [("Will A?", None, "70%"), ("Will B?", None)]),
    ],
)
def test_a_figure_separates_the_questions_on_a_line(text, questions):
    assert summary(text) == questions


@pytest.mark.parametrize(
    ("title", "forecast", "closes"),
    [
        ("Which quarter will it be: Q1, Q2 or later?", "Q1 20%, Q2 50%", None),
        ("Will we ship in Q1, Q2 or later?", "Q1 20%, Q2 50%", None),
        ("Will we ship in March, April or May?", "March 20%, April 50%", "2031-05-31"),
        ("Will we ship in March, April or May?", "70%", "2031-05-31"),
    ],
)
def test_the_first_of_some_dates_to_choose_from_is_no_deadline(title, forecast, closes):
    assert summary(f"{title} {forecast}") == [(title, closes, forecast)]


def test_questions_with_nothing_between_them_are_asked_about():
    assert readings("Will A? Is B done?\nWill C?") == [
        [["Will A?"], ["Is B done?"], ["Will C?"]],
        [["Will A? Is B done?"], ["Will C?"]],
    ]


@pytest.mark.parametrize("text", ["Will A? Will B? hidden", "Will A? 70% Will B? 40%\nanonymous"])
def test_a_line_is_not_split_if_only_part_of_it_would_be_hidden(text):
    with pytest.raises(Refusal, match="its own line"):
        outlines(text)


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("Will we be early, on time or late?", ("early", "on time", "late")),
        ("Will it go up, down or stay flat by March?", ("up", "down", "stay flat")),
        ("Will it be Acme or Globex?", ("Acme", "Globex")),
        ("Will churn be higher or lower in March?", ("higher", "lower")),
        ("If we raise, will it go up or down?", ("up", "down")),
    ],
)
def test_alternatives_at_the_end_of_a_title_are_offered_both_ways(title, options):
    with pytest.raises(Unsure) as doubt:
        asked(title)
    both = [ask(choice.text) for choice in doubt.value.offer.suggestions]
    assert [(each.kind, each.options) for each in both] == [("choice", options), ("yesno", ())]


@pytest.mark.parametrize("box", ["- [ ] ", "* [x] ", "[] ", "1. [ ] ", "☐ "])
def test_a_checkbox_is_no_part_of_a_title(box):
    assert summary(f"{box}Will A?\n{box}B ships") == [("Will A?", None), ("B ships", None)]


@pytest.mark.parametrize("heading", ["", "Our bets:\n"])
@pytest.mark.parametrize("last", ["All by March 31 #launch", "Both due March 31, tags: launch"])
def test_a_last_line_about_them_all_acts_as_a_heading(heading, last):
    questions = read_questions(f"{heading}- Will A?\n- Will B by June 1?\n{last}", WEDNESDAY)
    assert [(last_day(line.meaning.closes), line.meaning.tags) for (line,) in questions] == [
        ("2031-03-31", ("launch",)),
        ("2031-06-01", ("launch",)),
    ]


@pytest.mark.parametrize("text", ["Will A by March 31? February 3, 70%", "Will A? today, 70%"])
def test_a_date_that_may_be_no_deadline_is_not_taken_for_one(text):
    with pytest.raises((Unsure, Refusal)):
        summary(text)


def test_someone_called_will_opens_no_question():
    assert len(outlines("Who gets the job? Ann, Will or Bob?")) == 1


def test_a_last_line_beats_the_year_in_a_heading():
    assert summary("2031 goals:\n- Will A?\nAll by June 30") == [("Will A?", "2031-06-30")]


def test_a_claim_about_both_is_a_question_among_other_claims():
    assert len(summary("A closes in March\nB closes in April\nBoth close by June 30")) == 3


@pytest.mark.parametrize("remark", ["Can someone check with legal?", "Are we too optimistic?"])
def test_a_remark_after_a_forecast_is_never_posted_unasked(remark):
    with suppress(Unsure):
        assert len(summary(f"Will A? 70%. {remark}")) == 1


def test_a_last_question_may_open_with_all():
    assert summary("v2 ships\nAll hires start by March 31")[1] == (
        "All hires start by March 31",
        "2031-03-31",
    )


@pytest.mark.sentences
@pytest.mark.parametrize("words", ["for the hall, 70%", "70% chance we do not", "2 coats 70%"])
def test_each_button_for_a_first_forecast_posts_the_question_with_that_forecast(team, words):
    with pytest.raises(Unsure) as doubt:
        asked(f"Will we paint? {words}")
    for choice in doubt.value.offer.suggestions:
        team.run(team.ana, f"Will we paint? {words}")
        team.ana.click(team.ana.whispers[-1], choice.caption)
        card = team.slack.cards(team.channel)[-1]
        assert team.forecasts(card)["ana"] == pytest.approx(float(choice.caption.partition("%")[0]) / 100)
    assert len(team.slack.cards(team.channel)) == len(doubt.value.offer.suggestions)


def test_a_button_keeps_an_ampersand(team):
    team.run(team.ana, "Will R&D ship by 3/4?")
    team.ana.click(team.ana.whispers[-1], "March 4")
    (card,) = team.slack.cards(team.channel)
    assert team.question(card).title.label == "Will R&D ship by March 4?"


@pytest.mark.sentences
def test_one_line_can_post_several_cards_with_their_forecasts(team):
    team.run(team.ana, "Will we fly by Friday? 70% Will we swim by March 1? 40%")
    assert [team.forecasts(card)["ana"] for card in team.slack.cards(team.channel)] == pytest.approx(
        [0.7, 0.4]
    )
