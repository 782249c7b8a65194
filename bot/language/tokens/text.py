"""From the text that Slack sends to the text that a person meant.

`typed` gives a person's own characters, for labels and titles. `masked` blanks what parsing ignores and
keeps every position, so a span found in the mask can be cut from the typed text. `plain` is both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.markup import SHORTCODE, is_address

_TOKEN_OR_ENTITY = re.compile(
    r"<((?:[@#!]|[a-z][a-z0-9+.-]{1,20}:)[^<>|\n]*)(?:\|([^<>\n]*))?>|&(amp|lt|gt);"
)
_ENTITY = re.compile(r"&(amp|lt|gt);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">"}
_LINE_BREAK = re.compile(r"\r\n?|[\x85\u2028\u2029]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_INVISIBLE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
    r"|(?<![^\x00-\x7f])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\x7f])"  # joiners matter in emoji and Persian
)

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛′´", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"⁄": "/", "∶": ":", "∼": "~"}
    | {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
)
EMOJI = re.compile(
    rf"{SHORTCODE.pattern}"
    r"|[\u200d\u20e3\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f]"
)
_STRUCK = re.compile(r"(?<![^\s*_(])~(?=\S)[^~\n]+(?<=[^\s(-])~(?![^\W_])")
_BOLD = re.compile(r"(?<![^\W_])(?<![*%)])(\*{1,3})(?=[^\s*])((?:[^*\n]|(?<= )\*(?= ))+)(?<=\S)\1")
_TIMES_SIGN = r"(?:(?<=[\d%x)])|(?<=[\d%x)] ))\*|(?<=.)\*(?= ?[$€£(Qq]?\.?\d)|(?<= )\*(?= |$)"
_A_FIGURE = re.compile(r" ?\(?[$€£Qq]?\.?\d")
_MARKS = re.compile(
    rf"(?P<operator>{_TIMES_SIGN})|`+|(?<![\w*])[*_]++|(?<![*_])[*_]++(?![^\W_])|(?<=[\d%])_++(?!\d)"
)
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_ALL_CODE = re.compile(r'[\W_]{0,3}?(?:`[^`]+`|"[^"]+"|“[^”]+”)[\W_]*')
_QUOTE = re.compile(r">(?!=?\d[\d.]*%$)")
_BULLET = re.compile(r"(?:[•◦▪‣·]\ufe0e? *|[-*–] +|\d{1,2}[.)] +)(?=\S)")
_LINK = re.compile(
    r"(?:https?://|www\.|(?<![\w./@-])(?:[\w-]{1,63}\.){1,4}[a-z]{2,12}/)[^\s<>]+", re.IGNORECASE
)
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|usp")


def typed(slack_text: str) -> str:
    """The characters that a person typed, without Slack's tokens and entities or anything invisible.

    >>> typed("<@U1> says *P &lt; 40%* in <https://example.com/a|the memo> <!channel>")
    '@U1 says *P < 40%* in the memo (https://example.com/a) @channel'
    """
    text = _TOKEN_OR_ENTITY.sub(_as_typed, slack_text)
    if text.isascii() and text.isprintable():
        return text
    return _INVISIBLE.sub("", _ODD_SPACE.sub(" ", _LINE_BREAK.sub("\n", text)))


def masked(text: str) -> str:
    """Typed text of the same length, with plain punctuation, and spaces for emoji and formatting.

    Words that are struck through have been taken back, so they go too. A star that multiplies stays.

    >>> masked("*I’d* say ~60%~ 70% * 2 :tada:")
    " I'd  say       70% * 2       "
    """
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    text = _STRUCK.sub(_blank, EMOJI.sub(_blank, text))
    text = _BOLD.sub(_without_bold, text)
    return _MARKS.sub(lambda mark: mark["operator"] or _blank(mark), text)


def plain(slack_text: str) -> str:
    """Text for parsing: typed, masked, and with single spaces. Line breaks stay.

    >>> plain("_60–70%_  for snake_case :100:")
    '60-70% for snake_case'
    """
    return "\n".join(" ".join(line.split()) for line in masked(typed(slack_text)).split("\n")).strip()


@dataclass(frozen=True)
class TextLine:
    """One line of a message, as `typed` and as `masked`, and the `bullet` that stood before it."""

    text: str
    mask: str
    bullet: str = ""

    @classmethod
    def of(cls, text: str, bullet: str = "") -> "TextLine":
        """The line with that typed text."""
        return cls(text, masked(text), bullet)

    def words(self, start: int, end: int | None = None) -> str:
        """The person's own words in a span, without the punctuation that joined them to the rest."""
        end = len(self.text) if end is None else end
        while start < end and self.text[start] in "*_`" and self.mask[start] == " ":
            start += 1
        while start < end and self._joins(start, end, ",;:)-.!"):
            start += 1
        while start < end and self._joins(end - 1, end, ",;:(-"):
            end -= 1
        words = self.text[start:end]
        for mark in "*_`":
            if words.count(mark) == 1 and mark not in self.mask[start:end]:
                words = words.strip(mark).strip()
        return words if words.strip("*_`.!?()") else ""

    def _joins(self, at: int, end: int, punctuation: str) -> bool:
        """Whether a character only joins words. An emoji's colon and a number's minus sign do not."""
        in_number = self.mask[at] in "-." and at + 1 < end and self.mask[at + 1].isdigit()
        return self.text[at] == " " or (self.mask[at] in punctuation and not in_number)


