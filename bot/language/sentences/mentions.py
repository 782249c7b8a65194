"""The numbers in a message that could be probabilities, each with the words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from bot.language.tokens.vocabulary import NUMBER_WORDS

Form = Literal["stated", "decimal", "loose", "bare"]
"""`stated` is plainly a proportion (70%, 1 in 5) and `loose` often is (3:1, a toss-up). Or 0.7, or 70."""

_MOST_NUMBERS = 20
_NUMBER = r"(?:[0-9]{1,3}(?:\.[0-9]{1,6}|,[0-9]{1,2}(?=%))?|\.[0-9]{1,6})"
_PERCENT = r" ?(?:%|percent\b|per cent\b|pct\b)"
_COUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})"
_SPELLED_NUMBER = re.compile(
    rf"\b(?:one (?=hundred))?(?:{'|'.join(NUMBER_WORDS)})(?:[ -](?:{'|'.join(list(NUMBER_WORDS)[1:10])}))?\b"
)
_MENTION = re.compile(
    rf"""(?<![\w.,:/$€£#@+])(?<![\w ]-)(?<!^-)(?:
        (?:(?P<first>{_NUMBER})(?:{_PERCENT.replace(" ", "[ ]")})?
            [ ]*(?P<join>-+>|→|=>|-|to|or|(?<=[ ])and(?=[ ]))[ ]*)?
            (?P<percent>{_NUMBER})(?:-?ish)?[ ]*{_PERCENT.replace(" ", "[ ]")}
        | (?P<hits>[0-9]{{1,3}})[ -]+(?:(?:chance[ ])?in|out[ ]of)[ -]+(?:a[ ])?(?P<tries>{_COUNT})
        | (?P<for>[0-9]{{1,3}})(?P<mark>[:/-]|[ -]to[ -])[ ]*(?P<against>[0-9]{{1,3}})
        | (?P<even>coin[ -]?(?:flip|toss)|toss[ -]?up|even[ ](?:odds|money))
        | (?P<plain>{_NUMBER})
    )(?:[ -]?ish)?(?![\w%]|[.,:/][0-9])""",
    re.VERBOSE,
)
_NOT_OWN_WORDS = re.compile(r'"[^"]*+"|(?<!\w)\'(?:[^\']|\'(?=\w)){1,200}+\'(?!\w)|https?://\S+')
_SENTENCE_END = re.compile(r"[.!?]++(?= |$)(?<!\.\.)(?<!\bvs\.)(?<!e\.g\.)(?<!i\.e\.)(?<!approx\.)")
_CLAUSE_END = re.compile(
    r"[;()\[\]…]|[,:](?![0-9])|\.\.+| -+ |(?<=[a-z])--"
    r"|\b(?:(?<!or )so(?! far)|but|and|hence|therefore|thus|because)\b"
)
_CONTRACTIONS = {
    "i am": "i'm im",
    "i would": "i'd id",
    "i will": "i'll ill",
    "i have": "i've ive",
    "it is": "it's its",
    "that is": "that's thats",
    "there is": "there's theres",
    "let us": "let's lets",
    "we will": "we'll",
    "we are": "we're",
    "it will": "it'll",
    "they will": "they'll",
    "will not": "won't wont",
    "can not": "can't cant cannot",
    "do not": "dont",
    "is not": "isnt",
    "does not": "doesnt",
    "would not": "wouldnt",
    "going to": "gonna",
    "with": "w/",
    "because": "bc b/c cuz coz cos",
}
_IN_FULL = {short: full for full, shorts in _CONTRACTIONS.items() for short in shorts.split()}
_WORD = re.compile(r"[0-9]{1,3}\.[0-9]+%?|[bw]/c?|[@\w]+(?:'\w+)?%?|[<>≤≥=?+]")


@dataclass(frozen=True)
class Mention:
    """A number and its surroundings, as lower-case words with contractions written out.

    `even` is "50/50", "a coin flip" and the like. `before` and `after` are
    the rest of its clause, and `link` is the word or mark that opened the clause.
    `earlier` and `later` are the rest of its sentence; `preceding` and `following`, the other sentences.
    """

    p: float
    form: Form
    even: bool
    end: int
    preceding: str
    earlier: str
    link: str
    before: str
    after: str
    later: str
    following: str
    asked: bool

    @property
    def moves(self) -> bool:
        """Whether something goes to this number, or from it."""
        return self.before.rpartition(" ")[2] in ("to", "from")


def mentions(line: str) -> Iterator[Mention]:
    """Every possible probability outside quotation marks and links. A table of figures has none.

    >>> [(found.before, found.p, found.after) for found in mentions("Hm, I'd say one in five for now")]
    [('i would say', 0.2, 'for now')]
    """
    text = _NOT_OWN_WORDS.sub(lambda quoted: "_" * len(quoted[0]), line.replace("İ", "I").lower())
    text = _SPELLED_NUMBER.sub(_in_digits, text)
    matches = list(islice(_MENTION.finditer(text), _MOST_NUMBERS + 1))
    if not 0 < len(matches) <= _MOST_NUMBERS:
        return
    stops = [stop.span() for stop in _SENTENCE_END.finditer(text)]
    for match in matches:
        start = max((end for _, end in stops if end <= match.start()), default=0)
        stop = next((span for span in stops if span[0] >= match.end()), (len(text), len(text)))
        if mention := _in_context(match, start, *stop):
            yield mention


def _in_digits(match: re.Match[str]) -> str:
    """Of the same length, so that positions hold."""
    parts = [NUMBER_WORDS[word] for word in re.split("[ -]", match[0])]
    parts = parts[1:] if parts[:2] == [1, 100] else parts
    return str(sum(parts)).ljust(len(match[0])) if len(parts) == 1 or parts[0] >= 20 else match[0]


def _in_context(match: re.Match[str], start: int, stop: int, next_start: int) -> Mention | None:
    text = match.string
    links = [link.span() for link in _CLAUSE_END.finditer(text, start, match.start())]
    link_start, link_end = links[-1] if links else (start, start)
    before = _words(text[link_end : match.start()])
    moved = bool(match["first"]) and _is_move(match, before)
    value = _value(match, moved)
    if not value or not 0 <= value[0] <= 1:
        return None
    closing = _CLAUSE_END.search(text, match.end(), stop)
    clause_end = closing.start() if closing else stop
    return Mention(
        *value,
        even=value[0] == 0.5 and bool(match["even"] or match["for"] == "50"),
        end=match.end(),
        preceding=_words(text[:start]),
        earlier=_words(text[start:link_start]),
        link=text[link_start:link_end].strip(),
        before=f"{before.removesuffix('from').strip()} to".strip() if moved else before,
        after=_words(text[match.end() : clause_end]),
        later=_words(text[clause_end:stop]),
        following=_words(text[next_start:]),
        asked="?" in text[stop:next_start],
    )


def _words(text: str) -> str:
    words = " ".join(_IN_FULL.get(word, word) for word in _WORD.findall(text))
    return words.replace("n't", " not")


def _number(written: str) -> float:
    return float(written.replace(",", "."))


def _is_move(match: re.Match[str], before: str) -> bool:
    """Whether "60 to 75%" leaves one number for the other, and is not a range."""
    if match["join"] != "to":
        return match["join"][-1] in ">→"
    moving = re.search(r"\b(?:from|(?:updat|revis|mov|shift|bump|rais|chang)\w+)$", before)
    return bool(moving) or _number(match["first"]) > _number(match["percent"])


def _value(match: re.Match[str], moved: bool) -> tuple[float, Form] | None:
    if match["percent"]:
        last = _number(match["percent"])
        first = _number(match["first"]) if match["first"] and not moved else last
        return (
            (round((first + last) / 200, 10), "stated" if match["join"] != "or" else "loose")
            if first <= last <= 100
            else None
        )
    if match["hits"]:
        hits, tries = int(match["hits"]), int(match["tries"].replace(",", ""))
        return (
            (hits / tries, "stated" if hits == 1 and not 2000 < tries < 2100 else "loose")
            if hits < tries
            else None
        )
    if match["for"]:
        return _pair(int(match["for"]), match["mark"], match["against"])
    if match["even"]:
        return 0.5, "loose"
    number = _number(match["plain"])
    return (number, "decimal") if 0 < number < 1 else (number / 100, "bare")


def _pair(first: int, mark: str, written_second: str) -> tuple[float, Form] | None:
    """50/50 and 70/30 are splits, 3:1 is odds, 1/3 is a fraction, and 10:30 is a time."""
    second = int(written_second)
    if first + second == 100 and (mark in ":/" or first == 50):
        return first / 100, "stated" if first == 50 else "loose"
    if mark == "/":
        return (first / second, "bare") if 0 < first < second else None
    if mark != "-" and 0 < first != second > 0 and len(written_second) == 1 and (mark == ":" or second == 1):
        return first / (first + second), "loose"
    return ((first + second) / 200, "bare") if mark != ":" and first < second and first % 5 == 0 else None
