import sqlite3

import pytest

from bot import model
from bot.blocks import escape
from bot.language.messages import lines_in
from bot.store.people import Person
from bot.usecases.act import TRIAL, Act
from bot.usecases.hearing import context_for
from core.amendments import as_said

QUESTIONS = {
    "yesno": "Will v2 ship by March 31?",
    "choice": "Which vendor wins? options: Acme, Globex, Other",
    "number": "How many signups in Q2?",
    "date": "When will v2 ship?",
}
STARTS = {
    "yesno": "prior 20%",
    "choice": "prior even",
    "number": "prior 10 to 50",
    "date": "prior Mar 1 to Jun 1",
}
SEEN, IF_YES, IF_NO = "What did you see", "If the answer is yes", "And if the answer is no"
LOAD_TEST = {SEEN: "Load test passed", IF_YES: "90", IF_NO: "30%"}


def fill(form, fields):
    for label, value in fields.items():
        form.fill(label, value)
    return form


def opened(person, card, caption, fields=()):
    person.click(card, caption)
    return fill(person.modal, dict(fields))


def submitted(form):
    form.submit()
    assert not form.errors
    assert form.person.modal is None


def error_beside(form, label):
    form.submit()
    ((where, error),) = form.errors.items()
    assert label in where, form.errors
    assert form.person.modal is form
    return error


def asking(team, fields, person=None, channel=None):
    person = person or team.ana
    person.command(channel or team.channel, "")
    return fill(person.modal, fields)


def started(team, kind="yesno"):
    card = team.ask(QUESTIONS[kind])
    team.talk(card, f"ana: {STARTS[kind]}")
    return card


def last_entry_could_be_typed(team, card):
    question = team.question(card)
    entry = question.latest
    act = Act(team.store, Person(entry.author), question.channel, TRIAL, entry.at)
    (line,) = lines_in(escape(entry.text), context_for(act, question, direct=True))
    return line.meaning == as_said(entry.statement)


def test_a_title_is_enough_to_ask(team):
    submitted(asking(team, {"Question": "Will v2 ship by March 31?"}))
    (card,) = team.slack.cards(team.channel)
    assert "Closes Mar 31" in card.words
    assert "/forecast Will v2 ship by March 31?" in team.told(team.ana)


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({"Question": "Outages in May?", "If it is a number": "A count"}, "Outages in May? scale: count"),
        (
            {
                "Question": "Will we renew?",
                "Your forecast": "70",
                "Deadline": "end of March",
                "How it resolves": "the contract\nis signed",
                "Tags": "sales",
                "People's forecasts": "Hidden",
            },
            "Will we renew? 70 tags: sales closes: end of March hidden\nresolves if the contract is signed",
        ),
        (
            {"Question": "Who wins?", "Options": "Acme, Inc.\nGlobex", "Your forecast": "Globex 60%"},
            "Who wins? Globex 60% options: Acme, Inc.; Globex",
        ),
        (
            {"Question": "Signups", "The answer will be": "A number", "Or pick": "2031-07-05"},
            "Signups kind: number closes: 2031-07-05",
        ),
        (
            {"Question": "When will v2 ship?", "Your forecast": "Mar 1 to Jun 1"},
            "When will v2 ship? Mar 1 to Jun 1",
        ),
    ],
)
def test_the_ask_form_and_the_command_that_it_shows_ask_the_same(team, fields, command):
    submitted(asking(team, fields))
    assert command in team.told(team.ana)
    team.ask(command)
    by_form, by_hand = map(team.question, team.slack.cards(team.channel))
    assert by_form.ask == by_hand.ask
    assert [entry.label for entry in by_form.entries] == [entry.label for entry in by_hand.entries]
    assert bool(by_form.forecasts) == ("Your forecast" in fields)


def test_nothing_in_a_title_is_taken_for_a_setting(team):
    title = "Is x < 3 & y > 4? hidden tags: a <!channel>"
    submitted(asking(team, {"Question": title}))
    question = team.store.questions.get(1)
    assert (question.title.label, question.tags, question.ask.hidden) == (title, (), False)
    assert "Same as typing" not in team.told(team.ana)


