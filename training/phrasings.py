"""The plainest ways to say each thing, filled in at random.

The messages' writers avoided the obvious. With theirs alone, the model takes "I'd say 70%" for talk.
"""

import re
from pathlib import Path
from random import Random

from training.messages import ANY_TITLE, LINE, Message

PHRASINGS = Path(__file__).with_name("phrasings.txt")
TIMES = 12
"""How often each line is used in a pass."""

_CHOICE = re.compile(r"<([^<>]*)>")
_OPENERS = (
    "ok",
    "hmm,",
    "honestly",
    "fwiw",
    "yeah",
    "after today's call",
    "given that,",
    "having read this,",
)
_NAMES = ("Priya", "Tom", "the vendor", "my manager", "sales", "Chen", "their PM", "@ana")
_MONTHS = ("January", "Feb", "March", "April", "May", "June", "July", "Aug", "September", "Oct", "Nov", "Dec")


def phrased(random: Random) -> list[Message]:
    """Each phrasing several times, to stand under any question of its kind."""
    made = []
    for line in PHRASINGS.read_text("utf-8").splitlines():
        if line.startswith("# "):
            kind = line[2:].rstrip("+-")
            wish = line[2:].removeprefix(kind)
        elif found := LINE.fullmatch(line):
            act, lean, phrasing = found.groups()
            for _ in range(TIMES):
                marked = _filled(phrasing, random)
                made.append(Message("phrasings", kind, ANY_TITLE, (), wish, False, act, lean, marked))
    return made


def _filled(phrasing: str, random: Random) -> str:
    """Pick one of each `<this/that>`, and fill in each `$blank`."""
    scale, unit = random.choice((1, 1, 10, 100, 1000)), random.choice(("", "", "", "k", "%"))
    month = random.randrange(10)
    blanks = {
        "chance": lambda: f"{random.choice((random.randrange(5, 100, 5), random.randrange(1, 100)))}%",
        "number": lambda: str(random.randrange(5, 100, 5)),
        "few": lambda: str(random.randint(1, 5)),
        "many": lambda: str(random.randint(6, 24)),
        "low": lambda: f"{random.randint(2, 40) * scale}{unit}",
        "high": lambda: f"{random.randint(41, 99) * scale}{unit}",
        "early": lambda: _day(_MONTHS[month], random),
        "late": lambda: _day(_MONTHS[month + random.randint(1, 2)], random),
        "name": lambda: random.choice(_NAMES),
    }
    text = _CHOICE.sub(lambda found: random.choice(found[1].split("/")), phrasing)
    text = re.sub(r"\$([a-z]+)", lambda found: blanks[found[1]](), text)
    if random.random() < 0.2:
        text = f"{random.choice(_OPENERS)} {text}"
    return " ".join(text.split())


def _day(month: str, random: Random) -> str:
    day = random.randint(1, 28)
    return random.choice(
        (f"{month} {day}", f"{month} {day}", f"{day} {month}", f"mid {month}", f"end of {month}")
    )
