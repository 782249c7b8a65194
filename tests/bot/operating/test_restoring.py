"""A restore brings back nothing that was erased, and leaves Slack agreeing with the record."""

import io

import pytest

from bot.files.exports.export import write_json
from bot.files.spreadsheets.plain import COLUMNS
from bot.operating import backups
from bot.store import Store
from bot.store.forgetting import forget
from tests.support.files import Database


def back_up(team, name="copy.db"):
    backups.back_up(team.path, team.path.with_name(name), overwrite=False)


def restore(team, name="copy.db", *, damaged=False):
    team.stop()
    if damaged:
        team.path.write_bytes(b"not a database" * 1000)
    said = backups.restore(team.path.with_name(name), team.path)
    on_disk = team.path.read_bytes().decode("latin-1")
    team.start()
    return said, on_disk


def record(team):
    write_json(team.store, out := io.StringIO())
    return out.getvalue()


def delete(team, id, by=None):
    person = by or team.ana
    team.run(person, f"Q{id} delete question")
    person.click(person.whispers[-1], f"Delete Q{id}")


def test_a_deleted_question_stays_deleted_through_any_number_of_restores(team):
    rows = [f"{team.channel.id},{title},2024-01-02,,,,,," for title in ("Will Okapicorp?", "Kept?")]
    Database(team.path.parent, team.store).take("\n".join([",".join(COLUMNS), *rows]))
    team.ask("Will Zebracorp buy us?")
    back_up(team)
    delete(team, 3)
    delete(team, 1, team.slack.person("root", admin=True))
    for _ in range(2):
        said, on_disk = restore(team)
        assert "stays so" in said
        assert not any(word in on_disk + record(team) for word in ("Zebracorp", "Okapicorp"))
        assert (team.slack.cards(team.channel), team.store.catalogue.find(None)) == ([], [2])


def test_erased_words_stay_erased(team):
    card = team.ask()
    team.talk(card, "ana: prior 20% past launches")
    deleted, edited = (
        team.ben.reply(card, "evidence 9x Quokkaword"),
        team.cy.reply(card, "evidence 3x Zebraword"),
    )
    team.run(team.dee, "Q1 evidence 1x Okapiword")
    back_up(team)
    deleted.delete()
    edited.edit("evidence 3x staffing")
    team.run(team.dee, "Q1 undo")
    _, on_disk = restore(team)
    everything = on_disk + record(team) + card.words + "".join(team.receipts(card))
    assert not any(word in everything for word in ("Quokkaword", "Zebraword", "Okapiword"))
    labels = {line.number: line.label for line in team.question(card).trail.lines}
    assert labels == {1: "past launches", 3: "staffing"}
    assert team.trail(card) == pytest.approx(3 / 7)


def test_a_forgotten_person_stays_forgotten_with_all_that_they_wrote_since(team):
    card = team.ask()
    news = team.talk(card, "ben: 30% because Zebraword", "ana: prior 20%", "ana: evidence 2x")
    team.cy.open_home()
    back_up(team)
    team.talk(card, "ben: evidence 3x Okapiword", "cy: 10% because Quokkaword", "cy: thanks")
    team.ben.react(news, "arrow_up_small")
    for person in team.ben, team.cy:
        forget(team.store, team.store.people.get(person.id))
    aliases = set(team.question(card).forecasts)
    _, on_disk = restore(team)
    everything = on_disk + record(team) + card.words
    erased = "Zebraword", "Okapiword", "Quokkaword", team.ben.id, team.cy.id
    assert [word for word in erased if word in everything] == []
    assert set() < set(team.question(card).forecasts) <= aliases


@pytest.mark.parametrize("damaged", [False, True])
def test_cards_are_redrawn_and_the_thread_goes_on(team, damaged):
    card = team.ask("Will it rain? 40%")
    back_up(team)
    team.run(team.ana, "Q1 91%")
    restore(team, damaged=damaged)
    assert ("40%" if damaged else "91%") in card.text
    team.talk(card, "ben: prior 20%")
    assert len(team.receipts(card)) == 1