@pytest.mark.parametrize(
    ("fields", "label", "error"),
    [
        ({"Question": "???"}, "Question", "needs some words"),
        ({"Question": "   "}, "Question", "needed"),
        ({"Deadline": "whenever"}, "Deadline", "not a date"),
        ({"Deadline": "3/4/2031"}, "Deadline", "3/4/2031"),
        ({"Or pick": "2030-01-01"}, "Or pick", "passed"),
        ({"Deadline": "Friday", "Or pick": "2031-07-05"}, "Deadline", "not both"),
        ({"The answer will be": "One of several"}, "Options", "options"),
        ({"Options": "Acme\nacme"}, "Options", "the same"),
        ({"Your forecast": "150%"}, "Your forecast", "100%"),
        ({"Your forecast": "1"}, "Your forecast", "1% or 100%"),
        ({"Your forecast": "70% that we slip"}, "Your forecast", "just the figures"),
        ({"Your forecast": "I am fairly sure"}, "Your forecast", "just the figures"),
        ({"How it resolves": "resolves if"}, "How it resolves", "Say how"),
        ({"Tags": "x" * 41}, "Tags", "40 characters"),
    ],
)
def test_a_mistake_in_asking_is_shown_by_its_field(team, fields, label, error):
    assert error in error_beside(asking(team, {"Question": "Will it rain?"} | fields), label)
    assert not team.slack.cards(team.channel)


def test_the_form_asks_a_private_question_in_the_bots_dm(team):
    submitted(asking(team, {"Question": "Will I run today?"}, channel=team.ana.dm))
    assert len(team.slack.cards(team.ana.dm)) == 1


def test_a_deadline_is_read_in_the_askers_zone(team):
    tokyo = team.slack.person("ben", zone="Asia/Tokyo")
    submitted(asking(team, {"Question": "Will it rain?", "Or pick": "2031-02-01"}, tokyo))
    assert team.store.questions.get(1).closes % 86400 == 15 * 3600


BASE_RATE, WHAT_WE_KNOW, TELLS = "Add a base rate", "What do you know", "What does it tell us"
TRAIL_FORMS = [
    (
        "yesno",
        BASE_RATE,
        {"Which past cases": "our releases", "How many such": "23", "In how many": "4"},
        "base rate 4 of 23: our releases",
    ),
    ("yesno", BASE_RATE, {WHAT_WE_KNOW: "percentage", "How often": "84"}, "base rate 84%"),
    ("choice", BASE_RATE, {"it Acme": "5", "it Globex": "2"}, "base rate Acme 5, Globex 2, Other 0"),
    ("choice", BASE_RATE, {WHAT_WE_KNOW: "level"}, "prior Acme 33.33%, Globex 33.33%, Other 33.33%"),
    ("number", BASE_RATE, {"What was the number": "12\n15\n1,031\n9"}, "base rate 12; 15; 1,031; 9"),
    (
        "number",
        BASE_RATE,
        {WHAT_WE_KNOW: "range", "less than": "20", "more than": "1.5k"},
        "prior 20 to 1,500",
    ),
    ("date", BASE_RATE, {"How long": "3 weeks, 5 wks, 40 days"}, "base rate 3 weeks, 5 weeks, 40 days"),
    (
        "date",
        BASE_RATE,
        {WHAT_WE_KNOW: "range", "earlier": "2031-04-01", "later": "2031-08-01", "never": "10"},
        "prior Apr 1 2031 to Aug 1 2031 never 10%",
    ),
    ("yesno", "Add evidence", LOAD_TEST, "evidence 90% vs 30%: Load test passed"),
    (
        "yesno",
        "Add evidence",
        {SEEN: "QA is behind", "weigh it": "gut", "Which way": "Strong sign of no"},
        "strong evidence against: QA is behind",
    ),
    (
        "choice",
        "Add evidence",
        {SEEN: "Demo", "Which option": "Globex", "If that is": "80", "another option": "20"},
        "evidence Acme 20%, Globex 80%, Other 20%: Demo",
    ),
    ("choice", "Add evidence", {SEEN: "Left", TELLS: "rules", "Which option": "Acme"}, "rule out Acme: Left"),
    (
        "number",
        "Add evidence",
        {SEEN: "Poll", TELLS: "estimate", "What number": "30", "Give or": "±4"},
        "estimate 30 ± 4 95% CI: Poll",
    ),
    (
        "number",
        "Add evidence",
        {
            SEEN: "Poll",
            TELLS: "estimate",
            "What number": "30",
            "Give or": "4",
            "How sure": "two times in three",
        },
        "estimate 30 ± 4: Poll",
    ),
    (
        "number",
        "Add evidence",
        {SEEN: "So far", TELLS: "rules", "impossible": "below", "the limit": "20"},
        "rule out below 20: So far",
    ),
    (
        "date",
        "Add evidence",
        {SEEN: "Plan", TELLS: "estimate", "What day": "2031-05-01", "Give or": "2 weeks"},
        "estimate May 1 2031 ± 14 days 95% CI: Plan",
    ),
    (
        "date",
        "Add evidence",
        {SEEN: "Freeze", TELLS: "rules", "impossible": "before", "the limit": "2031-04-01"},
        "rule out before Apr 1 2031: Freeze",
    ),
    (
        "number",
        "Add evidence",
        {SEEN: "Buzz", "Which way": "Strong sign of higher"},
        "strong evidence higher: Buzz",
    ),
    (
        "date",
        "Add evidence",
        {SEEN: "Ahead", "Which way": "Moderate sign of sooner"},
        "moderate evidence sooner: Ahead",
    ),
    ("date", "Add evidence", {SEEN: "Checked", TELLS: "not happened yet"}, "not yet: Checked"),
]


