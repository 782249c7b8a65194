"""What a line's news is: its words without their dressing, and the links and messages that it cites."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from bot.language.tokens.english import LINKING_WORDS, PRONOUNS, VERBS, words_in
from bot.language.tokens.text import links, masked, without_links
from core import limits
from core.entry import Entry

_FILLER = words_in("a an the has have just also really actually apparently so well ok okay fyi btw yep wow")
_LEAD_IN = re.compile(r"^\W*(?:because|since|update:|news:|(?:i |we )?(?:just )?heard(?: that)?)\s")
_NEGATIONS = words_in("not no never without")
_NEGATING = re.compile(r"n['’]t\b|:(?:x|-1|thumbsdown|no_entry|no_entry_sign):|[❌👎⛔🚫]", re.IGNORECASE)
_POINTERS = words_in("see per via source link report article post doc read look check details")
_SAYS_NOTHING = LINKING_WORDS | PRONOUNS | VERBS | _POINTERS
_WORD = re.compile(r"(?:(?<!\w)[-+])?[$€£]?\.?\d+(?:[.,]\d+)*%?|[<>]|[^\s!-/:-@\[-`{-~…«»¿¡。、•·]+")
_PERMALINK = re.compile(r"/archives/\w+/p(\d+)(\d{6})\?")
_STEM = 5


class Gist(NamedTuple):
    """`messages` are the timestamps in its Slack permalinks, and `links` its other addresses."""

    words: tuple[str, ...]
    links: frozenset[str] = frozenset()
    messages: frozenset[str] = frozenset()

    @property
    def figures(self) -> set[str]:
        """The numbers among its words."""
        return {word for word in self.words if any(map(str.isdigit, word))}

    @property
    def is_negated(self) -> bool:
        """Whether it says that something is not so."""
        return not _NEGATIONS.isdisjoint(self.words)

    @property
    def topics(self) -> set[str]:
        """The beginnings of the words that carry its meaning, so that "approval" matches "approved"."""
        return {word[:_STEM] for word in self.words if word not in _SAYS_NOTHING}

    def has_same_words(self, other: "Gist") -> bool:
        """Whether both say the same. Words such as "see this" say nothing."""
        return self.words == other.words and bool(self.topics)

    def has_other_figures(self, other: "Gist") -> bool:
        """Whether each has a number that the other lacks."""
        return bool(self.figures - other.figures and other.figures - self.figures)

    def clearly_differs(self, other: "Gist") -> bool:
        """Whether two lines that cite the same page take different news from it.

        They do if they give other figures, if only one is negated, or if both say something and they share
        no more than half of the shorter one's words.
        """
        mine, theirs = self.topics, other.topics
        if not mine or not theirs:
            return False
        if self.has_other_figures(other) or self.is_negated != other.is_negated:
            return True
        fewest = min(len(mine), len(theirs))
        return fewest > 1 and len(mine & theirs) <= fewest / 2


def gist_of(line: Entry[Any]) -> Gist:
    """The gist of a line. A shortcut's permalink is in its text, and not in its label."""
    return _gist_in(line.text, line.label, line.statement.source_name)


@lru_cache(maxsize=4 * limits.TRAIL_ENTRIES)
def _gist_in(text: str, label: str, source_name: str) -> Gist:
    """Each new line is compared with all before it. The key is the words, so erased ones are never found."""
    cited = {link: _PERMALINK.search(link) for link in links(f"{text} {label}")}
    pages = frozenset(link for link, message in cited.items() if not message)
    messages = frozenset(".".join(message.groups()) for message in cited.values() if message)
    return Gist(bare_words(source_name or label), pages, messages)


def bare_words(label: str) -> tuple[str, ...]:
    """A label's words in order, without case, punctuation, emoji, links or filler. Figures stay whole.

    >>> bare_words("FYI: the CEO *didn't* like it :tada: (-2.5%, $1,200)")
    ('ceo', 'did', 'not', 'like', 'it', '-2.5%', '$1200')
    """
    text = masked(_NEGATING.sub(" not ", without_links(label))).casefold()
    return tuple(
        word.replace(",", "") for word in _WORD.findall(_LEAD_IN.sub("", text)) if word not in _FILLER
    )
