"""A question's picture: which words it may show, its heading, and axes of dates."""

import re
from functools import cached_property
from zoneinfo import ZoneInfo

from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from bot.blocks import clip, text_of
from bot.markup import CHANNEL, PERSON
from bot.views.cards.card import summary
from bot.views.drawing.lettering import drawable, is_readable
from bot.views.drawing.page import Page, as_of
from bot.views.words.figures import day, local
from bot.views.words.lines import Wording
from bot.views.words.links import condition_rows
from bot.views.words.terms import Terms
from core import limits
from core.entry import DAY

MEANINGS = {
    "Prior": "Prior: before the evidence",
    "Reasons": "Reasons: what the written ones add up to",
    "Team": "Team: everyone's forecasts, pooled",
}
_OPTION_IN_GISTS = 30
_SECTION = re.compile(" · (?=Team |Written )")
_TIMES_SHOWN_UNDER = 4  # days


class Canvas:
    """One picture of a question. Only one that is for a `slide` shows people's words."""

    def __init__(self, wording: Wording, *, slide: bool) -> None:
        self.wording, self.question, self.terms, self.slide = wording, wording.question, wording.terms, slide

    @cached_property
    def _numbered(self) -> dict[str, str]:
        """The options that go by number, longest first: those that would lose letters, or mention someone.

        A name in a shared picture could never be erased.
        """
        found: dict[str, str] = {}
        for number, name in sorted(enumerate(self.question.ask.options, 1), key=lambda pair: -len(pair[1])):
            letters = "".join(filter(str.isalnum, name))
            mentions = CHANNEL.search(name) or (PERSON.search(name) and not self.slide)
            if mentions or drawable(letters) != letters or not drawable(name):
                found |= dict.fromkeys((name, clip(name, _OPTION_IN_GISTS)), f"Option {number}")
        return found

    def legible(self, text: str, most: int = 300) -> str:
        """The bot's own words, and the options' names in them, as the font can draw them."""
        for name, number in self._numbered.items():
            text = text.replace(name, number)
        return clip(drawable(self._named(text) if self.slide else text), most)

    def quoted(self, words: str) -> str:
        """People's words. Nothing unless this is for a slide, and the font has most of their letters."""
        words = self._named(words) if self.slide else ""
        return drawable(words) if is_readable(words) else ""

    def _named(self, words: str) -> str:
        return CHANNEL.sub("#channel", self.wording.audience.named(words))

    def page(self, subject: str, height: float) -> Page:
        """An empty page, headed by its subject and where the question stands. A slide ignores `height`."""
        audience, question = self.wording.audience, self.question
        named, dated = f"Q{question.id} · {subject}", as_of(audience.now, question.zone)
        subtitles = [self.legible(_SECTION.sub(" | ", summary(self.terms)))]
        if not self.slide:
            return Page(named, subtitles, dated, height)
        subtitles += [self.quoted(text_of(row)) for row in condition_rows(audience, question)]
        title = self.quoted(audience.title(question, limits.TITLE_LENGTH))
        return Page(title or named, subtitles, f"{named} · {dated}" if title else dated, None)


def moment(terms: Terms, at: float, *, timed: bool) -> str:
    """An instant, in days since 1970, as a narrow label on the question's own calendar."""
    seconds, zone = round(at * DAY), terms.question.zone
    date = day(seconds, zone, terms.now).replace(", ", "\n")
    return f"{date}\n{local(seconds, zone):%H:%M}" if timed else date


def date_axis(axes: Axes, terms: Terms, days: float) -> None:
    """Label an axis of days since 1970, which spans so many."""
    zone = ZoneInfo(terms.question.zone)
    axes.xaxis.set(
        major_locator=dates.AutoDateLocator(zone, minticks=3, maxticks=7),  # type: ignore[no-untyped-call]
        major_formatter=FuncFormatter(lambda x, _: moment(terms, x, timed=days < _TIMES_SHOWN_UNDER)),
    )
