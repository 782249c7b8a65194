"""A decision's card, its `why`, and the post that announces the choice."""

from dataclasses import replace

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    command_button,
    divider,
    form_button,
    grid,
    italic,
    menu,
    message,
    note,
    pager,
    prose,
    quote,
    rows,
)
from bot.requests import Verdict, Why
from bot.views.audience import Audience
from bot.views.cards import history
from bot.views.cards.card import facts, summary, title_of, top
from bot.views.cards.controls import box, chart_button, once_resolved, why_button
from bot.views.cards.movement import movement
from bot.views.cards.verdict import undone
from bot.views.decisions.advice import MOST_DOUBTS, Advice
from bot.views.pages import rounds
from bot.views.pages.lists import listed
from bot.views.pages.why import PAGE, trail_pages
from bot.views.words.figures import percent
from bot.views.words.lines import Wording
from bot.views.words.links import part_rows
from core import limits
from core.question import Question

_SHOWN_OPTIONS = 4
_LONGEST_REASON = 500
_GETTING_STARTED = "Click “Set up” to say what you want, what that is worth and what each option costs."
_METHOD = (
    "An option's average is its expected value, over all that could happen, and it is best when it beats "
    "every other. All options share the same draws, in which a question, or a range with the same name, "
    "has one value."
)


def _option(advice: Advice, option: int) -> Row:
    """What one option may bring."""
    known, terms, name = advice.answer.known, advice.terms, bold(advice.terms.name(option))
    if option not in known:
        return [name, ": waiting for a forecast" if option in advice.lines else ": no payoff yet"]
    each = known[option]
    mean = terms.amount(each.mean, each)
    if each.q05 == each.q95 == each.mean:
        words = f"{mean} for certain"
    else:
        low, high = terms.amount(each.q05, each), terms.amount(each.q95, each)
        words = f"{mean} on average, 90% likely between {low} and {high}"
    if len(known) > 1:
        is_certain = all(other.q05 == other.q95 for other in known.values())
        words += f" · {percent(each.best, certain=is_certain)} likely to be best"
    return [name, f": {words}"]


def _options(advice: Advice, most: int = limits.OPTIONS) -> Json:
    """A row for each option, the most valuable first."""
    ranked = list(dict.fromkeys([*advice.answer.ranked, *range(len(advice.question.ask.options))]))
    others = [italic(f"and {len(ranked) - most} more under Why?")] if len(ranked) > most else []
    return quote(*(_option(advice, option) for option in ranked[:most]), others)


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


def _lead(advice: Advice) -> list[Row]:
    """Which option is ahead, or which was chosen."""
    if advice.question.resolution:
        return _choice(advice)
    return [advice.terms.headline(advice.answer)] if len(advice.answer.known) > 1 else []


def _findings(advice: Advice, flips: int) -> list[Row]:
    """What to make of the options, until one is chosen."""
    if advice.question.resolution:
        return []
    if not advice.lines:
        return [["💡 ", _GETTING_STARTED]]
    gaps = [["💡 ", *prose(sentence)] for sentence in advice.gaps()]
    return [*advice.flips(flips), advice.settle_first(), *gaps]


def _any(*lines: Row) -> list[Json]:
    """A block of these lines, unless all are empty."""
    return [rows(*lines)] if any(lines) else []


def card(audience: Audience, question: Question) -> Message:
    """Which option leads, what each may bring, and what that rests on."""
    advice = Advice(audience, question)
    ended: Row = []
    if resolution := question.resolution:
        outcome = resolution.statement.outcome
        ended = ["✅ " if isinstance(outcome, int) else "➖ ", bold(advice.terms.ending(outcome))]
    parts = part_rows(audience, question)
    blocks = [
        *top(audience, question),
        *_any(ended, *_lead(advice), movement(Wording(question, audience), "trail")),
        _options(advice, _SHOWN_OPTIONS),
        *_any(*_findings(advice, flips=1)),
        *([quote(*parts)] if parts else []),
        *rounds.on_card(audience, question),
        note(facts(audience, question)),
        *_controls(advice),
    ]
    return Message(f"{title_of(audience, question)} · {summary(advice.terms)}", blocks)


def _controls(advice: Advice) -> list[Json]:
    """The next step is to set it up, and once there is something to compare, to choose."""
    audience, question, id = advice.audience, advice.question, advice.question.id
    if question.resolution:
        return [once_resolved(question)]
    more = [chart_button(question), form_button("Link…", "link", id), form_button("Edit…", "edit", id)]
    if not question.collects_risks:
        more.insert(0, command_button("Start a premortem", f"Q{id} premortem"))
    first = form_button("Set up…", "payoffs", id, primary=not advice.lines)
    choices = {option: advice.terms.choose_button(option) for option in range(len(question.ask.options))}
    caption = "Choose an option"
    if len(advice.answer.known) > 1:
        more.insert(0, first)
        first, caption = choices.pop(advice.answer.ranked[0]) | {"style": "primary"}, "Choose another"
    return [
        actions([first, menu(*choices.values(), caption=caption), why_button(question), menu(*more)]),
        box(audience, question, "Or say what an option would bring"),
    ]


def why(audience: Audience, question: Question, look: Why) -> Message:
    """Each payoff and the questions in it, all that would flip the lead, and what each doubt is worth."""
    advice, wording = Advice(audience, question), Wording(question, audience)
    lines = list(advice.lines.values())
    pages = trail_pages(question)
    page = min(max(look.page, 1), pages)
    payoffs = [wording.row(line, linked=True) for line in lines[(page - 1) * PAGE : page * PAGE]]
    parts = part_rows(audience, question, page, more="on later pages")
    blocks = [
        rows([bold(f"Q{question.id} · What each option would bring")], *(_lead(advice) if page == 1 else []))
    ]
    if page == 1:
        blocks += [_options(advice), *_any(*_findings(advice, MOST_DOUBTS))]
        if len(doubts := advice.doubts()) > 1:
            cells = [
                [audience.caption(advice.name(each), 45), advice.terms.amount(each.worth)] for each in doubts
            ]
            blocks.append(grid([["Knowing this beforehand", "Is worth"], *cells]))
        blocks += history.chart(audience, advice.terms)
    if payoffs or parts:
        blocks += [divider(), rows([bold("The workings")], *payoffs, *parts)]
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
    options = (
        [_options(advice, _SHOWN_OPTIONS), actions([why_button(question)])] if advice.answer.known else []
    )
    return replace(message(ending, *_choice(advice), then=options), broadcast=True)