def said(slack_text: str, *, direct: bool) -> Iterator[TextLine]:
    r"""The lines of a message, without bullets. In a thread, quotes and code are not the person's own.

    >>> [line.text for line in said("&gt; 70%\n`80%`\n• prior 20%", direct=False)]
    ['prior 20%']
    """
    text = typed(slack_text)
    text = text.replace("```", "") if direct else _CODE_BLOCK.sub("\n", text)
    for line in map(str.strip, text.split("\n")):
        if not direct and line.startswith(">>>"):
            return
        bullet = _BULLET.match(line)
        own = line[bullet.end() :] if bullet else line
        if own and (direct or not (_QUOTE.match(own) or _ALL_CODE.fullmatch(own))):
            yield TextLine.of(own, line.removesuffix(own))


def quote(text: str) -> str:
    """A person's words in backticks, cut short if they are long."""
    text = " ".join(text[:200].replace("`", " ").split())
    return f"`{text}`" if len(text) <= 60 else f"`{text[:59]}…`"


def links(text: str) -> tuple[str, ...]:
    """Each address in typed text, in a form that is the same however the address is dressed.

    >>> links("see https://www.Example.com/r/?utm_source=x#top.") == links("(http://example.com/r)")
    True
    """
    return tuple(dict.fromkeys(_normalised(link) for link in _LINK.findall(text)))


def without_links(text: str) -> str:
    """Typed text with a space in place of each address."""
    return _LINK.sub(" ", text)


def _normalised(link: str) -> str:
    page, _, query = link.rstrip(".,;:!?)]*_`\"'’”").partition("#")[0].partition("?")
    host, _, path = page.split("://", 1)[-1].partition("/")
    kept = sorted(pair for pair in query.split("&") if not _TRACKING.fullmatch(pair.partition("=")[0]))
    return f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}?{'&'.join(kept)}"


def _without_bold(bold: re.Match[str]) -> str:
    """Blank the stars, unless they multiply, as in `20 users *$5 to $9* 12`, which Slack shows in bold."""
    follows_a_figure = any(map(str.isdigit, bold.string[: bold.start()]))
    before_figures = _A_FIGURE.match(bold[2]) and _A_FIGURE.match(bold.string, bold.end())
    return bold[0] if bold[1] == "*" and follows_a_figure and before_figures else bold[2].center(len(bold[0]))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: _ENTITIES[entity[1]], text)


def _as_typed(match: re.Match[str]) -> str:
    if match[3]:
        return _ENTITIES[match[3]]
    target, label = _decoded(match[1]), _decoded(match[2] or "")
    if target.startswith("@"):
        return target
    if target.startswith("#"):
        return f"#{label}" if label else target
    if target.startswith("!"):
        return label if label and "^" in target else "@" + target[1:].partition("^")[0]
    scheme, _, address = target.partition(":")
    if scheme in ("tel", "mailto"):
        return label or address
    if label in (target, address.removeprefix("//")):
        return label if is_address(label) else target
    return f"{label} ({target})" if label else target
