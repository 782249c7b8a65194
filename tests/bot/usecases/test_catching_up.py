"""`catch up`: what the thread holds that the trail does not, recorded through one form."""

import json
import threading
import time

import pytest

from bot import model
from bot.usecases import routine
from bot.usecases.threads.arrows import STRONG_UP
from tests.bot.slack.test_forms import QUESTIONS, error_beside, fill, submitted

CLASS = "3 of our last 10 launches shipped on time"
NEWS = "The load test passed this morning"
BAD_NEWS = "QA found three new blockers today"
OPPOSITE = "20% chance we slip"
WEAK = 2**0.5


@pytest.fixture
def card(team):
    return team.ask()


def press(team, card, person):
    person.reply(card, "@oddsmith catch up")
    person.click(person.whispers[-1], "Go through the thread")


def filled(person):
    deadline = time.monotonic() + 60
    while "One moment" in person.modal.words:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return person.modal


def catch_up(team, card, person=None):
    press(team, card, person or team.cy)
    return filled(person or team.cy)


def listed(form):
    return [block["label"]["text"] for block in form.blocks if block["type"] == "input"]


def lines(team, card):
    return [(line.author, line.source, line.label) for line in team.question(card).trail.lines]


def odds(team, card):
    return pytest.approx(team.trail(card) / (1 - team.trail(card)))


def stored(team):
    team.store.db.scrub()
    return b"".join(path.read_bytes() for path in team.path.parent.iterdir())


def test_what_is_picked_is_recorded_as_its_writers(team, card):
    past, news = team.ben.reply(card, CLASS), team.dee.reply(card, NEWS)
    team.talk(card, "ana: lunch anyone?", f"ana: {BAD_NEWS}", "ana: 70%")
    form = catch_up(team, card)
    assert listed(form) == [f"ben: “{CLASS}”", f"dee: “{NEWS}”", f"ana: “{BAD_NEWS}”"]
    assert "Nothing is picked" in error_beside(form, CLASS)
    submitted(fill(form, {CLASS: "3 of 10", NEWS: "to yes", BAD_NEWS: "Leave it out"}))
    assert lines(team, card) == [(team.ben.id, past.ts, CLASS), (team.dee.id, news.ts, NEWS)]
    assert odds(team, card) == WEAK / 2
    assert len(team.receipts(card)) == 2 and "cy's arrow" in team.receipts(card)[1]
    assert "Recorded 2 messages" in team.told(team.cy)
    assert listed(catch_up(team, card)) == [f"ana: “{BAD_NEWS}”"]
    assert b"blockers" not in stored(team) and b"lunch" not in stored(team)


def test_deleting_a_message_withdraws_and_erases_it(team, card):
    messages = team.ben.reply(card, CLASS), team.dee.reply(card, NEWS)
    submitted(fill(catch_up(team, card), {CLASS: "7 of 10", NEWS: "to no"}))
    assert odds(team, card) == 2 / WEAK
    for message in messages:
        message.delete()
    assert lines(team, card) == []
    assert b"launches" not in stored(team) and b"load test passed this" not in stored(team)


def test_news_outlasts_the_reading_of_reactions_and_gives_way_to_a_real_arrow(team, card):
    news = team.talk(card, "ana: prior 50%", f"ben: {NEWS}")
    submitted(fill(catch_up(team, card), {NEWS: "to yes"}))
    team.dee.react(news, STRONG_UP)
    team.dee.react(news, STRONG_UP, on=False)
    routine.catch_up(team.store)
    team.restart()
    assert odds(team, card) == WEAK
    team.cy.react(news, STRONG_UP)
    assert odds(team, card) == 4


def test_the_writers_own_offer_does_not_count_it_twice(team, card):
    team.ben.reply(card, CLASS)
    offer = team.ben.whispers[-1]
    submitted(fill(catch_up(team, card), {CLASS: "7 of 10"}))
    team.ben.click(offer, "3 of 10")
    assert (len(lines(team, card)), odds(team, card)) == (1, 1 / 2)


def test_only_ones_own_latest_forecast_is_listed(team, card):
    team.talk(card, "cy: 40% chance we slip", f"cy: {OPPOSITE}", "ben: 30% chance we slip")
    team.talk(card, "dee: 10% chance we slip", "dee: 55%")
    form = catch_up(team, card)
    assert listed(form) == [f"cy: “{OPPOSITE}”"]
    assert "1 other person has a forecast" in form.words and "30%" not in form.words
    submitted(form.fill(OPPOSITE, "80%"))
    assert team.forecasts(card) == {"cy": 0.8, "dee": 0.55}


