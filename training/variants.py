"""Random changes to the messages that leave their labels right, so that no two passes see the same text."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from training.messages import Message

_GENERIC_TITLES = {
    "yesno": ("Will it happen?", "Will we make it?", "Will this work?", "Will it ship on time?"),
    "number": ("How many?", "How much will it be?", "What will the number be?"),
    "date": ("When will it happen?", "When will it be done?"),
}
_DEADLINE = re.compile(r" (by|before) (the end of )?(\w+ \d+|\d+ \w+|[A-Z]\w+)(, \d{4})?(?=\?$)")
_DEADLINES = ("", "", " by Friday", " by March 31", " this quarter", " before 1 June 2027", " by 2027-09-30")
_ENDINGS = (
    " :shrug:",
    " :sweat_smile:",
    " :eyes:",
    " :crossed_fingers:",
    " cc @ana",
    " https://example.com/a",
)


def varied(messages: list[Message], random: Random) -> list[Message]:
    """A variant of each message."""
    threads, titles = defaultdict(list), defaultdict(list)
    for message in messages:
        threads[message.title].append(message)
        titles[message.kind].append(message.title)
    variants = []
    for message in messages:
        variant = _lengthened(message, threads[message.title], random)
        variant = _after_an_aside(variant, random)
        variant = _retitled(variant, titles[message.kind], random)
        variants.append(_retyped(variant, random))
    return variants


def _is_bare(message: Message) -> bool:
    """Whether it is a figure and little else, so that it could answer any question of its kind."""
    rest = re.sub(r"\[.*?\]", "", message.marked)
    short = len(re.findall(r"[^\W\d]+", rest)) <= 2 and not _echoes_title(message)
    return (
        message.act in ("forecast", "guess")
        and short
        and "[" in message.marked
        and "[!" not in message.marked
    )


def _echoes_title(message: Message) -> bool:
    def stems(text: str) -> set[str]:
        return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower())} - {"will"}

    return bool(stems(message.title) & stems(message.text))


def _lengthened(message: Message, thread: list[Message], random: Random) -> Message:
    """A forecast may give news as its reason, and talk may go on."""
    addable = {"forecast": "news", "guess": "news", "talk": "talk"}.get(message.act)
    others = [other for other in thread if other.act == addable and not other.after_aside]
    if not others or message.after_aside or random.random() > 0.12:
        return message
    parts = [message.marked, random.choice(others).text]
    random.shuffle(parts)
    first, second = parts
    joint = " " if first[-1] in ".!?" else random.choice((". ", ". ", "\n"))
    return replace(message, marked=first + joint + second)


def _after_an_aside(message: Message, random: Random) -> Message:
    """After an aside, a bare figure answers it. Whatever is plainly something else stays what it was."""
    if message.after_aside:
        return message
    if _is_bare(message) and message.kind != "choice" and random.random() < 0.15:
        return replace(message, after_aside=True, act="talk", lean="", marked=message.text)
    could_answer = message.act in ("forecast", "guess") and not _echoes_title(message)
    if not could_answer and random.random() < 0.06:
        return replace(message, after_aside=True)
    return message


def _retitled(message: Message, titles: list[str], random: Random) -> Message:
    """Change the deadline, or the whole title where the label does not depend on it."""
    title, chance = message.title, random.random()
    movable = message.kind != "choice" and (_is_bare(message) or message.act == "talk")
    if movable and chance < 0.1:
        title = random.choice(_GENERIC_TITLES[message.kind])
    elif movable and chance < 0.3 and message.kind == "yesno":
        title = random.choice(titles)
    if random.random() < 0.4:
        title = _DEADLINE.sub(random.choice(_DEADLINES), title)
    if random.random() < 0.1:
        title = title.rstrip("?")
    return replace(message, title=title)


def _retyped(message: Message, random: Random) -> Message:
    """Change the habits of typing. The model does not see case."""
    marked = message.marked
    if random.random() < 0.25:
        marked = marked.removesuffix(".") if marked.endswith(".") else re.sub(r"(?<=[\w\]])$", ".", marked)
    if random.random() < 0.1:
        marked = re.sub(r"(?<=[a-z])[,.](?= [^\d[{])", "", marked)
    if random.random() < 0.15:
        marked = re.sub(r"(?<=[A-Za-z])['’](?=[a-z])", "", marked)
    if random.random() < 0.06:
        marked = marked.replace("%", random.choice((" percent", " per cent", " pct")))
    if random.random() < 0.04:
        marked += random.choice(_ENDINGS)
    return replace(message, marked=marked or message.marked)
