"""The channel's history, offered as a base rate."""

import pytest

from bot.language.questions import likeness
from bot.store.forgetting import forget
from core.entry import DAY

SHIPPED = {
    "Will Atlas ship by Feb 3?": "yes",
    "Will we launch the mobile app by March?": "no",
    "Will Cedar be released this quarter?": "no",
    "Will Delta ship on time?": "ambiguous",
    "Will Atlas stay within budget?": "yes",
    "Will the Ember launch slip?": "yes",
}


def history(team, outcomes, by=None, channel=None):
    for title, outcome in outcomes.items():
        card = team.ask(title, by=by, channel=channel)
        (by or team.ana).reply(card, f"resolve {outcome}")


def start(team, card):
    return team.question(card).trail.starts[0].statement.source


def test_the_card_offers_questions_of_the_same_sort_and_one_click_counts_them(team):
    history(team, SHIPPED)
    card = team.ask("Will Fjord ship by June 30?")
    assert "1 of 3 like this came true. Use as a base rate?" in card.words
    team.ben.click(card, "See which")
    assert [line.split()[0] for line in team.told(team.ben).splitlines() if line[0] == "Q"][1:] == [
        "Q3",
        "Q2",
        "Q1",
    ]
    team.ben.click(card, "Use it")
    assert (start(team, card).successes, start(team, card).trials) == (1, 3)
    assert "Use as a base rate?" not in card.words and "like Q3, Q2 and Q1" in card.words
    team.run(team.cy, "Q7 base rate like Q3, Q2, Q1")
    assert len(team.question(card).trail.starts) == 1


def test_some_can_be_struck_out(team):
    history(team, SHIPPED)
    card = team.ask("Will Fjord ship by June 30?")
    team.ben.click(card, "See which")
    team.ben.click(team.ben.whispers[-1], "Strike some out")
    team.ben.modal.fill("Q2", "Strike it out").submit()
    assert (start(team, card).successes, start(team, card).trials) == (1, 2)


def test_a_tag_alone_is_enough_for_yes_or_no_but_not_for_a_number(team):
    history(team, {"Will we hire a CFO? #okr": "yes", "Will uptime hold? #okr": "no", "Will it snow?": "no"})
    history(team, {"How many leads? #okr": "300", "How many outages? #okr": "2", "How many demos? #okr": "9"})
    assert "1 of 2 like this came true" in team.ask("Will Acme renew? #okr").words
    assert "like this" not in team.ask("How many seats will we sell? #okr").words


@pytest.mark.parametrize(
    ("earlier", "asked"),
    [
        ("Will we have an outage this month?", "Will we avoid an outage?"),
        ("Will we have an outage this month?", "Will we have zero outages in May?"),
        ("Will churn be above 5%?", "Will churn be below 5%?"),
        ("Will the Fed raise rates?", "Will the Fed cut rates?"),
        ("Will the judge grant the motion?", "Will the judge deny the motion?"),
    ],
)
def test_the_opposite_question_is_no_precedent(team, earlier, asked):
    history(team, {earlier: "yes", f"{earlier} ": "yes"})
    assert "like this" not in team.ask(asked).words
    assert "2 of 2 like this" in team.ask(earlier).words


def test_key_results_count_whichever_way_their_number_should_go(team):
    history(team, {"Will churn stay below 3%? #okr": "no", "Will latency drop under 200ms? #okr": "no"})
    history(team, {"Will we hire a CFO? #okr": "yes", "Will the launch slip? #okr": "yes"})
    assert "1 of 3 like this" in team.ask("Will Acme renew? #okr").words


def test_numbers_offer_past_outcomes_in_the_same_unit(team):
    history(team, {"How many signups in January?": "120", "How many new signups in February?": "150"})
    history(team, {"How many signups in March?": "310", "How many signups in April? unit: k": "4"})
    card = team.ask("How many signups will we get in May?")
    assert "3 like this came out at 120, 150 and 310" in card.words
    team.ben.click(card, "Use it")
    assert start(team, card).cases == (120, 150, 310)


def test_a_choice_counts_winners_by_name(team):
    asked = "Which vendor wins the {} contract? options: {}"
    history(
        team,
        {
            asked.format("Atlas", "Acme, Globex"): "Acme",
            asked.format("Cedar", "globex, Hooli, Acme"): "Hooli",
        },
    )
    history(team, {asked.format("Delta", "Red, Blue"): "Red"})
    card = team.ask(asked.format("Ember", "Globex, Acme, Other"))
    team.ben.click(card, "Use it")
    assert start(team, card).counts == (0, 1, 1)


