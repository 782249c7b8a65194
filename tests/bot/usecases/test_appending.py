"""Entries that nobody typed."""

import pytest

from bot.usecases.entries.appending import Batch, follow_up, refresh_card
from core import statements as s
from core.refusal import Refusal


def append(team, card, *statements):
    store, now = team.store, team.clock()
    with store.write():
        batch = Batch(store, team.question(card), author="bot", source="a timer", at=now, written=now)
        for statement in statements:
            is_numbered = isinstance(statement, s.TrailLine)
            batch.append(statement, batch.question.last_number + 1 if is_numbered else None)
        question = batch.save()
        refresh_card(store, question)
        follow_up(batch, question)
    team.settle()


def test_a_line_with_no_person_updates_the_card_and_posts_nothing(team):
    card = team.ask("Will v2 ship by March 31?")
    append(team, card, s.Start(role="prior", source=s.Chance(p=0.37)))
    assert "37%" in card.words
    assert not team.store.db.column("select key from posts")


def test_a_resolution_with_no_person_is_announced_and_ends_the_reminders(team):
    card = team.ask("Will v2 ship by March 31?")
    deadlines = "select subject from timers where task = 'deadline'"
    assert team.store.db.column(deadlines)
    append(team, card, s.Resolve(outcome="ambiguous"))
    assert [key.split()[0] for key in team.store.db.column("select key from posts")] == ["verdict"]
    assert not team.store.db.column(deadlines)


def test_lines_that_cannot_all_hold_store_nothing(team):
    card = team.ask("Who will win? options: Acme, Globex")
    start = s.ChoiceStart(role="base rate", source=s.Tally(counts=(1, 1)))
    with pytest.raises(Refusal):
        append(team, card, start, s.RuleOutOptions(options=(0,)), s.RuleOutOptions(options=(1,)))
    assert len(team.question(card).entries) == 1
