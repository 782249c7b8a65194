"""`why`: the trail as a waterfall, and how the team number came about."""

import math
from collections.abc import Iterator
from itertools import islice

from bot.blocks import Json, Message, Row, bold, code, divider, grid, italic, link, note, pager, prose, rows
from bot.requests import Why
from bot.views.audience import Audience
from bot.views.cards.card import summary
from bot.views.cards.hints import too_good
from bot.views.words import formulas
from bot.views.words.figures import count, percent
from bot.views.words.lines import Wording
from bot.views.words.links import part_pages, part_rows
from bot.views.words.standing import given, gone_by
from bot.views.words.starts import opening_of, parts_note
from bot.views.words.values import Amounts
from core import quantity
from core.entry import Interval, Value
from core.question import Question

PAGE = 8
_SHOWN_FORECASTS = 6
_SHOWN_DOUBTS = 3
_SHOWN_FORMULAS = 3
_BAR = 12


def _bar(before: Value | None, after: Value | None) -> Row:
    """A probability's level, with what this step added or took away."""
    if not isinstance(after, float):
        return []
    now = round(after * _BAR)
    was = round(before * _BAR) if isinstance(before, float) else now
    change = ("+" if now > was else "-") * abs(now - was)
    return [code(("█" * min(was, now) + change).ljust(_BAR, "·")), " "]


def _steps(wording: Wording, first: int) -> list[Row]:
    question, terms, trail = wording.question, wording.terms, wording.question.trail
    drawn: list[Row] = []
    before = question.kind.trail_if_sound(trail.first(first))
    for index, line in enumerate(trail.lines[first : first + PAGE], first):
        after, without = (
            question.kind.trail_if_sound(t) for t in (trail.first(index + 1), trail.without(line.number))
        )
        running = terms.brief(after) if after is not None else "no number yet"
        otherwise = f"  without it, the answer is {terms.brief(without)}" if without is not None else ""
        drawn += [
            wording.row(line, linked=True),
            ["      ", *_bar(before, after), bold(running), italic(otherwise)],
        ]
        before = after
    return drawn


def _team(wording: Wording) -> list[Json]:
    question, audience, team = wording.question, wording.audience, wording.question.latest.team
    if team is None:
        return []
    latest = sorted(question.forecasts.values(), key=lambda entry: entry.recency, reverse=True)
    label = given(question) + gone_by(wording.terms, team)
    lines: list[Row] = [[bold("The team says "), *wording.terms.headline(team), label]]
    for entry in latest[:_SHOWN_FORECASTS]:
        reason, value = (
            formulas.label_of(audience, question, entry),
            wording.terms.brief(question.kind.value(entry.statement.belief)),
        )
        who = link(audience.name(entry.author), audience.url(question, entry))
        lines.append([who, f"  {value}", italic(f"  {reason}" if reason else "")])
    if len(latest) > _SHOWN_FORECASTS:
        lines.append([italic(f"and {count(len(latest) - _SHOWN_FORECASTS, 'earlier forecast')}")])
    return [divider(), rows(*lines), note(wording.terms.team_method)]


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


def why(audience: Audience, question: Question, look: Why) -> Message:
    """One page of the waterfall. Starting points come first, since the evidence applies to their average."""
    wording, trail = Wording(question, audience), question.latest.trail
    pages = max(1, part_pages(question), math.ceil(len(question.trail.lines) / PAGE))
    page = min(max(look.page, 1), pages)
    if trail is not None:
        opening: Row = [
            bold(f"Q{question.id} · The evidence trail adds up to "),
            *wording.terms.headline(trail),
            gone_by(wording.terms, trail),
        ]
    else:
        opening = prose(
            f"Q{question.id} · The trail has no number yet. It starts from a `base rate` or a `prior`."
        )
    blocks = [rows(opening), *([rows(*steps)] if (steps := _steps(wording, (page - 1) * PAGE)) else [])]
    if doubts := [prose(doubt) for doubt in islice(too_good(wording.terms), _SHOWN_DOUBTS)]:
        blocks.append(rows(*doubts))
    if isinstance(trail, Interval) and (remarks := " ".join(_on_the_posterior(wording, trail))):
        blocks.append(note(remarks))
    if parts := parts_note(opening_of(question)):
        blocks.append(note(parts))
    if linked := part_rows(audience, question, page, more="on later pages"):
        blocks.append(rows(*linked))
    if page == 1:
        blocks += _influences(wording)
    blocks += pager(page, pages, f"Q{question.id} why") + (_team(wording) if page == 1 else [])
    return Message(f"Why Q{question.id}: {summary(wording.terms)}", blocks)
