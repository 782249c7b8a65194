"""Finding a choice question's options in a line, by their names or the start of them."""

from collections.abc import Container, Sequence
from functools import lru_cache

from bot.language.grammar.parser import ends_a_word
from bot.language.statements.modifiers import BETWEEN_SHARES
from bot.language.tokens.english import REASONS, SMALL_WORDS
from bot.language.tokens.lexer import Word, emoji_words, split_keeping
from bot.language.tokens.text import TextLine, quote
from core.refusal import Refusal

_SHORTEST_IN_A_THREAD = 3
_NOT_IN_A_NAME = SMALL_WORDS | REASONS | {",", ";"}


@lru_cache(maxsize=256)
def emoji_in(names: tuple[str, ...]) -> frozenset[str]:
    """The emoji by which options can be named."""
    return frozenset(word.text for word in emoji_words(" ".join(names)))


@lru_cache(maxsize=256)
def _spellings(names: tuple[str, ...]) -> list[list[tuple[str, ...]]]:
    """The words of each name, with its emoji and without them."""
    ways = [[split_keeping(TextLine.of(name), emoji) for emoji in (emoji_in(names), ())] for name in names]
    return [list({tuple(word.text.casefold() for word in way) for way in each if way}) for each in ways]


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
        matches = [
            max((self._match(name, words, at, abbreviated=not keyword) for name in ways), default=(0, 0))
            for ways in self._spellings
        ]
        best = max(matches)
        if not best[0]:
            return None
        return "OPTION", " ".join(str(i) for i, match in enumerate(matches) if match == best), at + best[0]

    def _match(
        self, name: tuple[str, ...], words: Sequence[Word], at: int, *, abbreviated: bool
    ) -> tuple[int, int]:
        """How many words match, and how well: 3 in full, 2 from the start, 1 from a later word."""
        said = [word.text.casefold() for word in words[at : at + len(name)]]
        if tuple(said) == name and ends_a_word(words, at + len(name)):
            return len(name), 3
        if not abbreviated or words[at].kind == "SIGN":
            return 0, 0
        for skipped in range(len(name)):
            length = _shared(name[skipped:], said, words[at : at + len(name)])
            text = "".join(said[:length])
            if (
                (len(text) >= self._shortest or words[at].kind == "EMOJI")
                and text not in SMALL_WORDS
                and not text.isdigit()
                and ends_a_word(words, at + length)
            ):
                return length, 1 if skipped else 2
        return 0, 0


def _shared(name: tuple[str, ...], said: list[str], words: Sequence[Word]) -> int:
    for count, (part, text) in enumerate(zip(name, said, strict=False)):
        if part != text:
            return count + 1 if words[count].kind == "WORD" and part.startswith(text) else count
    return min(len(name), len(said))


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


def stranger_in(words: Sequence[Word]) -> Sequence[Word]:
    """The name in a list's next item, such as "Initech" in `, Initech 30%`, if the words begin with one."""
    texts = [word.text for word in words]
    if texts[:1] == ["("] and ")" in texts:
        words = words[texts.index(")") + 1 :]
    joint = words[0].text if words and words[0].text in BETWEEN_SHARES else ""
    words = words[1:] if joint else words
    at = next((i for i, word in enumerate(words[:4]) if word.kind == "NUMBER"), 0)
    name, after = words[:at], [word.text for word in words[at + 1 : at + 3]]
    if not name or name[0].kind != "WORD" or any(word.text in _NOT_IN_A_NAME for word in name):
        return []
    if after[:1] == ["%"]:
        del after[0]
    elif joint == ".":
        return []
    return name if not after or after[0] in BETWEEN_SHARES | {":", "("} else []


def unknown(said: TextLine, name: Sequence[Word], names: tuple[str, ...]) -> Refusal:
    """The refusal of a name that is no option."""
    typed = quote(said.text[name[0].start : name[-1].end])
    return Refusal(f"{typed} is not one of the options: {listed(names)}. The asker can `add option` for it.")
