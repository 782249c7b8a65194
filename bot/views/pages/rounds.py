"""Anonymous rounds and premortems: their state on a card, and the unnamed words that they have shown."""

import math
from collections.abc import Iterator, Sequence

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    clip,
    command_button,
    form_button,
    italic,
    message,
    note,
    pager,
    rows,
    say,
)
from bot.requests import ShowReasons
from bot.views.audience import Audience
from bot.views.words.figures import count, day, percent
from bot.views.words.values import terms_for
from core import limits
from core import statements as s
from core.entry import AnyEntry, Entry
from core.question import Question

WHO_CAN_SEE = "No name is shown here, now or later. Whoever runs this bot's server can see who said what."
_TOO_FEW = f"Fewer than {limits.FEWEST_UNNAMED} people answered, so their forecasts stay hidden."
_ON_A_CARD, _ON_A_PAGE = 3, 12
_LAST_ROUNDS = 3
_SPELLED_OUT = 9


def spread(audience: Audience, question: Question, beliefs: Sequence[s.Belief]) -> str:
    """A round's forecasts from one end to the other: all of them, or if they are many, an even sample."""
    terms = terms_for(question, audience.now)
    values = sorted(map(question.kind.value, beliefs), key=terms.height)
    shown = min(len(values), _SPELLED_OUT)
    sample = [values[round(n * (len(values) - 1) / max(shown - 1, 1))] for n in range(shown)]
    if question.ask.options:  # everyone's chance of the option that leads
        leader = clip(next(iter(terms.curves(values[0]))), 30)
        return f"{leader} " + "  ·  ".join(percent(terms.height(value) / 100) for value in sample)
    return "  ·  ".join(map(terms.short, sample))


def _how_views_moved(audience: Audience, question: Question) -> Iterator[Row]:
    """Each of the last few rounds: the team's number, and the spread around it."""
    terms = terms_for(question, audience.now)
    rounds: list[tuple[int, Entry[s.Reveal]]] = list(enumerate(question.rounds, 1))
    for number, reveal in rounds[-_LAST_ROUNDS:]:
        answers = spread(audience, question, reveal.statement.shown)
        if len(rounds) == 1:
            yield [f"🎭 The answers, unnamed: {answers}"]
        else:
            team = "" if reveal.team is None else terms.short(reveal.team)
            yield [f"🎭 Round {number}: ", bold(team), italic(f"  from {answers}")]


def _collecting(audience: Audience, question: Question) -> Row:
    title = f"Anonymous round {len(question.rounds) + 1}" if question.rounds else "Anonymous"
    missing, until = limits.FEWEST_UNNAMED - question.answer_count, question.ask.hidden_until
    if missing > 0 and question.status(audience.now) == "closed":
        return ["🎭 ", bold(f"{title}."), f" {_TOO_FEW}"]
    if missing > 0:
        end = f"at least {count(missing, 'more person has', 'more people have')} answered"
    elif until and until > audience.now and not question.rounds:
        end = day(until, question.zone, audience.now)
    else:
        end = "the asker reveals them"
    return [
        "🎭 ",
        bold(f"{title}."),
        f" {count(question.answer_count, 'answer')} so far, hidden until {end}.",
    ]


def standing(audience: Audience, question: Question) -> list[Row]:
    """Where an anonymous question's rounds stand, with a few of the latest reasons."""
    if not question.ask.anonymous:
        return []
    if question.hidden(audience.now):
        return [_collecting(audience, question)]
    if not question.rounds:
        is_enough = question.answer_count >= limits.FEWEST_UNNAMED
        return [["🎭 The answers have not been revealed." if is_enough else f"🎭 {_TOO_FEW}"]]
    waiting = f"{count(question.answer_count, 'answer')} since then will show at the next reveal."
    return [
        *_how_views_moved(audience, question),
        *_a_few(audience, question, question.rounds[-1], "reason"),
        [italic(waiting)] if question.answer_count and not question.resolution else [],
    ]


