"""Random changes to the messages that leave their labels right, so that no two passes see the same text."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from training.messages import ANY_TITLE, Message, hosted

_GENERIC_TITLES = {
    ("yesno", "+"): ("Will it happen?", "Will we make it?", "Will this work?", "Will it ship on time?"),
    ("yesno", "-"): ("Will it slip?", "Will it fail?", "Will we miss it?"),
    ("number", "+"): ("How many?", "How much will it be?", "What will the number be?"),
    ("date", "-"): ("When will it happen?", "When will it be done?"),
}
_HEDGES = {
    *("i", "d", "m", "say", "think", "guess", "reckon", "at", "about", "around", "maybe", "probably", "like"),
    *("roughly", "ish", "or", "so", "to", "and", "between", "somewhere", "hmm", "ok", "idk"),
}
_RARE_ACTS = ("prior", "outcome")
_YES = ("it happens", "it does", "of a yes", "it's a yes", "the answer is yes", "this resolves yes")
_NO = ("it doesn't happen", "it doesn't", "it won't", "of a no", "it's a no", "this resolves no")
_WELL = ("we make it", "we pull it off", "it works out", "we're fine", "it all goes to plan", "of success")
_BADLY = ("we miss", "we slip", "it falls through", "it goes wrong", "we don't make it", "of failure")
_DEADLINE = re.compile(r" (by|before) (the end of )?(\w+ \d+|\d+ \w+|[A-Z]\w+)(, \d{4})?(?=\?$)")
_REMARK = re.compile(r"(?!.*\b(?:if|suppose|assum\w+|kidding)\b)[^\d?:]{2,80}", re.IGNORECASE)
"""Talk that cannot change the meaning of a statement beside it."""
_SMALL_NUMBER = re.compile(r"(?<=[\[{!])(?:1[0-2]|\d)(?=[]}] [a-z])")
_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve"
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
    """A variant of each message, two of the rare ones, and some news under the wrong question."""
    threads, titles = defaultdict(list), defaultdict(list)
    for message in messages:
        if message.title != ANY_TITLE:
            threads[message.title].append(message)
            titles[message.kind, message.wish].append(message.title)
    messages = hosted(messages, random)
    rare = [message for message in messages if message.act in _RARE_ACTS]
    variants = []
    for message in messages + rare + _off_topic(messages, random):
        variant = _with_its_event(message, random)
        variant = _lengthened(variant, threads[message.title], random)
        variant = _reversed(variant, random)
        variant = _after_an_aside(variant, random)
        variant = _retitled(variant, titles[message.kind, message.wish], random)
        variants.append(_retyped(_reworded(variant, random), random))
    return variants


def _is_bare(message: Message) -> bool:
    """Whether it is a figure and little else, so that it could answer any question of its kind."""
    if message.act not in ("forecast", "guess") or "[!" in message.marked or not message.figures:
        return False
    rest = re.sub(r"\[.*?\]", "", message.marked.lower())
    return set(re.findall(r"[^\W\d]+", rest)) <= _HEDGES


def _echoes_title(message: Message) -> bool:
    def stems(text: str) -> set[str]:
        return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower())} - {"will"}

    return bool(stems(message.title) & stems(message.text))


def _off_topic(messages: list[Message], random: Random) -> list[Message]:
    """News that names its subject is only talk under a question about something else."""
    moved = []
    for message in messages:
        if message.act == "news" and _echoes_title(message) and random.random() < 0.35:
            host = random.choice(messages)
            stray = replace(host, act="talk", lean="", marked=message.text, after_aside=False)
            if not _echoes_title(stray):
                moved.append(stray)
    return moved


def _with_its_event(message: Message, random: Random) -> Message:
    """Have a bare percentage name the question's event, or its opposite."""
    if message.kind != "yesno" or not _is_bare(message) or not message.marked.endswith("%]"):
        return message
    if not message.wish or random.random() > 0.4:
        return message
    same, opposite = (_WELL, _BADLY) if message.wish == "+" else (_BADLY, _WELL)
    same, opposite = same + _YES, opposite + _NO
    if found := re.match(r"Will we (?!be )([^?]+)", message.title):
        event = _DEADLINE.sub("", f"{found[1]}?").rstrip("?")
        same += (f"we {event}",) * 6
        opposite += (f"we don't {event}", f"we won't {event}") * 3
    marked, event = message.marked, random.choice(same)
    if random.random() < 0.5:
        marked, event = marked.replace("[", "[!"), random.choice(opposite)
    joint = " chance " if event.startswith("of ") else random.choice((" ", " chance ", " that ", " sure "))
    return replace(message, marked=marked + joint + event)


