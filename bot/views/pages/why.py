"""`why`: each reason and what it did, each person's forecast, and under those the workings."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.blocks import Json, Message, Row, divider, grid, italic, link, note, pager, prose, rows
from bot.requests import Why
from bot.views.audience import Audience
from bot.views.cards import history
from bot.views.cards.card import summary
from bot.views.cards.hints import too_good
from bot.views.cards.scorecard import Scorecard
from bot.views.pages import rounds
from bot.views.words import formulas
from bot.views.words.figures import count, percent
from bot.views.words.leans import GRADES, Pull
from bot.views.words.lines import Wording
from bot.views.words.links import part_pages, part_rows
from bot.views.words.shapes import shape_name
from bot.views.words.standing import given, gone_by
from bot.views.words.starts import opening_of, parts_note
from bot.views.words.values import Amounts
from core import quantity
from core import statements as s
from core.entry import AnyEntry, Entry, Interval
from core.question import Question

PAGE = 8
_SHOWN_FORECASTS = 6
_SHOWN_DOUBTS = 3
_SHOWN_FORMULAS = 3
_APART = "The two numbers are never averaged: people have read the reasons, so those would count twice."


def trail_pages(question: Question) -> int:
    """How many pages a question's lines and parts fill. Any scores come after them."""
    return max(1, part_pages(question), math.ceil(len(question.trail.lines) / PAGE))


