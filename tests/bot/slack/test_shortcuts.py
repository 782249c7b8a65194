import json

import pytest

from tests.bot.slack.test_forms import (
    IF_NO,
    IF_YES,
    QUESTIONS,
    SEEN,
    TRAIL_FORMS,
    error_beside,
    fill,
    started,
    submitted,
)

WHICH, CONSENT = "Which question", "private conversation"
CHANCES = {IF_YES: "80", IF_NO: "20"}
SECRET = "The merger is off"


def as_evidence(person, message, question="Q1"):
    person.shortcut("use_as_evidence", message)
    return person.modal.fill(WHICH, question)


def as_question(person, message):
    person.shortcut("forecast_this", message)
    return person.modal


def choices(form):
    return [option["text"]["text"] for option in form.blocks[0]["element"]["options"]]


def everything_in(team, card):
    shown = json.dumps([message.data for message in team.channel.messages.values()])
    return shown + repr(team.question(card).entries)


@pytest.fixture(params=["private channel", "private channel without the bot", "DM", "channel unknown"])
def private(request, team):
    """Somewhere that ana and ben can talk, and that the bot must treat as private."""
    if request.param == "DM":
        return team.ana.dm_with(team.ben)
    if request.param == "channel unknown":
        team.slack.fail("conversations.info", 500, times=9)
        return team.slack.channel("general")
    return team.slack.channel(
        "board", private=True, members=["ana", "ben"], bot="without" not in request.param
    )


def test_a_public_message_becomes_evidence_that_cites_it(team):
    card = started(team)
    message = team.cy.post(
        team.slack.channel("general"), "*Load test* passed :tada:\nsays @ana, p < 5% doubt 10%"
    )
    submitted(fill(as_evidence(team.ben, message), CHANCES))
    entry = team.question(card).latest
    assert entry.label == "Load test passed says @ana, p < 5% doubt 10%"
    assert entry.text.endswith(f"/archives/C0GENERAL/p{message.ts.replace('.', '')}")
    assert team.trail(card) == pytest.approx(0.5)
    assert "evidence 80% vs 20%" in team.told(team.ben)


def test_two_uses_of_one_message_count_once(team):
    card = started(team)
    message = team.cy.reply(team.cy.post(team.channel, "Today's results"), "Load test passed")
    submitted(fill(as_evidence(team.ana, message), CHANCES))
    form = fill(as_evidence(team.ben, message), {SEEN: "It copes"} | CHANCES)
    assert "the same news as e2" in form.words
    submitted(form)
    assert team.trail(card) == pytest.approx(1 / 2)


@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_message_is_evidence_on_any_kind_of_question(team, kind):
    card = started(team, kind)
    fields, line = next(row[2:] for row in TRAIL_FORMS if row[:2] == (kind, "Add evidence"))
    numbers = {label: value for label, value in fields.items() if label != SEEN}
    submitted(fill(as_evidence(team.ben, team.cy.post(team.channel, fields[SEEN])), numbers))
    assert team.question(card).latest.text.startswith(f"{line} https://")


def test_only_open_questions_that_the_person_may_see_are_offered(team):
    team.ask("Will it be open?")
    team.talk(team.ask("Will it be resolved?"), "ana: resolve yes")
    team.ask("Will it be closed by tomorrow?")
    team.ask("Will it be secret?", channel=team.slack.channel("board", private=True, members=["ana"]))
    team.ask("Will it be ana's own?", channel=team.ana.dm)
    team.wait(days=3)
    message = team.cy.post(team.channel, "News")
    for person, expected in (team.ben, ["Q1"]), (team.ana, ["Q1", "Q4", "Q5"]):
        person.shortcut("use_as_evidence", message)
        assert [caption.split()[0] for caption in choices(person.modal)] == expected


def test_with_no_open_question_it_says_how_to_ask_one(team):
    team.ben.shortcut("use_as_evidence", team.cy.post(team.channel, "News"))
    assert "no open questions" in team.ben.modal.words


def test_next_shows_the_form_if_choosing_did_not(team):
    started(team)
    team.slack.fail("views.update", 500, after=1)
    form = as_evidence(team.ben, team.cy.post(team.channel, "News"))
    form.submit()
    submitted(fill(form, CHANCES))


def test_a_message_without_words_leaves_the_field_to_fill(team):
    started(team)
    form = fill(as_evidence(team.ben, team.cy.post(team.channel, "", file="plot.png")), CHANCES)
    assert error_beside(form, SEEN)


def test_a_very_long_message_is_cut_to_fit(team):
    card = started(team)
    submitted(fill(as_evidence(team.ben, team.cy.post(team.channel, '"é\\" ' * 2000)), CHANCES))
    assert len(team.question(card).latest.label) <= 500


def test_ones_own_private_words_need_a_tick(team, private):
    card = started(team)
    form = fill(as_evidence(team.ben, team.ben.post(private, SECRET)), CHANCES)
    assert error_beside(form, CONSENT)
    team.ben.interaction("view_submission", view=form.json()).deliver()
    assert SECRET not in everything_in(team, card)
    submitted(form.fill(CONSENT, "Share my words"))
    assert SECRET in card.words