def _reversed(message: Message, random: Random) -> Message:
    """Ask whether we will fail instead, which turns news and classes round."""
    can_turn = (
        message.wish == "+" and message.title.startswith("Will we ") and message.act in ("news", "class")
    )
    if not can_turn or random.random() > 0.25:
        return message
    title = message.title.replace("Will we ", "Will we fail to ", 1)
    if message.act == "news":
        return replace(message, title=title, wish="-", lean="-" if message.lean == "+" else "+")
    marked = re.sub(r"\[!?", lambda found: "[" if found[0] == "[!" else "[!", message.marked)
    return replace(message, title=title, wish="-", marked=marked)


def _lengthened(message: Message, thread: list[Message], random: Random) -> Message:
    """A view may give news as its reason, and anything may come with a passing remark."""
    if message.after_aside or random.random() > 0.2:
        return message
    others = [other for other in thread if other.act == "talk" and _REMARK.fullmatch(other.marked)]
    if message.act in ("forecast", "guess"):
        others += [other for other in thread if other.act == "news"]
    others = [other for other in others if not other.after_aside]
    if not others:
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
    generic = _GENERIC_TITLES.get((message.kind, message.wish))
    if generic and chance < 0.12 and not _echoes_title(message):
        title = random.choice(generic)
    elif chance > 0.85 and message.kind == "yesno" and _is_bare(message):
        title = random.choice(titles)
    if random.random() < 0.4:
        title = _DEADLINE.sub(random.choice(_DEADLINES), title)
    if random.random() < 0.1:
        title = title.rstrip("?")
    return replace(message, title=title)


def _reworded(message: Message, random: Random) -> Message:
    """Spell out a class's numbers, leave out the articles, or make a slip of the finger."""
    marked = message.marked
    if message.act == "class" and random.random() < 0.2:
        marked = _SMALL_NUMBER.sub(lambda found: _NUMBER_NAMES.split()[int(found[0])], marked)
    if random.random() < 0.05:
        marked = re.sub(r"(?<![^ ])(?:the|an?) (?=[a-z])", "", marked)
    inner_letters = list(re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})", marked))
    if inner_letters and random.random() < 0.1:
        letter = random.choice(inner_letters)
        marked = marked[: letter.start()] + marked[letter.end() :]
    return replace(message, marked=marked)


def _retyped(message: Message, random: Random) -> Message:
    """Change the habits of typing. The model does not see case."""
    marked = message.marked
    if random.random() < 0.25:
        marked = marked.removesuffix(".") if marked.endswith(".") else re.sub(r"(?<=[\w\]])$", ".", marked)
    if message.kind == "yesno" and random.random() < 0.15:
        marked = re.sub(r"(?<=[a-z%])(\]?), ", r"\1 ", marked)
    if random.random() < 0.1:
        marked = re.sub(r"(?<=[a-z])[,.](?= [^\d[{])", "", marked)
    if random.random() < 0.15:
        marked = re.sub(r"(?<=[A-Za-z])['’](?=[a-z])", "", marked)
    if random.random() < 0.06:
        marked = marked.replace("%", random.choice((" percent", " per cent", " pct")))
    if random.random() < 0.04:
        marked += random.choice(_ENDINGS)
    return replace(message, marked=marked or message.marked)