@pytest.mark.parametrize(
    ("kind", "button", "fields", "line"), TRAIL_FORMS, ids=[row[-1] for row in TRAIL_FORMS]
)
def test_a_trail_form_previews_records_and_shows_its_line(team, kind, button, fields, line):
    card = started(team, kind)
    form = opened(team.ben, card, button, fields)
    assert line in form.words
    assert "e2 · " in form.words
    assert team.question(card).last_number == 1
    submitted(form)
    assert team.question(card).line(2).text == line
    assert last_entry_could_be_typed(team, card)
    assert line in team.told(team.ben)
    assert line in team.receipts(card)[-1]


@pytest.mark.parametrize(
    ("kind", "button", "fields", "label", "error"),
    [
        ("yesno", "Add evidence", LOAD_TEST | {IF_YES: "likely"}, IF_YES, "just a chance"),
        ("yesno", "Add evidence", LOAD_TEST | {IF_YES: "0"}, IF_YES, "proof"),
        ("yesno", "Add evidence", LOAD_TEST | {IF_YES: "1"}, IF_YES, "1% or 100%"),
        ("yesno", "Add evidence", LOAD_TEST | {IF_NO: "130%"}, IF_NO, "100%"),
        ("yesno", "Add evidence", LOAD_TEST | {IF_NO: "30% doubt 50%"}, IF_NO, "just a chance"),
        ("yesno", BASE_RATE, {"How many such": "2.5", "In how many": "1"}, "How many such", "whole number"),
        ("yesno", BASE_RATE, {"How many such": "0", "In how many": "0"}, "How many such", "at least one"),
        ("yesno", BASE_RATE, {"How many such": "3", "In how many": "4"}, "In how many", "4 successes in 3"),
        ("choice", BASE_RATE, {"it Globex": "-2"}, "Globex", "whole number"),
        ("choice", BASE_RATE, {}, "Acme", "at least one past case"),
        ("number", BASE_RATE, {"What was the number": "12"}, "What was", "at least two"),
        ("number", BASE_RATE, {"What was the number": "12, lots"}, "What was", "a number"),
        ("number", BASE_RATE, {WHAT_WE_KNOW: "range", "less": "50", "more": "10"}, "less than", "backwards"),
        (
            "number",
            "Add evidence",
            {SEEN: "x", TELLS: "estimate", "What number": "1e999", "Give or": "1"},
            "What number",
            "size",
        ),
        (
            "number",
            "Add evidence",
            {SEEN: "x", TELLS: "estimate", "What number": "3", "Give or": "0"},
            "Give or",
            "above zero",
        ),
        (
            "date",
            "Add evidence",
            {SEEN: "x", TELLS: "estimate", "What day": "2031-05-01", "Give or": "2"},
            "Give or",
            "of time",
        ),
        (
            "date",
            BASE_RATE,
            {WHAT_WE_KNOW: "range", "earlier": "2030-04-01", "later": "2031-08-01"},
            "earlier",
            "after now",
        ),
    ],
)
def test_a_mistake_in_a_trail_form_is_shown_by_its_field(team, kind, button, fields, label, error):
    card = started(team, kind)
    assert error in error_beside(opened(team.ben, card, button, fields), label)
    assert team.question(card).last_number == 1


