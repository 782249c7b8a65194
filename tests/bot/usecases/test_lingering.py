"""Words that were taken back are gone, and nothing is posted that its writer did not expect."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.files.exports.export import write_csv, write_json
from tests.support.files import Database
from tests.support.team import ASK


def everywhere(team):
    """The exports, the bot's posts and the database's files."""
    write_json(team.store, out := io.StringIO())
    write_csv(team.store, out)
    assert team.store.db.scrub()
    cards = team.slack.cards(team.channel)
    posts = [words for card in cards for words in (card.words, *team.receipts(card))]
    files = [path.read_bytes().decode("latin-1") for path in team.path.parent.glob("oddsmith.db*")]
    return "\n".join([out.getvalue(), *posts, *files])


def test_edited_out_words_are_gone(team):
    card = team.ask()
    message = team.talk(card, "ana: prior 20%", "ben: evidence 3x Zebraword")
    team.talk(card, "cy: why")
    assert "Zebraword" in team.receipts(card)[-1]
    message.edit("evidence 3x staffing")
    assert "Zebraword" not in everywhere(team)
    assert "staffing" in team.receipts(card)[-1]
    assert "v2" not in team.run(team.cy, "search Zebraword")
    assert "v2" in team.run(team.cy, "search staffing")


@pytest.mark.parametrize(
    ("meanwhile", "edited"),
    [
        ("ana: resolve yes", "evidence 3x staffing"),
        ("ana: retract e2", "evidence 3x"),
        ("cy: 5%", "prior 150%"),
    ],
)
def test_they_are_gone_even_if_the_edit_changes_no_number(team, meanwhile, edited):
    card = team.ask()
    message = team.talk(card, "ana: prior 20%", "ben: evidence 3x Zebraword")
    team.talk(card, meanwhile)
    trail = team.trail(card)
    message.edit(edited)
    assert "Zebraword" not in everywhere(team)
    assert team.trail(card) == trail


def test_a_refused_edit_keeps_the_label_that_it_still_has_and_can_be_edited_again(team):
    card = team.ask()
    message = team.ana.reply(card, "prior 20% past launches")
    message.edit("prior 150% past launches")
    assert "past launches" in card.words
    message.edit("prior 150%")
    assert "earlier version" in team.told(team.ana)
    message.edit("never mind")
    assert team.trail(card) is None


def test_a_deed_whose_words_are_erased_is_not_done_again(team):
    card = team.ask()
    undo = team.talk(card, "ana: prior 20%", "ana: evidence 2x", "ana: evidence 3x", "ana: undo")
    undo.edit("never mind")
    undo.edit("undo")
    assert [line.number for line in team.question(card).trail.lines] == [1, 2]


def test_a_one_click_correction_holds_through_edits_until_the_figures_change(team):
    card = team.ask("How many users will sign up?")
    message = team.talk(card, "ana: prior 5 to 50", "ben: estimate 13 ± 2 Zebraword")
    as_typed = team.trail(card)
    team.ben.click(team.slack.thread(card)[-1], "The ± is a 95% interval")
    corrected = team.trail(card)
    for label in "survey", "second survey":
        message.edit(f"estimate 13 ± 2 {label}")
        assert team.trail(card) == corrected != as_typed
    assert "Zebraword" not in everywhere(team)
    message.edit("estimate 14 ± 2")
    message.edit("estimate 13 ± 2")
    assert team.trail(card) == as_typed


@pytest.mark.parametrize("line", ["evidence 3x Okapiword", "70% Okapiword"])
@pytest.mark.parametrize("way", ["box", "command"])
def test_undone_words_are_gone_if_there_is_no_message_to_delete(team, way, line):
    card = team.ask()
    if way == "box":
        team.ben.type_in(card, line)
    else:
        team.run(team.ben, f"Q1 {line}")
    assert "Okapiword" in team.receipts(card)[0]
    team.talk(card, "ben: undo")
    assert "Okapiword" not in everywhere(team)


def test_a_retracted_reply_keeps_its_words_as_slack_does(team):
    card = team.ask()
    team.run(team.cy, "Q1 evidence 2x Okapiword")
    team.talk(card, "ben: evidence 3x Lemurword", "ana: retract e1", "ana: retract e2")
    assert "Okapiword" not in everywhere(team)
    assert "Lemurword" in everywhere(team)


@pytest.mark.parametrize("line", ["evidence 3x Okapiword", "prior 20% Okapiword"])
def test_reasons_typed_in_private_on_a_hidden_question_wait_for_a_click(team, line):
    card = team.ask(f"{ASK} hidden")
    team.ben.type_in(card, line)
    assert "with your name" in team.told(team.ben)
    assert "with your name" in team.run(team.cy, f"Q1 30%\n{line}")
    assert "Okapiword" not in everywhere(team)
    team.ben.click(team.ben.whispers[-1], "Post it with my name")
    (receipt,) = team.receipts(card)
    assert "Okapiword" in receipt
    team.cy.click(team.cy.whispers[-1], "Post it with my name")
    assert team.forecasts(card) == {"cy": 0.3}
    assert "30%" not in team.receipts(card)[-1]


def test_another_question_to_the_writer_carries_the_warning_too(team):
    card = team.ask(f"{ASK} hidden")
    team.talk(card, "ana: prior 20%", "ana: evidence 3x")
    answer = team.run(team.ben, "Q1 prior 40%")
    assert "count the evidence twice" in answer
    assert "with your name" in answer
    assert "with your name" in team.run(team.ben, "Q1 e2 2x")


@pytest.mark.parametrize("hidden", [True, False])
def test_the_evidence_form_warns_on_a_hidden_question(team, hidden):
    card = team.ask(f"{ASK} hidden" if hidden else ASK)
    team.ben.click(card, "Add evidence")
    assert ("with your name" in team.ben.modal.words) == hidden


def test_a_message_gets_one_post(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%\nwhy")
    assert "add up to" in team.told(team.ana)
    team.talk(card, "ben: " + "why\n" * 100)
    assert (len(team.receipts(card)), team.ben.whispers) == (2, [])
    mixed = team.talk(
        card, "cy: why\nsensitivity\nchart\nchart\n" + "\n".join(f"why {n}" for n in range(2, 90))
    )
    assert (len(team.receipts(card)), len(team.cy.whispers), len(team.slack.files)) == (3, 1, 0)
    mixed.edit("sensitivity")
    assert len(team.receipts(card)) == 3
    team.cy.click(team.cy.whispers[-1], "chart")
    assert len(team.slack.files) == 1


SHARING = (
    "Question title,Forecast created by,Forecast (scale = 0-1),Forecast created at,Question created by,"
    "Question created at,Question resolve by,Resolution,Resolved at,"
    "Question shared with,Question shared publicly\n"
) + "".join(
    f"{title},{who},0.5,2024-01-02 12:00:8,{who},2024-01-01 00:00:0,2024-01-10 00:00:0,,,{sharing}\n"
    for title, who, sharing in [
        ("Public?", "Ana", '"",true'),
        ("Shared?", "Ana", '"Ben; Cy",false'),
        ("Will I quit?", "Dee", '"",false'),
        ("Will I quit?", "Dee", ",FALSE"),
    ]
)


def test_fatebooks_unshared_questions_are_left_out_unless_asked_for(team):
    db = Database(team.path.parent, team.store)
    summary = db.take(SHARING, channel="C1")
    assert "shared with nobody: 1." in summary
    assert "Dee" not in summary + db.export()
    assert {question["title"] for question in db.questions()} == {"Public?", "Shared?"}
    assert "Imported 1 question" in db.take(SHARING, channel="C1", unshared=True)


def test_a_post_that_is_drawn_while_an_erasure_is_uncommitted_can_tell_afterwards(team):
    team.talk(team.ask(), "ben: evidence 3x Okapiword")
    questions = team.store.questions
    with ThreadPoolExecutor(1) as sender:
        with team.store.write():
            questions.erase(1, [1])
            seen, drawn = sender.submit(lambda: (questions.erasures, questions.get(1).latest.label)).result()
        assert drawn == "Okapiword"
        assert sender.submit(lambda: questions.erasures).result() != seen


@pytest.mark.parametrize("end", ["closed", "resolved"])
def test_undo_erases_only_the_words_once_the_number_is_fixed(team, end):
    card = team.ask()
    for line in "70% because Zebraword", "60% because Okapiword":
        team.ben.type_in(card, line)
    if end == "closed":
        team.wait(days=90)
    else:
        team.talk(card, "ana: resolve yes")
    for word in "Okapiword", "Zebraword":
        assert word in everywhere(team)
        assert f"Q1 is {end}, so the number stays" in team.run(team.ben, "Q1 undo")
        assert word not in everywhere(team)
    assert "erased" not in team.run(team.ben, "Q1 undo")
    assert team.forecasts(card) == {"ben": 0.6}


def test_undo_erases_the_words_of_a_reply_that_has_aged_out(team):
    team.talk(team.ask(), "ana: prior 20%", "ben: evidence 3x Zebraword")
    team.slack.age_out(team.channel)
    team.run(team.ben, "Q1 undo")
    assert "Zebraword" not in everywhere(team)


def test_edited_out_tags_are_gone(team):
    card = team.ask()
    team.ana.reply(card, "tags zebraword, launch").edit("tags launch")
    assert "zebraword" not in everywhere(team)
    assert team.question(card).tags == ("launch",)


def test_a_title_and_criteria_that_cannot_come_back_are_gone(team):
    card = team.ask("Will Zebraword ship?")
    team.ana.reply(card, "title Will Lemurword ship?").delete()
    assert "Zebraword" in card.text
    for line in "title Will it ship?", "resolves if Okapiword says so", "resolves if they say so":
        team.run(team.ana, f"Q1 {line}")
    assert not any(word in everywhere(team) for word in ("Zebraword", "Okapiword"))
    assert any("changed the question to “Will it ship?”" in receipt for receipt in team.receipts(card))
    assert "Q1" not in team.run(team.cy, "search Okapiword")


@pytest.mark.parametrize("opening", ["evidence 3x", "resolves if"])
def test_a_refused_edit_erases_only_the_words_that_it_took_out(team, opening):
    card = team.ask()
    message = team.talk(card, "ana: prior 20%", f"ana: {opening} the vendor Zebraword signed on Tuesday")
    team.talk(card, "ana: resolve yes")
    message.edit(f"{opening} the vendor signed on Tuesday")
    assert "Zebraword" not in everywhere(team)
    assert team.question(card).entries[2].label.endswith("the vendor … signed on Tuesday")


def test_a_mention_that_is_left_in_the_edit_form_stays_a_mention(team):
    card = team.ask("Will @ben ship by March 31?")
    team.ana.click(card, "Edit…")
    team.ana.modal.fill("Tags", "launch").submit()
    assert team.question(card).title.position == 0
    team.ana.click(card, "Edit…")
    team.ana.modal.fill("Question", "Will @ben really ship by March 31?").submit()
    assert team.question(card).title.label == f"Will @{team.ben.id} really ship by March 31?"


def test_the_log_is_emptied_only_for_private_answers_that_may_hold_words(team, monkeypatch):
    card, erasures = team.ask(), []
    team.talk(card, "ana: evidence 2x QA found bugs")
    monkeypatch.setattr(team.store.db, "erased", lambda: erasures.append(True))
    team.run(team.ben, "Q1 evidence 3x the vendor signed")
    assert not erasures
    monkeypatch.undo()
    team.run(team.ben, "search Zebraword")
    assert "Zebraword" not in everywhere(team)
