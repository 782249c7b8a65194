"""A team's routine through a whole quarter: key results, a weekly question and an anonymous round.

The team is in New York, whose clocks go forward on 9 March 2031. The bot is down for part of February.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("America/New_York")
GOALS = ["sign ten customers", "hire a designer", "cut costs by a tenth", "ship Atlas", "pass the audit"]
GOALS += ["renew Acme", "open the Paris office", "double signups"]
OUTAGE = datetime(2031, 2, 8, tzinfo=ZONE), datetime(2031, 2, 18, 12, tzinfo=ZONE)


def test_a_quarter_of_key_results_a_weekly_question_and_an_anonymous_round(team):
    people, slack = [team.ben, team.cy, team.dee], team.slack
    for person in team.ana, *people:
        person.zone = ZONE.key
    team.ask("Key results by March 31, tagged okr:\n" + "\n".join(f"- Will we {goal}?" for goal in GOALS))
    results = slack.cards(team.channel)
    weekly = [team.ask("Will we deploy by Friday 5pm? repeat weekly")]
    daring = team.ask("Will the reorganisation work out by March 31? anonymous")
    team.run(team.ana, "check in okr weekly")
    for person, chance in zip(people, (40, 50, 60), strict=True):
        person.command(team.channel, "check in okr")
        for number in range(1, 9):
            person.modal.fill(f"Q{number} ", f"{chance}%")
        person.modal.submit()

    def each_week(week):
        """Everyone clicks once, and sends one form. Two things look better each week."""
        for person in people[: 2 if week == 3 else 3]:
            person.click([dm for dm in person.dms if "Time to check in" in dm.words][-1], "Check in")
            person.modal.fill("Q1 ", f"{60 + 3 * week}%").submit()
            assert person.modal is None
        team.talk(weekly[-1], f"ana: resolve {'no' if week % 3 == 0 else 'yes'}")
        weekly.append(slack.cards(team.channel)[-1])
        team.talk(weekly[-1], "ben: 70%")
        if week in (1, 7):
            for person, chance in zip(people, (10, 30, 80) if week == 1 else (30, 35, 45), strict=True):
                person.type_in(daring, f"{chance}% because of worry number {chance + week}")
            team.ana.click(daring, "Reveal the answers")
        if week == 6:
            team.ana.click(daring, "Next round")

    day, weeks = datetime(2031, 1, 9, 9, 0, 1, tzinfo=ZONE), 0
    while day < datetime(2031, 4, 1, tzinfo=ZONE):
        is_down = OUTAGE[0] < day < OUTAGE[1]
        if is_down:
            team.stop()
        elif day.weekday() in (0, 1, 5) or not team.server:
            team.clock.set(day.isoformat())
            if not team.server:
                team.start()
            team.wait()
            if slack.cards(team.channel)[-1] not in (weekly[-1], daring):
                each_week(weeks := weeks + 1)
        day += timedelta(1)

    rounds = [team.question(card) for card in weekly[1:]]
    asked = [f"{datetime.fromtimestamp(each.opened, ZONE):%b %d %H:%M}" for each in rounds]
    days = [
        "Jan 13",
        "Jan 20",
        "Jan 27",
        "Feb 03",
        "Feb 19",
        "Feb 24",
        "Mar 03",
        "Mar 10",
        "Mar 17",
        "Mar 24",
        "Mar 31",
    ]
    assert asked == [f"{day} 09:00" for day in days]
    assert {f"{datetime.fromtimestamp(each.closes, ZONE):%a %H:%M}" for each in rounds} == {"Fri 17:00"}
    start = rounds[-1].trail.starts[0].statement.source
    assert (start.successes, start.trials) == (8, 11)

    tables = [m.words for m in team.channel.messages.values() if m.from_bot and m.text.startswith("Check-in")]
    assert ["3 of 3 people" in table for table in tables] == [week != 3 for week in range(1, 12)]
    assert all(
        table.count("\nQ") == 8 and "of 8 yes/no questions are expected to come true" in table
        for table in tables
    )
    assert team.forecasts(results[0]) == dict.fromkeys(("ben", "cy", "dee"), 0.93)
    assert "from 10%  ·  30%  ·  80%" in daring.words and "from 30%  ·  35%  ·  45%" in daring.words

    team.wait(until="2031-04-01T10:00:00-04:00")
    for number, card in enumerate([*results, daring]):
        team.talk(card, f"ana: resolve {'yes' if number % 2 == 0 else 'no'}")
    assert "4 of 8 like this came true" in team.ask("Will we win an award by June 30? tags: okr").words
    summary = [m for m in team.channel.messages.values() if m.text.startswith("Forecasts since")][-1]
    team.ana.click(summary, "Report on Q1 2031")
    page = slack.files[-1].content.decode()
    assert slack.files[-1].message.channel == team.ana.dm and all(goal in page for goal in GOALS)