def _a_few(audience: Audience, question: Question, reveal: AnyEntry, what: str) -> list[Row]:
    words = audience.unnamed_words(question, reveal, 140)
    more = len(words) - _ON_A_CARD
    return [
        *([f"  • {each}"] for each in words[:_ON_A_CARD]),
        [italic(f"  and {count(more, f'more {what}')}")] if more > 0 else [],
    ]


def premortem(audience: Audience, question: Question) -> list[Row]:
    """The call for risks, or a few of those that have been revealed."""
    if question.collects_risks and not question.resolution:
        so_far = f"{count(question.risk_count, 'person has', 'people have')} answered"
        return [
            ["🔮 ", bold("Premortem."), " Imagine that this has gone badly wrong. What caused it?"],
            [italic(f"{so_far}. Risks are shown without names, once at least {limits.FEWEST_UNNAMED} have.")],
        ]
    if question.premortems:
        return [
            ["🔮 ", bold("The premortem's risks")],
            *_a_few(audience, question, question.premortems[-1], "risk"),
        ]
    return []


def on_card(audience: Audience, question: Question) -> list[Json]:
    """The premortem, the buttons that move the rounds on, and who can see the names."""
    id, is_open = question.id, question.status(audience.now) == "open"
    buttons = []
    if question.collects_risks and not question.resolution:
        buttons.append(form_button("Add risks…", "risks", id))
    if question.collects_risks and question.risk_count >= limits.FEWEST_UNNAMED:
        buttons.append(command_button("Reveal the risks", f"Q{id} reveal risks"))
    if question.ask.anonymous and is_open:
        buttons.append(form_button("Answer with reasons…", "answer", id))
    if question.ask.anonymous and question.answer_count >= limits.FEWEST_UNNAMED:
        buttons.append(command_button("Reveal the answers", f"Q{id} reveal"))
    if question.ask.anonymous and question.revealed and is_open:
        buttons.append(command_button("Next round", f"Q{id} next round"))
    if _revealed(audience, question):
        buttons.append(command_button("Read them all", f"Q{id} show reasons"))
    if (
        question.ask.anonymous
        and question.resolution
        and question.resolution.statement.outcome != "ambiguous"
    ):
        buttons.append(command_button("My score", f"Q{id} my score"))
    lines = premortem(audience, question)
    return [
        *([rows(*lines)] if lines else []),
        *([actions(buttons)] if buttons else []),
        *([note(WHO_CAN_SEE)] if question.ask.anonymous or question.collects_risks else []),
    ]


def _revealed(audience: Audience, question: Question) -> list[tuple[str, str]]:
    """Every reason and risk that may be read now, after its heading, from the latest reveal back."""
    rounds = [] if question.hidden(audience.now) else list(enumerate(question.rounds, 1))
    reveals: list[tuple[str, AnyEntry]] = [(f"Reasons in round {number}", entry) for number, entry in rounds]
    reveals += [("Risks", entry) for entry in question.premortems]
    reveals.sort(key=lambda pair: -pair[1].position)
    return [
        (title, words) for title, entry in reveals for words in audience.unnamed_words(question, entry, 600)
    ]


def show_reasons(audience: Audience, question: Question, look: ShowReasons) -> Message:
    """One page of the unnamed reasons and risks."""
    found = _revealed(audience, question)
    if not found:
        return say(f"Q{question.id} has no unnamed reasons or risks to show now. `why` shows the others.")
    pages = math.ceil(len(found) / _ON_A_PAGE)
    page, lines, last = min(look.page, pages), list[Row](), ""
    for title, words in found[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]:
        lines += [[bold(f"Q{question.id} · {title}")] if title != last else [], [f"• {words}"]]
        last = title
    then = [note("They are shuffled, and unnamed."), *pager(page, pages, f"Q{question.id} show reasons")]
    return message(*lines, then=then)