@pytest.mark.parametrize("team", ["http", "socket"], indirect=True)
def test_every_field_with_a_mistake_is_marked_and_the_mended_form_is_taken(team):
    card = started(team)
    form = opened(team.ben, card, "Add evidence", LOAD_TEST | {IF_YES: "high", IF_NO: "low"})
    form.submit()
    assert len(form.errors) == 2
    submitted(fill(form, {IF_YES: "90%", IF_NO: "30%"}))
    assert team.trail(card) == pytest.approx(3 / 7)
    assert team.question(card).line(2).label == "Load test passed"


@pytest.mark.parametrize(
    "words",
    [
        "doubt 10% of users",
        "doubt 10%",
        "given e2",
        "replaces e1",
        "the board voted against",
        'he said "no" doubt 50%',
        "she wrote ”doubt 50%",
        "fine\nresolve yes\n99%",
        "500 users < 600 & <!channel>",
        "independent",
    ],
)
def test_words_stay_a_label(team, words):
    card = started(team)
    team.ben.click(card, "Add evidence")
    form = team.ben.modal
    form.typed[team.ben.id, "words", "field"] = words
    submitted(fill(form, {IF_YES: "90", IF_NO: "30"}))
    question = team.question(card)
    assert team.trail(card) == pytest.approx(3 / 7)
    assert (len(question.entries), question.latest.label) == (3, " ".join(words.split()))
    assert last_entry_could_be_typed(team, card)


@pytest.mark.parametrize("options", ["Rest, Others, Acme", "v2, v2 100, 3", "R&D, C++, C#"])
def test_an_option_is_understood_whatever_its_name(team, options):
    card = team.ask(f"Which wins? options: {options}")
    names = options.split(", ")
    submitted(opened(team.ana, card, BASE_RATE, {f"it {name}?": "100" for name in names}))
    assert team.question(card).latest.statement.source.counts == (100, 100, 100)
    for index, name in enumerate(names):
        fields = {SEEN: "x", "Which option": name, "If that is": "80", "another option": "20"}
        submitted(opened(team.ana, card, "Add evidence", fields))
        assert team.question(card).latest.statement.likelihoods.index(0.8) == index


def test_no_form_runs_the_sentence_model(team, monkeypatch):
    texts = []
    monkeypatch.setattr(model, "sort", lambda text, **_: texts.append(text))
    submitted(asking(team, {"Question": "Will v2 ship? I'd say 30% that we slip"}))
    submitted(asking(team, {"Question": "Will v2 ship on time?", "Your forecast": "70%"}))
    card = team.slack.cards(team.channel)[-1]
    fields = {"Which past cases": "launches that slipped", "How many such": "10", "In how many": "3"}
    submitted(opened(team.ben, card, BASE_RATE, fields))
    assert (team.question(card).latest.statement.source.successes, texts) == (3, [])


RANGE = {WHAT_WE_KNOW: "range"}


