"""Titles that ask what to do: their options, and the question that each option raises about a goal."""

import re

from bot.language.questions.option_lists import options_in, options_in_title
from bot.language.tokens.english import any_of

YES_OR_NO = ("Yes", "No")

_OF_A_BELIEF = any_of("expect believe assume anticipate worry be_(?:worried|concerned|surprised)")
_SHOULD = re.compile(rf"(?i)\b(?:should|shall) (?:we|i)\b(?! {_OF_A_BELIEF}\b)")
_A_FORECAST = re.compile(r"(?i)(?:^|, )(?:(?:wh\w+|how) (?:\w+ ){0,2})?(?:will|would) ")
_DEED = re.compile(r"(?i)(?:^|[,:] )(?:should|shall) (?:we|i) (?:either |rather )?([^?:]+)")
_NO_ALTERNATIVE = r" or (?:not|no|what)\W*$|[0-9]\S* or (?:more|less|fewer|so|later|earlier|sooner)\b"
_ARTICLE = any_of("an? the our their this that next it them")
_PREPOSITION = any_of("in on at by to for from with before after")
_OPENINGS_OF_A_THING = (_PREPOSITION, _ARTICLE, r"[A-Z0-9$€£@]\S*")


def asks_what_to_do(title: str) -> bool:
    """Whether a title is about a choice of one's own, and not about what will happen.

    >>> asks_what_to_do("Which should we pick?"), asks_what_to_do("Should we expect rain or snow?")
    (True, False)
    """
    asked = title.partition("?")[0]
    return bool(_SHOULD.search(asked)) and not _A_FORECAST.search(asked)


def alternatives_in(title: str) -> tuple[str, ...]:
    """The options that such a title lists, if there are several.

    >>> alternatives_in("Should we build or buy the billing system?")
    ('Build', 'Buy')
    >>> alternatives_in("Should we use Postgres, MySQL or SQLite?"), alternatives_in("Should we go or not?")
    (('Postgres', 'MySQL', 'SQLite'), ())
    """
    if " or " not in (deed := _deed(title)):
        options = options_in_title(title)
    elif re.search(_NO_ALTERNATIVE, deed):
        options = ()
    else:
        options = _in_parallel(options_in(re.sub(r"(?i)\b(?:should|shall) (?:we|i) ", "", deed)))
    return tuple(name[0].upper() + name[1:] if name.split()[0].islower() else name for name in options)


def without_alternatives(title: str) -> str:
    """Such a title with its options blanked, so that a date in one of them is not taken for a deadline.

    >>> without_alternatives("Should we launch in Q2 or Q3?")
    'Should we launch in … or …?'
    """
    for name in alternatives_in(title):
        title = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", "…", title)
    return title


def _deed(title: str) -> str:
    """What follows "Should we"."""
    found = _DEED.search(title)
    return found[1].strip(" .") if found else ""


def _in_parallel(options: tuple[str, ...]) -> tuple[str, ...]:
    """Alternatives without the words before the first, or after the last, that belong to them all."""
    if len(options) < 2:
        return ()
    first, *middle, last = options
    if " " not in first:
        last = re.sub(rf"^([a-z]+) (?:{_ARTICLE}|by|before)\b.*", r"\1", last)
    for opening in _OPENINGS_OF_A_THING:
        if re.match(rf"{opening}(?: |$)", last) and (start := re.search(rf"(?<= ){opening}(?= |$)", first)):
            first = first[start.start() :]
            break
    return first, *middle, last


def goal_question(title: str, options: tuple[str, ...], option: int, goal: str) -> str:
    """The title of the question whether a goal is met if one option is taken.

    >>> goal_question("Should we build or buy?", ("Build", "Buy"), 1, "launch by June 30")
    'If we buy, will we launch by June 30?'
    >>> goal_question("Which should we use?", ("Acme", "Globex"), 0, "Will churn halve?")
    'If we choose Acme, will churn halve?'
    """
    deed, as_verbs = _deed(title).removesuffix(" or not"), [name[0].lower() + name[1:] for name in options]
    if deed and options[option] in YES_OR_NO:
        action = deed if options[option] == "Yes" else f"do not {deed}"
    elif any(map(deed.startswith, as_verbs)) and re.search(rf"\b{re.escape(as_verbs[option])}", deed):
        action = as_verbs[option]
    else:
        action = f"choose {options[option]}"
    goal = goal.strip(" ?.")
    if re.match(r"(?i)will ", goal):
        return f"If we {action}, w{goal[1:]}?"
    goal = re.sub(r"(?i)^(?:to|we will|we) ", "", goal)
    return f"If we {action}, will we {goal[:1].lower()}{goal[1:]}?"