def test_dates_offer_durations_and_say_how_late_they_ran(team):
    cards = [team.ask(f"When will {name} launch?") for name in ("Atlas", "Beacon", "Cedar")]
    for card in cards:
        team.talk(card, "ben: Jan 14 to Jan 18 to Jan 25")
    team.wait(days=40)
    for card, day in zip(cards, ("Jan 17", "Jan 28", "Feb 7"), strict=True):
        team.talk(card, f"ana: resolve {day}")
    card = team.ask("When will Delta ship?")
    assert "3 like this took 9 days, 20 days and 30 days" in card.words
    assert "2 of 3 came later than the team first expected, typically by 15 days" in card.words
    team.ben.click(card, "Use it")
    assert start(team, card).cases == (9, 20, 30)
    assert start(team, card).origin == pytest.approx(team.clock() / DAY, abs=0.01)


def test_deadlines_that_were_put_back_are_told(team):
    for name, lines in ("Atlas", ["ana: closes Feb 15"]), ("Beacon", []):
        team.talk(team.ask(f"Will {name} ship by Feb 1?"), *lines, "ana: resolve yes")
    assert "1 of 2 had the deadline put back, by 14 days" in team.ask("Will Cedar ship by May?").words


def test_other_channels_and_erased_titles_teach_nothing(team):
    secret = team.slack.channel("secret", private=True, members=["ana"])
    history(team, {"Will Atlas ship?": "yes", "Will Beacon ship?": "yes"}, channel=secret)
    history(team, {"Will Cedar ship?": "no", "Will Delta ship?": "no"}, by=team.ben)
    assert "0 of 2 like this" in team.ask("Will Ember ship?").words
    assert "There is no Q1 in this channel" in team.run(team.ana, "Q5 base rate like Q1, Q3")
    forget(team.store, team.store.people.get(team.ben.id))
    assert "No resolved question" in team.run(team.ana, "Q5 similar questions")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Q2, Q3", "Q3 is not resolved"), ("Q1", "not one that Q3 could have"), ("Q2", "too few")],
)
def test_what_cannot_teach_is_refused_by_name(team, line, cause):
    history(team, {"Will it ship?": "yes", "How many bugs?": "4"})
    team.ask("How many bugs now?")
    assert cause in team.run(team.ana, f"Q3 base rate like {line}")


@pytest.mark.parametrize(
    ("again", "is_twin"),
    [
        ("will Atlas ship by the end of March", True),
        ("Will we ship Atlas by March 31?", True),
        ("will atlas launch by march 31", True),
        ("Atlas ships by March 31", True),
        ("Will Atlas not ship by March 31?", False),
        ("Will Atlas ship by June 30?", False),
        ("Will Beacon ship by March 31?", False),
        ("Will Atlas be sold by March 31?", False),
        ("When will Atlas ship?", False),
    ],
)
def test_an_open_duplicate_draws_a_warning(team, again, is_twin):
    first = team.ask("Will Atlas ship by March 31?")
    assert ("Q1 is still open, and seems to ask the same" in team.ask(again, by=team.ben).words) == is_twin
    assert "seems to ask" not in first.words


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Will we finish sprint 14?", "Will we finish sprint 15?"),
        ("Will it rain on Thursday?", "Will it rain on Friday?"),
        ("Will we reach 2000 users?", "Will we reach 2050 users?"),
        ("How many signups in March?", "How many signups in April?"),
        ("Will churn be above 5%?", "Will churn be below 5%?"),
        ("Who wins the bid? options: Acme, Globex", "Who wins the bid? options: Hooli, Initech"),
    ],
)
def test_a_question_that_differs_in_one_particular_is_no_duplicate(team, first, second):
    team.ask(first)
    assert "seems to ask" not in team.ask(second).words
    assert "Q2 is still open" in team.ask(second.lower(), by=team.ben).words


def test_without_the_model_shared_words_still_find_them(team, no_model):
    history(
        team, {"Will Atlas pass its security review?": "yes", "Will Cedar pass the security review?": "no"}
    )
    assert "1 of 2 like this" in team.ask("Will Delta pass its security review by May?").words


def test_the_model_reads_only_a_short_list(team, monkeypatch):
    from bot.language.reading import Line
    from bot.usecases.entries.appending import Batch
    from core import statements as s
    from core.entry import Entry
    from core.question import Question

    store, words = team.store, [f"{a}{b}word" for a in "abcdefghijklmnop" for b in "abcdefghij"]
    with store.write():
        for word in ["payroll audit", *words, "payroll audit"]:
            title = f"Will the {word} pass?"
            entry = Entry(0, team.ana.id, 1, 1, word, s.Ask(), None, title, title)
            store.questions.append(
                question := Question(store.questions.create(team.channel.id, 1), team.channel.id, [entry]), 1
            )
            batch = Batch(store, question, author=team.ana.id, source=word, at=2, written=2)
            batch.append(s.Resolve(outcome="yes"), line=Line(s.Resolve(outcome="yes"), "resolve yes"))
            batch.save()
    read, real = [], likeness.model.likeness
    monkeypatch.setattr(
        likeness.model, "likeness", lambda text, others: read.extend(others) or real(text, others)
    )
    team.ask("Will the payroll audit pass by May?")
    assert 0 < len(read) <= 40
    assert all(f"Q{id} " in team.run(team.ana, "Q163 similar questions") for id in (1, 162))
