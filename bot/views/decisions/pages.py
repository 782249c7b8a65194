"""A decision's card, its `why`, and the post that announces the choice."""

import math
from dataclasses import replace

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    command_button,
    form_button,
    grid,
    italic,
    menu,
    message,
    note,
    pager,
    prose,
    rows,
    tip,
)
from bot.language.statements.dialects import DIALECTS
from bot.requests import Verdict, Why
from bot.views.audience import Audience
from bot.views.cards import history
from bot.views.cards.card import box, facts, for_options, heading, resolve_buttons, summary, title_of
from bot.views.cards.verdict import undone
from bot.views.decisions.advice import MOST_DOUBTS, Advice
from bot.views.pages.lists import listed
from bot.views.pages.why import PAGE
from bot.views.words.figures import percent
from bot.views.words.lines import Wording
from bot.views.words.links import part_pages, part_rows
from core.question import Question

_SHOWN_PAYOFFS = 4
_LONGEST_REASON = 500
_GETTING_STARTED = "Click “Set up” to say what you want, what that is worth and what each option costs."
_METHOD = (
    "Expected is the average over all that could happen, and Best is the chance of beating every other "
    "option. All options share the same draws, in which a question, or a range with the same name, "
    "has one value."
)


def _table(advice: Advice) -> Json:
    """A row for each option, the most valuable first."""
    answer, terms, options = advice.answer, advice.terms, advice.question.ask.options
    cells = [["", "Expected", "90% range", "Best"]]
    is_certain = all(each.q05 == each.q95 for each in answer.known.values())
    for option in dict.fromkeys([*answer.ranked, *range(len(options))]):
        if each := answer.known.get(option):
            best = percent(each.best, certain=is_certain) if len(answer.known) > 1 else ""
            numbers = [terms.amount(each.mean, each), terms.span(each), best]
        else:
            numbers = ["waiting" if option in advice.lines else "no payoff", "", ""]
        cells.append([advice.audience.caption(options[option], 20), *numbers])
    return grid(cells)


def _choice(advice: Advice) -> list[Row]:
    """Who chose and why, and how that compares with the numbers."""
    audience, question, terms = advice.audience, advice.question, advice.terms
    assert question.resolution
    outcome, who = question.resolution.statement.outcome, audience.name(question.resolution.author)
    reason = audience.label(question, question.resolution, _LONGEST_REASON)
    did = f"chose {terms.outcome(outcome)}" if isinstance(outcome, int) else "ended this with no choice"
    lines: list[Row] = [[f"{who} {did}", f": “{reason}”" if reason else "."]]
    if len(advice.answer.known) > 1:
        lines.append([italic(f"At that moment, {terms.lead(advice.answer, past=True)}.")])
    return lines


def _findings(advice: Advice, flips: int) -> list[Row]:
    """What to make of the table."""
    if advice.question.resolution:
        return _choice(advice)
    if not advice.lines:
        return [["💡 ", _GETTING_STARTED]]
    lead = advice.terms.headline(advice.answer) if len(advice.answer.known) > 1 else []
    gaps = [["💡 ", *prose(sentence)] for sentence in advice.gaps()]
    return [lead, *advice.flips(flips), advice.settle_first(), *gaps]


def card(audience: Audience, question: Question) -> Message:
    """The options side by side, what that comes to, and what it rests on."""
    advice, wording = Advice(audience, question), Wording(question, audience)
    lines = list(advice.lines.values())
    payoffs: list[Row] = [["    ", *wording.row(line)] for line in lines[:_SHOWN_PAYOFFS]]
    if lines[_SHOWN_PAYOFFS:]:
        payoffs.append([italic(f"    … {len(lines) - _SHOWN_PAYOFFS} more under Why?")])
    ended: list[Row] = []
    if resolution := question.resolution:
        outcome = resolution.statement.outcome
        ended = [["✅ " if isinstance(outcome, int) else "➖ ", bold(advice.terms.ending(outcome))]]
    blocks = [
        rows(*heading(audience, question), *ended),
        _table(advice),
        rows(*_findings(advice, flips=1)),
        *([rows(*payoffs, *part_rows(audience, question))] if lines else []),
        *history.chart(audience, advice.terms),
        note(facts(audience, question)),
        *_controls(advice),
    ]
    return Message(f"{title_of(audience, question)} · {summary(advice.terms)}", blocks)


def _controls(advice: Advice) -> list[Json]:
    audience, question, id = advice.audience, advice.question, advice.question.id
    why, chart = command_button("Why?", f"Q{id} why"), command_button("Draw a chart", f"Q{id} chart")
    if question.resolution:
        return [actions([why, menu(chart, command_button("Reopen", f"Q{id} reopen"))])]
    set_up = form_button("Set up…", "payoffs", id, primary=not advice.lines)
    more = menu(chart, form_button("Link…", "link", id), form_button("Edit…", "edit", id))
    exact = "  ·  ".join(f"`{for_options(question, each)}`" for each in DIALECTS["decision"].hints.replies)
    return [
        box(audience, question, "An option's payoff"),
        actions([set_up, *resolve_buttons(audience, question), why, more]),
        tip(audience.named(f"Or reply in the thread: {exact}")),
    ]


def why(audience: Audience, question: Question, look: Why) -> Message:
    """Each payoff and the questions in it, all that would flip the lead, and what each doubt is worth."""
    advice, wording = Advice(audience, question), Wording(question, audience)
    lines = list(advice.lines.values())
    pages = max(1, part_pages(question), math.ceil(len(lines) / PAGE))
    page = min(max(look.page, 1), pages)
    payoffs = [wording.row(line, linked=True) for line in lines[(page - 1) * PAGE : page * PAGE]]
    parts = part_rows(audience, question, page, more="on later pages")
    blocks = [rows([bold(f"Q{question.id} · What each option would bring")], *payoffs, *parts)]
    if page == 1:
        blocks += [_table(advice), rows(*_findings(advice, MOST_DOUBTS))]
        if len(doubts := advice.doubts()) > 1:
            cells = [
                [audience.caption(advice.name(each), 45), advice.terms.amount(each.worth)] for each in doubts
            ]
            blocks.append(grid([["Knowing this beforehand", "Is worth"], *cells]))
        blocks.append(note(f"{_METHOD} {_dependence(advice)}"))
    blocks += pager(page, pages, f"Q{question.id} why")
    return Message(f"Why Q{question.id}: {summary(advice.terms)}", blocks)


def _dependence(advice: Advice) -> str:
    if related := max((line.statement.formula.related for line in advice.lines.values()), default=0):
        return f"The parts are taken as {percent(related, certain=True)} related."
    return "The parts are otherwise taken as independent."


def verdict(audience: Audience, question: Question, look: Verdict) -> Message:
    """The choice, who made it and why, and the numbers that they had."""
    resolution = question.resolution
    if resolution is None or resolution.position != look.position:
        return undone(audience, question, look)
    advice = Advice(audience, question)
    ending = [
        bold(advice.terms.ending(resolution.statement.outcome)),
        " · ",
        *listed(audience, question, title=200),
    ]
    table = [_table(advice)] if advice.answer.known else []
    return replace(message(ending, *_choice(advice), then=table), broadcast=True)