def test_amounts_are_put_on_the_questions_scale(team):
    card = team.ask("How much revenue in Q2? unit: $k")
    submitted(opened(team.ben, card, BASE_RATE, RANGE | {"less than": "$45k", "more than": "60"}))
    source = team.question(card).latest.statement.source
    assert (source.low, source.high) == (45, 60)
    submitted(
        opened(
            team.ben,
            card,
            "Add evidence",
            {SEEN: "x", TELLS: "estimate", "What number": "$50k", "Give or": "10%", "How sure": "two times"},
        )
    )
    estimate = team.question(card).latest.statement
    assert (estimate.value, estimate.spread) == (50, 5)
    submitted(opened(team.ana, card, "Resolve…", {"What was": "$0.052M"}))
    assert team.question(card).resolution.statement.outcome == 52


@pytest.mark.parametrize(
    ("button", "fields", "label", "error"),
    [
        (BASE_RATE, RANGE | {"less than": "€40k", "more than": "€60k"}, "less than", "is in “€”"),
        (BASE_RATE, {"What was the number": "2 days, 3 days"}, "What was", "is in “days”"),
        (
            BASE_RATE,
            RANGE | {"less than": "2", "more than": "5M"},
            "less than",
            "“prior 2,000,000 to 5,000,000” or “prior 2 to 5,000,000”",
        ),
        (
            BASE_RATE,
            {"What was the number": "40, 60"},
            "What was",
            "“base rate 40,000; 60,000” or “base rate 40, 60”",
        ),
        ("Resolve…", {"What was": "52"}, "What was", "“resolve $52,000” or “resolve $52”"),
    ],
)
def test_a_foreign_unit_or_a_scale_in_doubt_is_refused(team, button, fields, label, error):
    card = team.ask("How much revenue in Q2? unit: $")
    team.talk(card, "ana: prior 45k to 55k")
    assert error in error_beside(opened(team.ana, card, button, fields), label)
    assert len(team.question(card).entries) == 2


def test_an_option_called_ambiguous_can_win(team):
    card = team.ask("Which verdict? options: clear, ambiguous")
    submitted(opened(team.ana, card, "Resolve…", {"What was": "ambiguous"}))
    assert team.question(card).resolution.statement.outcome == 1


def test_the_edit_form_adds_an_option(team):
    card = started(team, "choice")
    form = opened(team.ana, card, "Edit…", {"Add an option": "acme"})
    assert "The answer will be" not in form.words
    assert "an option already" in error_beside(form, "Add an option")
    submitted(form.fill("Add an option", "Initech, Inc."))
    assert team.question(card).ask.options == ("Acme", "Globex", "Other", "Initech, Inc.")


def test_the_edit_form_changes_the_kind_until_something_is_said(team):
    card = team.ask("Q2 revenue ($k)? kind: yes/no")
    form = opened(team.ana, card, "Edit…", {"The answer will be": "One of several"})
    assert "options" in error_beside(form, "The answer will be")
    submitted(form.fill("Options", "Low\nHigh"))
    assert team.question(card).ask.options == ("Low", "High")
    submitted(opened(team.ana, card, "Edit…", {"The answer will be": "A number"}))
    ask = team.question(card).ask
    assert (ask.kind, ask.options, ask.unit) == ("number", (), "$k")
    form = opened(team.ana, card, "Edit…", {"The answer will be": "A date"})
    team.talk(card, "ben: 40 to 60")
    assert "can no longer change" in error_beside(form, "The answer will be")


def test_the_edit_form_changes_the_scale_if_all_that_was_said_fits(team):
    card = team.ask("How much will it be?")
    team.talk(card, "ben: prior 50 to 120")
    form = opened(team.ana, card, "Edit…", {"The number is": "A share"})
    assert "e1 does not fit" in error_beside(form, "The number is")
    submitted(fill(form, {"The number is": "A count"}))
    assert (team.question(card).ask.scale, team.trail(card).median) == ("count", 77)