def test_a_forecast_that_has_been_overtaken_is_refused(team, card):
    team.cy.reply(card, OPPOSITE)
    form = catch_up(team, card).fill(OPPOSITE, "80%")
    team.cy.reply(card, "55%")
    assert "forecast since" in error_beside(form, OPPOSITE)


def test_hidden_forecasts_stay_hidden(team):
    card = team.ask("Will v2 ship by March 31? 77% hidden")
    team.talk(card, f"cy: {OPPOSITE}", "ben: 30% chance we slip")
    form = catch_up(team, card)
    assert "77" not in form.words and "other person" not in form.words
    assert "Only forecasts are hidden" in form.words
    submitted(form.fill(OPPOSITE, "80%"))
    assert team.forecasts(card)["cy"] == 0.8
    assert "80%" not in card.words + "".join(team.receipts(card))


@pytest.mark.parametrize(
    ("kind", "text", "pick", "holds"),
    [
        (
            "choice",
            "Globex just lost its security certification",
            "against Globex",
            {"likelihoods": (1, 1 / WEAK, 1)},
        ),
        ("number", "The ad campaign launched today and traffic has doubled", "higher", {"ratio": WEAK}),
        ("date", BAD_NEWS, "later", {"ratio": WEAK}),
    ],
)
def test_news_on_the_other_kinds_of_question(team, kind, text, pick, holds):
    card = team.ask(QUESTIONS[kind])
    team.ben.reply(card, text)
    submitted(catch_up(team, card).fill(text, pick))
    for name, value in holds.items():
        assert getattr(team.question(card).line(1).statement, name) == pytest.approx(value)


def test_a_reading_that_is_not_in_doubt_is_a_box_to_tick(team):
    card, text = team.ask(QUESTIONS["number"]), "Previous quarters were 120, 150, 310 and 90"
    team.ben.reply(card, text)
    submitted(catch_up(team, card).fill(text, ["base rate 120, 150, 310, 90"]))
    assert team.question(card).line(1).statement.source.cases == (120, 150, 310, 90)


def test_a_reading_too_long_for_its_caption_is_spelled_out(team):
    card = team.ask(f"Which vendor wins? options: Acme, Globex, {'Somebody else altogether ' * 2}")
    team.ben.reply(card, "In past tenders Acme won 5 times and Globex won 2 times")
    form = catch_up(team, card)
    assert "Acme 5, Globex 2, Somebody else altogether Somebody else altogether 0" in form.words
    submitted(form.fill("past tenders", "1. base rate"))
    assert team.question(card).line(1).statement.source.counts == (5, 2, 0)


def test_an_added_option_makes_the_list_out_of_date(team):
    card = team.ask(QUESTIONS["choice"])
    team.ben.reply(card, BAD_NEWS)
    form = catch_up(team, card).fill(BAD_NEWS, "for Other")
    team.ana.reply(card, "add option Initech")
    assert "question has changed" in error_beside(form, BAD_NEWS)


def test_a_list_that_a_restart_has_lost_says_so(team, card, monkeypatch):
    team.ben.reply(card, NEWS)
    form = catch_up(team, card).fill(NEWS, "to yes")
    monkeypatch.setattr("bot.slack.forms.catching_up._lists", {})
    assert "catch up again" in error_beside(form, NEWS)


@pytest.mark.parametrize("change", ["edit", "delete", "record"])
def test_a_message_that_has_changed_holds_up_the_whole_form(team, card, change):
    team.ben.reply(card, CLASS)
    news = team.dee.reply(card, "The load test passed")
    news.edit(NEWS)
    form = fill(catch_up(team, card), {CLASS: "3 of 10", NEWS: "to yes"})
    if change == "edit":
        news.edit("The load test failed this morning")
    elif change == "delete":
        news.delete()
    else:
        team.ana.react(news, STRONG_UP)
    assert "since" in error_beside(form, NEWS)
    assert not team.question(card).trail.starts
    submitted(form.fill(NEWS, "Leave it out"))
    assert len(team.question(card).trail.starts) == 1


def test_a_form_that_is_submitted_twice_records_once(team, card):
    team.ben.reply(card, CLASS)
    form = catch_up(team, card).fill(CLASS, "3 of 10")
    again = team.cy.interaction("view_submission", view=form.json())
    submitted(form)
    again.deliver()
    assert len(team.question(card).entries) == 2