def page_of(question: Question, line: AnyEntry) -> int:
    """The page that shows a line, or what it repeats. If it no longer stands, the first."""
    number = question.trail.repeated.get(line.number, line).number
    return next((at // PAGE + 1 for at, each in enumerate(question.trail.lines) if each.number == number), 1)


def _bar(lean: Pull | None) -> str:
    """A mark for each grade of strength. Up and down differ in both shape and colour."""
    if lean is None or not lean.is_news:
        return ""
    return ("🟦" if lean.bits > 0 else "🔻") * (GRADES.index(lean.grade) + 1) + " "


def _steps(wording: Wording, first: int) -> list[Row]:
    """Each reason, and under it the answer so far."""
    question, terms, trail = wording.question, wording.terms, wording.question.trail
    drawn: list[Row] = []
    before = question.kind.trail_if_sound(trail.first(first))
    for index, line in enumerate(trail.lines[first : first + PAGE], first):
        after = question.kind.trail_if_sound(trail.first(index + 1))
        step = f"      {_bar(wording.lean(line))}{terms.move(before, after)}"
        is_in_the_gist = (
            before is None and after is not None and terms.brief(after) in wording.said(line).gist
        )
        drawn += [wording.reason(line, linked=True), [] if is_in_the_gist else [step]]
        before = after
    return drawn


def _latest_forecasts(question: Question) -> Sequence[Entry[s.Forecast]]:
    return sorted(question.forecasts.values(), key=lambda entry: entry.recency, reverse=True)[
        :_SHOWN_FORECASTS
    ]


def _team(wording: Wording) -> list[Json]:
    question, audience, team = wording.question, wording.audience, wording.question.latest.team
    if team is None:
        return []
    label = given(question) + gone_by(wording.terms, team)
    lines: list[Row] = [[*wording.terms.answer("The team says", team), wording.terms.likely, label]]
    if question.ask.anonymous:
        return [divider(), rows(*lines, *rounds.standing(audience, question))]
    for entry in _latest_forecasts(question):
        reason = formulas.label_of(audience, question, entry)
        value = wording.terms.brief(question.kind.value(entry.statement.belief))
        who = link(audience.name(entry.author), audience.url(question, entry))
        lines.append([who, f"  {value}", italic(f"  {reason}" if reason else "")])
    if others := len(question.forecasts) - len(lines[1:]):
        lines.append([italic(f"and {count(others, 'earlier forecast')}")])
    return [divider(), rows(*lines), *([note(_APART)] if question.latest.trail is not None else [])]


def _of_lines(wording: Wording, first: int) -> Iterator[str]:
    """How each line on a page was read, and what the answer would be without it."""
    question, trail = wording.question, wording.question.trail
    for line in trail.lines[first : first + PAGE]:
        without = question.kind.trail_if_sound(trail.without(line.number))
        otherwise = "" if without is None else f"without it, the answer is {wording.terms.brief(without)}"
        if notes := "; ".join(filter(None, (wording.said(line).workings, otherwise))):
            yield f"e{line.number}: {notes}."


def _of_forecasts(wording: Wording) -> Iterator[str]:
    """How the team's number comes about."""
    question = wording.question
    if question.latest.team is not None:
        yield wording.terms.team_method
    beliefs = (entry.statement.belief for entry in _latest_forecasts(question))
    ranges = (belief for belief in beliefs if isinstance(belief, s.Range))
    if shapes := dict.fromkeys(shape_name(each, question.kind.scale) for each in ranges):
        yield f"Forecasts are read as {' or as '.join(shapes)}."


def _on_the_posterior(wording: Wording, answer: Interval) -> Iterator[str]:
    question = wording.question
    if isinstance(wording.terms, Amounts) and (mean := wording.terms.mean(answer)):
        yield mean
    starts = quantity.usable_starts(question.trail)
    if len(starts) > 1 and (found := quantity.infer(question.trail, question.kind.scale)):
        shares = (
            f"e{e.number} {percent(p)}" for e, p in zip(starts, found.posterior.part_weights, strict=True)
        )
        yield f"After the evidence, the starting points weigh {', '.join(shares)}."


def _influences(wording: Wording) -> list[Json]:
    """For each of the first few formulas among the starting points, what it would help to know."""
    question, blocks = wording.question, list[Json]()
    for line in question.trail.starts[:_SHOWN_FORMULAS]:
        if (formula := formulas.formula_of(question, line)) and formulas.ranked(formula):
            label = formulas.whole_label(wording.audience, question, line)
            blocks.append(grid(formulas.influence_table(formula, label)))
            blocks.append(
                note(f"That is for e{line.number} alone. {formulas.dependence(formula, advising=False)}")
            )
    return blocks


def _workings(wording: Wording, page: int) -> list[Json]:
    """The small print, for those who want to check the arithmetic."""
    trail, of_lines = wording.question.latest.trail, list(_of_lines(wording, (page - 1) * PAGE))
    of_all = list(_on_the_posterior(wording, trail)) if isinstance(trail, Interval) else []
    if page == 1:
        of_all += _of_forecasts(wording)
    blocks = [divider(), note("The workings", *of_lines)] if of_lines or of_all else []
    return blocks + ([note(*of_all)] if of_all else [])


def _reasoning(wording: Wording, page: int) -> list[Json]:
    """One page of the trail. Starting points come first, since the evidence applies to their average."""
    audience, question, terms = wording.audience, wording.question, wording.terms
    if (trail := question.latest.trail) is not None:
        opening = [
            *terms.answer(f"Q{question.id} · The written reasons add up to", trail),
            gone_by(terms, trail),
        ]
    else:
        needed = "" if question.trail.starts else " They start from how similar cases turned out."
        opening = [f"Q{question.id} · The written reasons have no number yet.{needed}"]
    blocks = [rows(opening, *_steps(wording, (page - 1) * PAGE))]
    if doubts := [prose(doubt) for doubt in islice(too_good(terms), _SHOWN_DOUBTS)]:
        blocks.append(rows(*doubts))
    if parts := parts_note(opening_of(question)):
        blocks.append(note(parts))
    if linked := part_rows(audience, question, page, more="on later pages"):
        blocks.append(rows(*linked))
    if page == 1:
        blocks += [*_influences(wording), *_team(wording), *history.chart(audience, terms)]
    return blocks + _workings(wording, page)


def why(audience: Audience, question: Question, look: Why) -> Message:
    """One page of a question's reasoning or, after those, of its scores."""
    wording, reasoning = Wording(question, audience), trail_pages(question)
    scorecard = Scorecard(audience, question) if question.resolution and not question.ask.anonymous else None
    pages = reasoning + (scorecard.pages if scorecard else 0)
    page = min(max(look.page, 1), pages)
    blocks = scorecard.page(page - reasoning) if scorecard and page > reasoning else _reasoning(wording, page)
    blocks += pager(page, pages, f"Q{question.id} why")
    return Message(f"Why Q{question.id}: {summary(wording.terms)}", blocks)