def test_a_share_takes_a_sample_from_the_evidence_form(team):
    card = team.ask("What percentage of trials will convert?")
    team.talk(card, "ana: prior 2% to 6%")
    fields = {SEEN: "Pilot", TELLS: "a sample", "How many were": "1,000", "How many of them": "30"}
    submitted(opened(team.ben, card, "Add evidence", fields))
    assert last_entry_could_be_typed(team, card)
    assert team.trail(card).median == pytest.approx(3.15, abs=0.05)


def test_a_form_is_redrawn_if_the_kind_has_changed_under_it(team):
    card = team.ask(QUESTIONS["date"])
    form = opened(team.ben, card, "Add evidence", {SEEN: "Checked", TELLS: "not happened yet"})
    team.talk(card, "ana: kind: yes/no")
    form.submit()
    submitted(fill(form, {IF_YES: "90", IF_NO: "30"}))
    assert team.question(card).latest.text == "evidence 90% vs 30%: Checked"


def test_the_preview_follows_the_typing(team):
    form = opened(team.ben, started(team), "Add evidence", {IF_YES: "90"})
    assert "Fill in the above" in form.words
    assert "20% → 43%" in form.fill(IF_NO, "30").words
    assert "20% → 69%" in form.fill(IF_NO, "10").words
    assert "proof" in form.fill(IF_NO, "0").words
    assert "→" not in form.words


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_preview_shows_the_last_key_of_a_fast_typist(team, order):
    form = opened(team.ben, started(team), "Add evidence", {IF_YES: "90"})
    block = next(block for block in form.blocks if block["block_id"].startswith("if_no"))
    keys = [team.ben.use(form, block, block["element"], text, deliver=False) for text in ("3", "30")]
    for index in order:
        keys[index].deliver()
    assert "20% → 43%" in form.words


def test_a_form_whose_redrawing_was_lost_is_redrawn_on_submission(team):
    card = started(team)
    form = opened(team.ben, card, "Add evidence", LOAD_TEST)
    team.slack.fail("views.update", 500)
    form.fill("weigh it", "gut").submit()
    assert team.question(card).last_number == 1
    submitted(form.fill("Which way", "Weak sign of yes"))
    assert team.question(card).latest.text == "weak evidence for: Load test passed"


def test_hidden_forecasts_stay_out_of_forms(team):
    card = team.ask("Will we renew? 77% hidden")
    team.talk(card, "ana: prior 20%")
    form = opened(team.ben, card, "Add evidence", LOAD_TEST)
    assert "20% → 43%" in form.words
    assert "77" not in form.words


def test_a_form_that_is_submitted_twice_records_once(team):
    card = started(team)
    form = opened(team.ben, card, "Add evidence", LOAD_TEST)
    again = team.ben.interaction("view_submission", view=form.json())
    submitted(form)
    again.deliver()
    assert team.question(card).last_number == 2


@pytest.mark.faulty
def test_a_failed_write_keeps_the_form_for_another_try(team, monkeypatch):
    card = started(team)
    form = opened(team.ben, card, "Add evidence", LOAD_TEST)

    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(team.store.questions, "append", full)
        assert "could not save" in error_beside(form, SEEN)
    submitted(form)
    assert team.trail(card) == pytest.approx(3 / 7)


def test_a_form_that_will_not_open_gives_the_line_to_type(team):
    card = started(team)
    team.slack.fail("views.open", "expired_trigger_id", times=2)
    team.ben.click(card, "Add evidence")
    assert "/forecast Q1 evidence 80% vs 40%" in team.told(team.ben)
    assert "/forecast Will v2 ship" in team.run(team.ben, "")


def test_someone_who_has_left_can_neither_preview_nor_submit(team):
    card = started(team)
    form = opened(team.ben, card, "Add evidence")
    team.slack.remove(team.channel, "ben")
    assert "43%" not in fill(form, LOAD_TEST).words
    assert "Join the channel" in error_beside(form, SEEN)