def test_a_reply_that_is_read_again_keeps_its_receipt_and_a_newer_card_is_kept(team):
    first = team.ask()
    back_up(team)
    first.delete()
    (card,) = team.slack.cards(team.channel)
    team.talk(card, "ben: prior 20%")
    restore(team)
    assert (team.slack.cards(team.channel), len(team.receipts(card)), team.trail(card)) == ([card], 1, 0.2)


@pytest.mark.parametrize("replies", [(), ("ben: evidence 3x",)])
def test_with_nothing_to_learn_from_a_question_whose_card_is_gone_is_quiet_until_asked_for(team, replies):
    cards = [team.ask(f"Will Zebracorp buy {whom} by January 20?") for whom in ("us", "them")]
    back_up(team)
    for id, card in enumerate(cards, 1):
        if replies:
            team.talk(card, *replies)
        delete(team, id)
    posts = len([call for call in team.slack.calls if call.method == "chat.postMessage"])
    said, _ = restore(team, damaged=True)
    assert "no readable database" in said
    team.wait(days=13)
    restore(team)
    team.wait(days=7)
    assert len([call for call in team.slack.calls if call.method == "chat.postMessage"]) == posts
    team.run(team.ana, "Q1")
    assert len(team.slack.cards(team.channel)) == 1


def test_a_reply_under_a_card_from_after_the_backup_is_answered_and_its_number_is_not_reused(team):
    team.ask("Will it rain? 40%")
    team.wait(days=7)
    summary = team.slack.messages(team.channel)[-1]
    back_up(team)
    lost = team.ask("Will it snow?")
    restore(team)
    team.talk(lost, "ben: 70%").redeliver()
    assert [("restored from a backup" in whisper.words) for whisper in team.ben.whispers] == [True]
    team.talk(summary, "cy: thanks")
    team.talk(team.ana.post(team.channel, "lunch?"), "cy: yes")
    assert team.cy.whispers == []
    assert team.ask("Will it hail?").text.startswith("Q3")


def test_a_restore_can_be_undone_by_restoring_a_newer_backup(team):
    team.ask("Will it rain?")
    back_up(team)
    card = team.ask("Will it snow? 30%")
    back_up(team, "newer.db")
    restore(team)
    restore(team, "newer.db")
    assert team.forecasts(card) == {"ana": 0.3}


def test_a_deletion_in_an_unrelated_database_deletes_nothing(team):
    card = team.ask("Will it rain? 30%")
    back_up(team)
    team.stop()
    team.path.unlink()
    team.start()
    team.ask("Will it snow?")
    delete(team, 1)
    restore(team)
    assert team.forecasts(card) == {"ana": 0.3}


def labels(team, card):
    return {line.number: line.label for line in team.question(card).trail.lines}


def test_entries_keep_their_numbers_and_what_was_taken_back_stays_out(team):
    card = team.ask()
    team.talk(card, "ana: prior 20% Start")
    team.dee.type_in(card, "evidence 5x Undone")
    back_up(team)
    team.dee.type_in(card, "undo")
    team.ben.type_in(card, "evidence 9x Wrong")
    team.talk(card, "cy: evidence 2x Good", "ana: retract e3")
    receipts = team.receipts(card)
    restore(team)
    assert (labels(team, card), team.receipts(card)) == ({1: "Start", 4: "Good"}, receipts)


def test_a_resolution_and_replies_that_have_aged_out_are_kept(team):
    card = team.ask()
    back_up(team)
    team.talk(card, "ana: prior 20%", "ben: 30%")
    team.run(team.ana, "Q1 resolve yes")
    team.slack.age_out(team.channel)
    before = team.store.questions.get(1).entries
    restore(team)
    assert team.store.questions.get(1).entries == before
    assert "ben" in team.run(team.cy, "leaderboard")


