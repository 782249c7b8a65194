"""Finding a choice question's options in a line, by their names or the start of them."""

from collections.abc import Container, Sequence
from functools import lru_cache

from bot.language.statements.clause import quote
from bot.language.tokens.text import masked
from bot.language.tokens.words import SMALL_WORDS, Word, joined, split
from core.refusal import Refusal

_SHORTEST_IN_A_THREAD = 3


@lru_cache(maxsize=256)
def _spellings(options: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [
        tuple(word.text.casefold() for word in split(masked(option)) or split(option)) for option in options
    ]


class Options:
    """A question's options. The text of an OPTION token is the positions that it could mean."""

    def __init__(self, names: tuple[str, ...], *, direct: bool, before_keywords: bool = True) -> None:
        self._spellings = _spellings(names)
        self._shortest = 1 if direct else _SHORTEST_IN_A_THREAD
        self._before_keywords = before_keywords

    def spot(
        self, words: Sequence[Word], at: int, allowed: Container[str], keyword: bool
    ) -> tuple[str, str, int] | None:
        """The option named here: the longest match, and of those, one named in full."""
        if "OPTION" not in allowed or (keyword and not self._before_keywords):
            return None
        matches = [self._match(spelling, words, at, abbreviated=not keyword) for spelling in self._spellings]
        best = max(matches)
        if not best[0]:
            return None
        return "OPTION", " ".join(str(i) for i, match in enumerate(matches) if match == best), at + best[0]

    def _match(
        self, name: tuple[str, ...], words: Sequence[Word], at: int, *, abbreviated: bool
    ) -> tuple[int, int]:
        """How many words match, and how well: 3 in full, 2 from the start, 1 from a later word."""
        said = [word.text.casefold() for word in words[at : at + len(name)]]
        if tuple(said) == name and _ends(words, at + len(name)):
            return len(name), 3
        if not abbreviated or words[at].kind == "SIGN":
            return 0, 0
        for skipped in range(len(name)):
            length = _shared(name[skipped:], said, words[at : at + len(name)])
            text = "".join(said[:length])
            if (
                len(text) >= self._shortest
                and text not in SMALL_WORDS
                and not text.isdigit()
                and _ends(words, at + length)
            ):
                return length, 1 if skipped else 2
        return 0, 0


def _shared(name: tuple[str, ...], said: list[str], words: Sequence[Word]) -> int:
    for count, (part, text) in enumerate(zip(name, said, strict=False)):
        if part != text:
            return count + (words[count].kind == "WORD" and part.startswith(text))
    return min(len(name), len(said))


def _ends(words: Sequence[Word], stop: int) -> bool:
    return stop >= len(words) or not joined(words[stop - 1], words[stop])


def position(token: str, names: tuple[str, ...]) -> int:
    """The one option that a token means."""
    first, *others = map(int, token.split())
    if others:
        raise Refusal(
            f"That could be {' or '.join(quote(names[i]) for i in (first, *others))}. Type more of its name."
        )
    return first


def listed(names: tuple[str, ...]) -> str:
    """The options, for a message."""
    return ", ".join(map(quote, names))