def test_someone_from_another_workspace_can_add_evidence(team):
    card, eve = started(team), team.slack.person("eve", external=True)
    submitted(opened(eve, card, "Add evidence", LOAD_TEST))
    assert team.question(card).latest.author == eve.id


def test_evidence_is_refused_if_the_question_was_resolved_meanwhile(team):
    card = started(team)
    form = opened(team.ben, card, "Add evidence", LOAD_TEST)
    team.talk(card, "ana: resolve yes")
    assert "is resolved" in error_beside(form, SEEN)


@pytest.mark.parametrize(
    ("kind", "fields", "line", "outcome"),
    [
        ("yesno", {"What was": "No", "When did": "2031-01-08"}, "resolve no on Jan 8 2031", "no"),
        ("yesno", {"What was": "cannot be judged"}, "resolve ambiguous", "ambiguous"),
        ("choice", {"What was": "Globex"}, "resolve Globex", 1),
        ("number", {"What was": "1.2k", "When did": "2031-01-08"}, "resolve 1,200 on Jan 8 2031", 1200),
        ("number", {"turn out": "cannot be judged"}, "resolve ambiguous", "ambiguous"),
        (
            "date",
            {"which day": "2031-01-08", "When did": "2031-01-08"},
            "resolve Jan 8 2031 on Jan 8 2031",
            22287.5,
        ),
        ("date", {"turn out": "never"}, "resolve never", "never"),
    ],
)
def test_resolving(team, kind, fields, line, outcome):
    card = team.ask(QUESTIONS[kind])
    submitted(opened(team.ana, card, "Resolve…", fields))
    resolution = team.question(card).resolution.statement
    assert (resolution.outcome, bool(resolution.known_at)) == (outcome, "When did" in fields)
    assert line in team.told(team.ana)


def test_mistakes_in_resolving(team):
    form = opened(team.ana, team.ask(QUESTIONS["number"]), "Resolve…", {"What was": "12 or so"})
    assert "just a number" in error_beside(form, "What was")
    assert "to come" in error_beside(fill(form, {"What was": "12", "When did": "2031-01-09"}), "When did")


@pytest.mark.parametrize("button", ["Edit…", "Resolve…"])
def test_only_the_owner_opens_and_submits_the_managing_forms(team, button):
    card = team.ask()
    team.ben.click(card, button)
    assert team.ben.modal is None
    assert "Only the asker" in team.told(team.ben)
    form = opened(team.ana, card, button, {"What was": "Yes"} if button == "Resolve…" else {"Tags": "x"})
    team.talk(card, "ana: owner @cy")
    assert "Only the asker" in error_beside(form, "")


@pytest.mark.parametrize(
    ("kind", "fields", "line"),
    [
        (
            "choice",
            {"Question": "Which is it by 3/4/2031? tags: a"},
            "title: Which is it by 3/4/2031? tags: a",
        ),
        ("number", {"How it resolves": "if the board\nsays so"}, "resolves if the board says so"),
        ("date", {"Deadline": "Apr 15"}, "closes Apr 15 2031"),
        ("yesno", {"Or pick": "2031-04-15"}, "closes Apr 15 2031"),
        ("yesno", {"Tags": "Launch #q3"}, "tags launch, q3"),
        ("yesno", {"Owner": "U0BEN"}, "owner @U0BEN"),
    ],
)
def test_an_edit_records_only_what_changed(team, kind, fields, line):
    card = team.ask(QUESTIONS[kind])
    submitted(opened(team.ana, card, "Edit…", fields))
    assert [entry.text for entry in team.question(card).entries[1:]] == [line]
    assert last_entry_could_be_typed(team, card)
    assert line.replace("U0BEN", "ben") in team.told(team.ana)


def test_an_edit_can_clear_the_deadline_and_tags_and_hand_over_at_once(team):
    card = team.ask("Will v2 ship by March 31? tags: launch")
    submitted(opened(team.ana, card, "Edit…", {"Deadline": "", "Tags": "", "Owner": team.ben}))
    question = team.question(card)
    assert (question.closes, question.tags, question.owner) == (None, (), team.ben.id)


