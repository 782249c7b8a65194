"""The Home tab."""

from bot.views.audience import Audience
from bot.views.pages.home import home

LATER = "closes: Dec 31 2031"


def opened(person):
    person.open_home()
    return person.home.words


def test_a_newcomer_is_welcomed_and_shown_where_to_start(team):
    assert "Welcome" in opened(team.ben) and "/forecast Will v2 ship" in opened(team.ben)
    team.ask()
    assert "1 open question without your forecast\nQ1" in opened(team.ben)


def test_what_needs_my_attention_is_dealt_with_in_place(team):
    overdue, stale = team.ask("Will A ship? closes: Jan 10 2031"), team.ask(f"Will B ship? {LATER}")
    team.talk(overdue, "ana: 80%", "ben: 40%")
    team.talk(stale, "ana: 30%", "ben: 30%")
    team.wait(15)
    assert "How did it turn out?" not in opened(team.ben)
    assert "How did it turn out?" in opened(team.ana) and "You said 30% on Jan 8" in team.ana.home.words
    team.ana.click(team.ana.home, "Resolve: Yes")
    team.ana.click(team.ana.home, "Still my view")
    words = team.ana.home.words
    assert "You are up to date" in words and "You 30% · team 30% · closes Dec 31" in words
    assert "1 resolved question · score +17.3 (above 0 beats your teammates)" in words


def test_my_forecasts_of_every_kind_and_nobody_elses_hidden_one(team):
    team.talk(team.ask("Will it ship? hidden"), "ana: 70%", "ben: 11%")
    team.talk(team.ask("Who wins? options: Acme, Globex"), "ana: Acme 60%")
    team.talk(team.ask("How many?"), "ana: 10 to 40")
    team.talk(team.ask("When will it ship?"), "ana: Jan 18 to Feb 17")
    team.talk(team.ask("Will it sell?"), "ana: 33%", "ana: withdraw")
    words = opened(team.ana)
    for mine in "70% · others hidden", "Acme 60% · Globex 40%", "20 (10 to 40)", "Jan 28 (Jan 18 to Feb 17)":
        assert f"You {mine}" in words
    assert "team" not in words and "11%" not in words and "33%" not in words


def test_a_channel_that_i_have_left_is_gone_and_my_private_questions_are_there(team):
    secret = team.slack.channel("secret", private=True, members=["ana", "ben"])
    done, late, live = (
        team.ask(f"Will we buy Initech? closes: {day} 2031", channel=secret)
        for day in ("Jan 10", "Jan 11", "Dec 1")
    )
    for card in done, late, live:
        team.talk(card, "ana: 70%", "ben: 60%")
    team.ask("Will I run a marathon? 20%", channel=team.ana.dm)
    team.wait(20)
    team.talk(done, "ana: resolve yes")
    assert opened(team.ana).count("Initech") == 2 and "marathon" not in opened(team.ben)
    team.slack.remove(secret, "ana")
    team.ana.click(team.ana.home, "Resolve: Yes")
    assert not team.question(late).resolution
    words = opened(team.ana)
    assert "Initech" not in words and "1 resolved" not in words and "marathon" in words


def test_the_weekly_target_keeps_a_streak_in_my_own_zone(team):
    team.ana.zone = "America/Los_Angeles"
    first, second = team.ask(f"Will A ship? {LATER}"), team.ask(f"Will B ship? {LATER}")
    opened(team.ana)
    team.ana.click(team.ana.home, "3 a week")
    assert "0 of 3 questions" in team.ana.home.words
    team.run(team.ana, "target 2")
    team.talk(first, "ana: 60%", "ana: 61%")
    assert "●○  1 of 2" in opened(team.ana) and "start a streak" in team.ana.home.words
    team.wait(until="2031-01-12T23:30:00-08:00")  # already Monday in UTC
    team.talk(second, "ana: 60%")
    assert "1 week in a row." in opened(team.ana)
    team.wait(1)
    assert "1 week in a row: 2 more by Sunday" in opened(team.ana)
    team.talk(first, "ana: 62%")
    team.talk(second, "ana: 62%")
    assert "2 weeks in a row" in opened(team.ana)
    team.wait(14)
    assert "in a row" not in opened(team.ana)
    team.ana.click(team.ana.home, "No target")
    assert "Optional" in team.ana.home.words


def test_nudges_are_switched_from_home(team):
    opened(team.ana)
    team.ana.click(team.ana.home, "Turn nudges off")
    assert "Nudges are off" in team.ana.home.words and not team.store.people.get(team.ana.id).nudges


def test_it_loads_only_the_questions_that_it_shows(team, monkeypatch):
    def ask(closes, forecast):
        team.run(team.ana, "\n".join(f"Will {n} ship by {closes} 2031? {forecast}" for n in range(20)))

    ask("Jan 10", "70%"), ask("Dec 1", "70%"), ask("Dec 2", "")
    team.wait(20)
    ask("Nov 1", "70%")
    assert "15 more to resolve" in opened(team.ana) and len(team.ana.home.blocks) < 75
    loaded, get = [], team.store.questions.get
    monkeypatch.setattr(team.store.questions, "get", lambda id, **how: loaded.append(id) or get(id, **how))
    home(Audience(team.store, {team.channel.id}, team.ana.id, "/forecast"))
    assert len(loaded) <= 5 + 5 + 3 + 13