@pytest.mark.parametrize("line", ["retract e2", "e2 10x", "evidence 3x given e2", "undo"])
def test_with_nothing_to_learn_from_a_reply_does_not_guess_which_entry_it_meant(team, line):
    card = team.ask()
    team.talk(card, "ana: prior 20% Start")
    back_up(team)
    team.ana.type_in(card, "evidence 9x Wrong")
    team.talk(card, "cy: evidence 2x Good", f"ana: {line}")
    restore(team, damaged=True)
    assert labels(team, card) == {1: "Start", 2: "Good"}
    assert team.trail(card) == pytest.approx(1 / 3)
    assert "cannot be sure which entry" in team.told(team.ana)
    team.talk(card, "ana: retract e2")
    assert labels(team, card) == {1: "Start"}


def test_a_forgotten_person_is_not_restored_through_mentions_and_announcements(team):
    card = team.ask("Who wins? options: @ben, Globex")
    team.run(team.ben, "settings board off")
    back_up(team)
    team.talk(card, "cy: evidence 3x for Globex @ben said so")
    forget(team.store, team.store.people.get(team.ben.id))
    _, on_disk = restore(team)
    assert team.ben.id not in on_disk + record(team)


@pytest.mark.parametrize("moved", [False, True])
def test_an_arrow_does_not_count_what_a_forgotten_person_said_before(team, moved):
    card = team.ask()
    old = team.talk(card, "ben: 30%", "ben: Lemur Zebraword")
    forget(team.store, team.store.people.get(team.ben.id))
    if moved:
        import_afresh(team, record(team))
    team.cy.react(old, "arrow_up_small")
    assert "erased" in team.told(team.cy)
    assert not any(word in record(team) for word in ("Zebraword", team.ben.id))
    team.cy.react(team.talk(card, "ben: Okapi news"), "arrow_up_small")
    assert labels(team, card) == {1: "Okapi news"}


def test_a_new_reply_takes_up_a_question_whose_card_has_aged_out(team):
    card = team.ask("Will it ship by Dec 31?")
    last = team.talk(card, "ana: prior 20%", "ben: 30%")
    back_up(team)
    team.slack.age_out(team.channel, last)
    restore(team, damaged=True)
    team.talk(card, "cy: evidence 3x Lemur")
    assert "e2" in team.receipts(card)[-1]
    assert "Lemur" in team.slack.cards(team.channel)[-1].words


def import_afresh(team, export):
    team.stop()
    for path in team.path.parent.glob("oddsmith.db*"):
        path.unlink()
    store = Store(team.path, team.clock)
    Database(team.path.parent, store).take(export)
    store.db.close()
    team.start()


@pytest.mark.parametrize("way", ["import", "fresh import", "restore"])
def test_an_older_copy_does_not_show_a_deleted_question(team, way):
    team.ask("Will Zebracorp buy us by January 20? 40%")
    team.ask("Will Okapicorp buy us?")
    export = record(team)
    back_up(team)
    delete(team, 1)
    if way == "import":
        assert "deleted here" in Database(team.path.parent, team.store).take(export)
        assert "Zebracorp" not in record(team)
    elif way == "fresh import":
        import_afresh(team, export)
    else:
        restore(team, damaged=True)
    team.run(team.ben, "Q1 why")
    team.wait(days=7)
    team.wait(days=14)
    shown = [team.run(team.ben, "list"), team.run(team.ben, "search buy")]
    assert all("Okapicorp" in answer for answer in shown)
    shown += [message.words for message in team.slack.messages(team.channel)]
    assert "Zebracorp" not in "".join(shown)


def test_an_import_does_not_bring_back_a_forgotten_person(team):
    team.ask("Will it rain?")
    back_up(team)
    card = team.ask("Will @ben win?")
    team.ben.react(team.talk(card, "ben: 30% Okapiword", "ana: evidence 2x"), "arrow_up_small")
    export = record(team)
    restore(team)
    forget(team.store, team.store.people.get(team.ben.id))
    assert "Imported 1 question" in Database(team.path.parent, team.store).take(export)
    assert not any(word in record(team) for word in ("Okapiword", team.ben.id))


def test_a_summary_that_was_sent_since_the_backup_is_not_sent_again(team):
    team.ask("Will it ship by Jan 10? 30%")
    back_up(team)
    team.wait(days=7)
    posted = len(team.slack.messages(team.channel))
    restore(team)
    team.wait()
    assert len(team.slack.messages(team.channel)) == posted
