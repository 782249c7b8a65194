"""A simulated quarter: eight people of differing skill work through questions of every kind, in Slack."""

import math
import random
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

OPENING = datetime(2031, 1, 8, 13, tzinfo=UTC)


class Forecaster(NamedTuple):
    name: str
    noise: float  # in log-odds, or in spreads of a quantity
    boldness: float  # above 1, more certain than they should be
    keenness: float  # the share of questions that they join


PEOPLE = (
    Forecaster("ana", 0.3, 1.0, 0.9),
    Forecaster("ben", 1.4, 2.4, 0.9),
    Forecaster("cy", 0.5, 0.4, 0.7),
    Forecaster("dee", 0.7, 1.0, 0.7),
    Forecaster("eve", 1.0, 1.3, 0.5),
    Forecaster("finn", 1.8, 1.0, 0.5),
    Forecaster("gus", 0.6, 1.1, 0.3),
    Forecaster("hana", 0.4, 1.0, 0.1),
)
PROJECTS = ("Atlas", "Beacon", "Cedar", "Delta", "Ember", "Fjord", "Garnet", "Harbor", "Indigo", "Juniper")
GOALS = ("ship to all customers", "pass its security review", "sign a paying customer", "stay within budget")
GOOD = ("the load test passed", "legal signed off early", "two more engineers joined", "the pilot renewed")
BAD = ("QA found a data-loss bug", "the lead is on leave", "the vendor missed a date", "scope grew again")
VENDORS = ("Acme", "Globex", "Initech")


def _chance(log_odds):
    return min(99, max(1, round(100 / (1 + math.exp(-log_odds)))))


class YesNo:
    def __init__(self, dice, project, closes):
        self.dice, self.title = dice, f"Will {project} {dice.choice(GOALS)} by {closes:%B %d}?"
        self.cases = dice.randint(3, 17)
        self.known = math.log((self.cases + 1) / (21 - self.cases))
        self.yes = dice.random() < (self.cases + 1) / 22

    def start(self):
        return f"base rate {self.cases}/20 similar projects"

    def evidence(self, person):
        ratio = self.dice.choice((2, 3, 4))
        good = self.yes == (self.dice.random() < ratio / (ratio + 1))
        self.known += math.log(ratio) * (1 if good else -1)
        rated = max(1.2, ratio**person.boldness)
        return f"evidence {rated:.1f}x {'' if good else 'against '}{self.dice.choice(GOOD if good else BAD)}"

    def forecast(self, person):
        return f"{_chance(person.boldness * (self.known + self.dice.gauss(0, person.noise)))}%"

    def outcome(self):
        return "yes" if self.yes else "no"


class Choice:
    def __init__(self, dice, project, closes):
        self.dice, self.winner, self.known = dice, dice.choice(VENDORS), dict.fromkeys(VENDORS, 0.0)
        self.title = f"Which vendor wins {project}? options: {', '.join(VENDORS)}"

    def start(self):
        return "prior even"

    def evidence(self, person):
        vendor = self.dice.choice((*VENDORS, self.winner, self.winner))
        self.known[vendor] += math.log(3)
        return f"evidence 3x for {vendor}: {self.dice.choice(('best demo', 'cut their price'))}"

    def forecast(self, person):
        odds = [
            math.exp(person.boldness * (k + self.dice.gauss(0, person.noise))) for k in self.known.values()
        ]
        return ", ".join(
            f"{v} {1 + int(96 * o / sum(odds))}%" for v, o in zip(VENDORS[:2], odds, strict=False)
        )

    def outcome(self):
        return self.winner


class Number:
    def __init__(self, dice, project, closes):
        self.dice, self.title = dice, f"How many signups will {project} get?"
        self.usual = dice.choice((40, 300, 2500))
        self.truth = self.usual * math.exp(dice.gauss(0, 0.5))

    def start(self):
        return f"prior {round(self.usual * 0.44)} to {round(self.usual * 2.3)}"

    def evidence(self, person):
        spread = round(self.usual / 4)
        return (
            f"estimate {max(1, round(self.dice.gauss(self.truth, spread)))} ± {spread} from the waiting list"
        )

    def guess(self, person):
        spread = 0.15 + 0.2 * person.noise
        middle, reach = (
            self.truth * math.exp(self.dice.gauss(0, spread)),
            1.645 * spread / person.boldness**1.5,
        )
        return math.floor(middle * math.exp(-reach)) or 1, math.ceil(middle * math.exp(reach)) + 1

    def forecast(self, person):
        return "{} to {}".format(*self.guess(person))

    def outcome(self):
        return str(round(self.truth))


class Date(Number):
    def __init__(self, dice, project, closes):
        self.dice, self.title, self.closes = dice, f"When will {project} launch?", closes
        self.truth, self.origin = dice.uniform(5, 9), closes - timedelta(10)

    def on(self, days):
        return f"{self.origin + timedelta(days):%b %d %Y}"

    def start(self):
        return f"prior {self.on(1)} to {self.on(25)}"

    def evidence(self, person):
        return f"estimate {self.on(self.dice.gauss(self.truth, 2))} ± 3 days from the burndown"

    def forecast(self, person):
        return " to ".join(map(self.on, self.guess(person)))

    def outcome(self):
        return self.on(self.truth)


KINDS = (YesNo, YesNo, Number, YesNo, Choice, YesNo, YesNo, Date, YesNo, Number, YesNo, YesNo)


def _story(dice, number, opens):
    """One question's events, as (when, who, what to type). The first asks it."""
    days = dice.randint(20, 38)
    closes = opens + timedelta(days)
    world = KINDS[number % len(KINDS)](dice, f"{PROJECTS[number % 10]} {number // 10 + 1}", closes)
    asker, tag = dice.choice(PEOPLE[:5]), dice.choice(("launch", "sales", "infra"))
    hidden = " hidden" * (number % 11 == 10)
    yield opens, asker, lambda: f"{world.title} closes: {closes:%b %d %Y} tags: {tag}{hidden}"
    yield opens + timedelta(hours=1), dice.choice(PEOPLE), world.start
    for _ in range(dice.randint(1, 4)):
        person = dice.choice(PEOPLE[:4])
        yield opens + timedelta(dice.uniform(0.1, days - 11)), person, lambda p=person: world.evidence(p)
    for person in (person for person in PEOPLE if dice.random() < person.keenness):
        for after in (dice.uniform(0.1, 3), dice.uniform(3, days - 11))[: dice.randint(1, 2)]:
            yield opens + timedelta(after), person, lambda p=person: world.forecast(p)
    yield closes + timedelta(dice.choice((1, 1, 2, 9))), asker, lambda: f"resolve {world.outcome()}"


def play(team, questions=60, seed=1, days=90):
    """Plays it out, with the bot's own routine run each morning. Returns the cards."""
    dice, cards = random.Random(seed), {}
    events = [(OPENING + timedelta(day, hours=21.5), None, None, None) for day in range(days)]
    for number in range(questions):
        opens = OPENING + timedelta((days - 8) * (number / questions) ** 1.4)
        events += [(at, number, who, words) for at, who, words in _story(dice, number, opens)]
    for at, number, who, words in sorted(events, key=lambda event: event[0]):
        if at > OPENING + timedelta(days):
            break
        team.wait(until=at.isoformat())
        if number in cards:
            team.slack.person(who.name).reply(cards[number], words())
        elif who:
            cards[number] = team.ask(words(), by=team.slack.person(who.name))
    return list(cards.values())