def test_anothers_private_words_and_link_are_left_behind(team, private):
    card = started(team)
    form = as_evidence(team.ben, team.ana.post(private, SECRET))
    assert "left it behind" in form.words
    assert error_beside(fill(form, CHANCES), SEEN)
    submitted(form.fill(SEEN, "Bad news"))
    assert team.question(card).latest.text == "evidence 80% vs 20%: Bad news"
    assert SECRET not in everything_in(team, card)


def test_private_words_may_be_used_in_their_own_channel_and_do_not_follow_a_change_of_mind(team):
    board = team.slack.channel("board", private=True, members=["ana", "ben"])
    card, inside = started(team), team.ask("Will the deal close?", channel=board)
    message = team.ana.post(board, SECRET)
    submitted(fill(as_evidence(team.ben, message, "Q2"), CHANCES))
    assert team.question(inside).latest.label == SECRET
    form = fill(as_evidence(team.ben, message, "Q2"), {SEEN: f"{SECRET}!"} | CHANCES)
    team.slack.fail("views.update", 500)
    form.fill(WHICH, "Q1").submit()
    assert error_beside(fill(form, CHANCES), SEEN)
    assert SECRET not in everything_in(team, card)


def test_forecast_this_asks_in_the_chosen_channel(team):
    general = team.slack.channel("general")
    team.slack.channel("board", private=True, members=["ana"])
    form = as_question(team.ben, team.cy.post(general, "We _will_ hit 1,000 users by June"))
    assert choices(form) == ["#general", "#forecasts"]
    submitted(fill(form, {"Your forecast": "40%", "Ask it in": "#forecasts"}))
    (card,) = team.slack.cards(team.channel)
    assert "We will hit 1,000 users by June" in card.words
    assert team.forecasts(card) == {"ben": 0.4}
    assert "You asked Q1" in team.told(team.ben)


def test_forecast_this_needs_a_tick_for_ones_own_private_words(team, private):
    form = as_question(team.ben, team.ben.post(private, SECRET)).fill("Ask it in", "#forecasts")
    assert error_beside(form, CONSENT)
    submitted(form.fill(CONSENT, "Share my words"))
    assert SECRET in team.slack.cards(team.channel)[0].words


def test_a_tick_holds_for_one_channel_only(team):
    team.slack.channel("general")
    form = as_question(team.ben, team.ben.post(team.ben.dm_with(team.ana), SECRET))
    fill(form, {CONSENT: "Share my words", "Ask it in": "#general"})
    assert error_beside(form, CONSENT)


@pytest.mark.parametrize("redrawn", [True, False])
def test_forecast_this_drops_anothers_private_words_when_the_channel_changes(team, redrawn):
    board = team.slack.channel("board", private=True, members=["ana", "ben"])
    form = as_question(team.ben, team.ana.post(board, SECRET))
    assert SECRET in json.dumps(form.blocks)
    if not redrawn:
        team.slack.fail("views.update", 500)
    form.fill("Ask it in", "#forecasts").submit()
    assert SECRET not in json.dumps(form.blocks)
    assert error_beside(form, "Question")
    submitted(form.fill("Question", "Will there be news?"))
    assert SECRET not in everything_in(team, team.slack.cards(team.channel)[0])


@pytest.mark.parametrize("shortcut", ["use_as_evidence", "forecast_this"])
@pytest.mark.parametrize("doubt", ["left", "unknown"])
def test_membership_is_checked_again_on_submission(team, shortcut, doubt):
    card, message = started(team), team.cy.post(team.slack.channel("general"), "News")
    if shortcut == "forecast_this":
        form = as_question(team.ben, message).fill("Ask it in", "#forecasts")
    else:
        form = fill(as_evidence(team.ben, message), CHANCES)
    if doubt == "left":
        team.slack.remove(team.channel, "ben")
    else:
        team.slack.fail("conversations.members", 500)
        team.slack.fail("users.conversations", 500)
    assert error_beside(form, "")
    assert (len(team.slack.cards(team.channel)), team.question(card).last_number) == (1, 1)


@pytest.mark.parametrize("shortcut", ["use_as_evidence", "forecast_this"])
@pytest.mark.parametrize("method", ["views.open", "views.update"])
def test_a_shortcut_that_will_not_open_gives_the_line_to_type(team, shortcut, method):
    started(team)
    team.slack.fail(method, 500, times=99)
    team.ben.shortcut(shortcut, team.cy.post(team.channel, "News"))
    assert "Try: /forecast " in team.slack.wait_for(lambda: team.told(team.ben))


def test_a_shortcut_says_so_if_slack_will_not_list_the_channels(team):
    team.slack.fail("users.conversations", 500)
    assert "try again" in as_question(team.ben, team.cy.post(team.channel, "News")).words