def test_what_was_retracted_stays_out(team, card):
    team.ben.reply(card, CLASS)
    submitted(catch_up(team, card).fill(CLASS, "3 of 10"))
    team.ben.reply(card, "retract e1")
    form = catch_up(team, card)
    assert "nothing in the thread to add" in form.words and "submit" not in form.data


def test_replies_whose_events_were_lost_are_found(team, card):
    team.ben.reply(card, "prior 50%", deliver=False)
    news = team.ben.reply(card, NEWS, deliver=False)
    submitted(catch_up(team, card).fill(NEWS, "to yes"))
    assert odds(team, card) == WEAK
    news.delete()
    assert odds(team, card) == 1


def test_each_reply_is_read_knowing_whether_it_follows_an_aside(team, card, monkeypatch):
    aside = team.ana.reply(card, "unrelated, but what time is the all-hands tomorrow?")
    team.talk(card, "ben: at noon", "dee: thanks")
    marks = team.store.messages
    with team.store.write():
        marks.put(team.channel.id, aside.ts, marks.get(team.channel.id, aside.ts)._replace(aside=True))
    read, sort = {}, model.sort

    def watched(text, **context):
        read[text] = context["after_aside"]
        return sort(text, **context)

    monkeypatch.setattr(model, "sort", watched)
    catch_up(team, card)
    assert (read["at noon"], read["thanks"]) == (True, False)


def test_the_click_is_acknowledged_and_others_can_write_while_the_thread_is_read(team, card, monkeypatch):
    team.ben.reply(card, NEWS)
    sort, reading, go_on = model.sort, threading.Event(), threading.Event()

    def slowly(text, **context):
        if text == NEWS:
            reading.set()
            go_on.wait(30)
        return sort(text, **context)

    monkeypatch.setattr(model, "sort", slowly)
    press(team, card, team.cy)
    assert reading.wait(30) and "One moment" in team.cy.modal.words
    team.ana.reply(card, "70%")
    assert team.forecasts(card) == {"ana": 0.7}
    go_on.set()
    assert listed(filled(team.cy)) == [f"ben: “{NEWS}”"]


@pytest.mark.parametrize(
    ("method", "error", "says"),
    [
        ("conversations.replies", "missing_scope", "would not give me the thread"),
        ("conversations.replies", 500, "would not give me the thread"),
        ("views.update", "view_too_large", "did not fill in the form"),
    ],
)
def test_the_modal_says_so_if_slack_fails(team, card, method, error, says):
    team.ben.reply(card, NEWS)
    team.cy.reply(card, "@oddsmith catch up")
    team.slack.fail(method, error)
    team.cy.click(team.cy.whispers[-1], "Go through the thread")
    assert says in filled(team.cy).words


def test_a_resolved_question_takes_nothing(team, card):
    team.ben.reply(card, NEWS)
    form = catch_up(team, card).fill(NEWS, "to yes")
    team.ana.reply(card, "resolve yes")
    assert "is resolved" in error_beside(form, NEWS)
    press(team, card, team.dee)
    assert team.dee.modal is None and "is resolved" in team.told(team.dee)


def test_a_missing_model_is_named(team, card, no_model):
    press(team, card, team.cy)
    assert team.cy.modal is None and "oddsmith fetch-model" in team.told(team.cy)


@pytest.mark.parametrize(
    ("question", "pick"),
    [
        (QUESTIONS["yesno"], "to yes"),
        (
            "Which vendor wins? options: " + ", ".join(f"Vendor {n} " + "é" * 60 for n in range(20)),
            "for Vendor 3 ",
        ),
    ],
    ids=["yes/no", "twenty options"],
)
def test_a_long_thread_fits_and_gets_one_summary(team, question, pick):
    card = team.ask(question)
    for _ in range(300):
        team.ben.reply(card, BAD_NEWS, deliver=False)
    form = catch_up(team, card)
    inputs = [block for block in form.blocks if block["type"] == "input"]
    assert f"There are {300 - len(inputs)} more" in form.words
    assert len(json.dumps(form.data)) < 250_000
    for block in inputs:
        option = next(each for each in block["element"]["options"] if pick in each["text"]["text"])
        team.cy.use(form, block, block["element"], option)
    submitted(form)
    assert len(team.question(card).trail.with_repeats) == len(inputs) >= 10
    assert len(lines(team, card)) == 1 and "count only once" in team.told(team.cy)
    assert len(team.receipts(card)) == 1
