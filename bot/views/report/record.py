"""Each question in full: its history, and the lines of its trail."""

from itertools import zip_longest
from typing import NamedTuple

from bot.language.statements.expressions import formula_in
from bot.views.report import charts, standing
from bot.views.report.period import ReportPeriod, Story
from bot.views.words import formulas
from bot.views.words.figures import day
from bot.views.words.lines import Wording
from bot.views.words.links import condition_in_words
from core.entry import AnyEntry
from core.moves import steps
from core.question import Question
from core.statements import Belief, Rateable

MOST_QUESTIONS = 500
MOST_LINES = 12
_MOST_ASIDES = 5
_LONGEST_WORDS = 240


class TrailRow(NamedTuple):
    """A line of the trail. `after` is the trail's number once its message had been taken."""

    words: str
    byline: str
    after: str


class QuestionInFull(NamedTuple):
    """All that is shown of one question."""

    line: standing.QuestionLine
    remarks: list[str]
    url: str | None
    charts: list[charts.SvgChart]
    reasons: list[TrailRow]
    unlisted: int
    asides: list[str]


def words_of(wording: Wording, line: AnyEntry) -> str:
    """What a line says besides its figures or, if that has been erased, what a repeat of it says."""
    audience, question = wording.audience, wording.question
    if formula_in(line.statement):
        return formulas.label_of(audience, question, line)
    sayings = (line, *question.trail.repeats.get(line.number, ()))
    return next(filter(None, (audience.label(question, each, _LONGEST_WORDS) for each in sayings)), "")


def forecast_reasons(story: Story, question: Question) -> list[tuple[Belief, str]]:
    """The standing forecasts that came with a reason, newest first. One word alone is just a unit."""
    explained = sorted((e for e in question.forecasts.values() if " " in e.label), key=lambda e: -e.position)
    return [(e.statement.belief, story.audience.label(question, e, _LONGEST_WORDS)) for e in explained]


def unnamed_reasons(story: Story, question: Question) -> list[str]:
    """What the last anonymous round and the last premortem showed."""
    reveals = (*question.rounds[-1:], *question.premortems[-1:])
    return [each for end in reveals for each in story.audience.unnamed_words(question, end, _LONGEST_WORDS)]


def _shown_lines(story: Story) -> list[AnyEntry]:
    """The first starting point and the lines that moved the trail most, in the order that they came in."""
    lines = list(story.question.trail.lines)
    if len(lines) > MOST_LINES:
        sizes = {entry.position: size for entry, _, size in steps(story.question, "trail")}
        lines[1:] = sorted(lines[1:], key=lambda line: -sizes[line.position])[: MOST_LINES - 1]
    return sorted(lines, key=lambda line: line.position)


def _reasons(story: Story) -> list[TrailRow]:
    audience, question, reasons = story.audience, story.question, []
    wording, lines = Wording(question, audience), _shown_lines(story)
    for line, following in zip_longest(lines, lines[1:]):
        byline = f"{audience.name(line.author)}, {day(line.at, question.zone, audience.now)}"
        if line.position in story.today.retracted:
            byline += ", since changed or taken back"
        ends_message = following is None or (following.source, following.at) != (line.source, line.at)
        after = ""
        if ends_message and line.trail is not None and question.kind.is_forecast:
            after = standing.in_brief(story.terms, line.trail)[0]
        words, gist = words_of(wording, line), wording.said(line).gist
        if words and isinstance(line.statement, Rateable):
            reasons.append(TrailRow(words, f"{gist} · {byline}", after))
        else:
            reasons.append(TrailRow(f"{gist}{words and ': '}{words}", byline, after))
    return reasons


def record(period: ReportPeriod, story: Story) -> QuestionInFull:
    """One question in full."""
    audience, question, today, remarks = story.audience, story.question, story.today, []
    if today.criteria and (criteria := audience.label(today, today.criteria, 400)):
        remarks.append(f"Resolves {criteria}")
    if question.condition:
        remarks.append(condition_in_words(audience, question, question.condition))
    reasons = _reasons(story)
    asides = [words for _, words in forecast_reasons(story, question)] + unnamed_reasons(story, question)
    return QuestionInFull(
        line=standing.line(period, story),
        remarks=remarks,
        url=audience.url(question),
        charts=charts.history(story, period.end),
        reasons=reasons,
        unlisted=len(question.trail.lines) - len(reasons) + len(asides[_MOST_ASIDES:]),
        asides=asides[:_MOST_ASIDES],
    )


def recorded(period: ReportPeriod, featured: set[int]) -> list[Story]:
    """The questions that get a record. If there are too many, the `featured` and then the newest do."""
    by_claim = sorted(period.stories, key=lambda story: (story.id not in featured, -story.id))
    return sorted(by_claim[:MOST_QUESTIONS], key=lambda story: story.id)