def test_an_edit_leaves_a_past_deadline_and_a_rival_edit_alone(team):
    card = team.ask("Will v2 ship by March 31?\nresolves if it is on sale")
    team.wait(days=100)
    form = opened(team.ana, card, "Edit…", {"Tags": "late"})
    team.talk(card, "ana: title Will v2 be on sale by March 31?")
    submitted(form)
    assert [entry.text for entry in team.question(card).entries[3:]] == ["tags late"]


def test_an_edit_with_a_mistake_changes_nothing(team):
    card = team.ask()
    form = opened(team.ana, card, "Edit…", {"Question": "Will v3 ship?", "Deadline": "Jan 1, 2030"})
    assert "passed" in error_beside(form, "Deadline")
    assert "not both" in error_beside(form.fill("Or pick", "2031-05-01"), "Deadline")
    assert len(team.question(card).entries) == 1


def test_deleting_takes_a_confirmation(team):
    card = team.ask()
    edit = opened(team.ana, card, "Edit…")
    confirmation = opened(team.ana, edit, "Delete this question")
    assert error_beside(confirmation, "cannot be undone")
    confirmation.close()
    assert team.ana.modal is edit
    assert team.question(card)
    submitted(opened(team.ana, edit, "Delete this question", {"cannot be undone": "Delete it"}))
    assert team.store.questions.get(1) is None
    assert card.gone


def digest_form(team, fields):
    team.run(team.ana, "settings")
    return opened(team.ana, team.ana.whispers[-1], "Change the summary", fields)


@pytest.mark.parametrize(
    ("fields", "line", "shown"),
    [
        (
            {"On": "Friday", "At": "16:00", "Time zone": "paris time"},
            "digest weekly fri 16:00 Europe/Paris",
            "every Friday at 16:00, Europe/Paris",
        ),
        ({"How often": "Every day"}, "digest daily 09:00", "every day at 09:00, UTC"),
        (
            {"How often": "Every month", "On": "Day 15"},
            "digest monthly 15 09:00",
            "monthly on day 15",
        ),
        ({"How often": "Never"}, "digest off", "Summary: off"),
    ],
)
def test_scheduling_the_summary(team, fields, line, shown):
    submitted(digest_form(team, fields))
    assert f"/forecast {line}" in team.told(team.ana)
    assert shown in team.run(team.ana, "settings")
    submitted(digest_form(team, {}))
    assert shown in team.run(team.ana, "settings")


def test_an_unknown_time_zone_is_shown_by_its_field(team):
    assert "Europe/Paris" in error_beside(digest_form(team, {"Time zone": "Mars"}), "Time zone")


@pytest.mark.parametrize(
    ("kind", "formula"),
    [("number", "2k to 4k visits * 2% to 5%"), ("date", "1 to 2 weeks visits + (3 to 9 days)")],
)
def test_a_starting_point_can_be_worked_out_from_parts(team, kind, formula):
    card = team.ask(QUESTIONS[kind])
    fields = {"Which past cases": "The plan", "What do you know": "I can work it out from its parts"}
    form = opened(team.ana, card, "Add a base rate", fields | {"How do the parts": f"{formula} ^ 2"})
    assert "can't read the formula from" in error_beside(form, "How do the parts")
    submitted(fill(form, {"How do the parts": formula}))
    assert f"{formula.replace('*', '×')} (The plan)" in card.words
    assert last_entry_could_be_typed(team, card)


def test_a_decision_can_be_asked_for_and_changed_back_before_it_has_a_payoff(team):
    submitted(
        asking(team, {"Question": "Our office?", "The answer will be": "A decision", "Options": "A, B"})
    )
    (card,) = team.slack.cards(team.channel)
    assert (team.question(card).ask.kind, team.question(card).ask.options) == ("decision", ("A", "B"))
    submitted(opened(team.ana, card, "Edit", {"The answer will be": "One of several"}))
    assert (team.question(card).ask.kind, team.question(card).ask.options) == ("choice", ("A", "B"))
