"""The form in which someone updates or confirms all of their forecasts on a tag."""

import math
import re

from bot.blocks import clip, escape, note, say
from bot.language.messages import lines_in
from bot.language.reading import Line
from bot.language.statements.printing import percent, written
from bot.requests import StillMyView
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.usecases import check_ins
from bot.usecases.act import TRIAL, Act
from bot.usecases.entries.recording import open_question, record
from bot.usecases.hearing import context_for
from bot.usecases.turn import ReplyMode, Turn
from bot.views.audience import Audience
from bot.views.cards.controls import placeholder
from bot.views.forms.fields import box
from bot.views.routine.check_ins import nothing_open, open_with_tag
from bot.views.routine.nudge import others_say
from bot.views.words.figures import count, day
from core import limits
from core import statements as s
from core.question import Question
from core.refusal import require

_UNCHANGED = re.compile(r"(?i)\W*(?:(?:the )?same|no change|unchanged|as before|still my view)\W*")


def _last_forecast(audience: Audience, question: Question) -> str:
    """The viewer's standing forecast, as it could be typed."""
    if not (own := question.forecasts.get(audience.viewer or "")):
        return ""
    if isinstance(belief := own.statement.belief, s.Shares):
        return _all_but_the_rest(question.ask.options, belief.shares)
    store = audience.store
    act = Act(store, store.people.get(own.author), question.channel, TRIAL, audience.now)
    return written(own.statement, context_for(act, question, direct=True))


def _all_but_the_rest(options: tuple[str, ...], shares: tuple[float, ...]) -> str:
    """Shares without the last and its equals, which take what is left, so that one figure can be changed."""
    named = [pair for pair in zip(options, shares, strict=False) if not math.isclose(pair[1], shares[-1])]
    return ", ".join(f"{name}: {percent(share)}" for name, share in named or [(options[0], shares[0])])


def _field(audience: Audience, question: Question) -> Field:
    own, team = question.forecasts.get(audience.viewer or ""), others_say(audience, question)
    facts = (
        f"You last answered on {day(own.sent, question.zone, audience.now)}" if own else "",
        f"The team says {team}" if team else "",
        "Anonymous" if question.ask.anonymous else "",
    )
    element = box(placeholder(question), _last_forecast(audience, question))
    label = audience.caption(f"Q{question.id} · {audience.title(question, 200)}", 220)
    return Field(f"Q{question.id}", label, element, " · ".join(filter(None, facts)), optional=True)


def _lines(turn: Turn, question: Question, text: str) -> tuple[Line, ...]:
    lines = lines_in(escape(text), context_for(turn, question, direct=True))
    cause = "Give just your forecast here, and a reason if you like. Anything else can go on its card."
    require(len(lines) == 1 and isinstance(lines[0].meaning, s.View), cause)
    return lines


def check_in(state: FormState) -> Form:
    """A box for each open question. Once drawn, the boxes stay, whatever is asked or resolved meanwhile."""
    audience, tag = state.audience, state.tag
    ids = open_with_tag(audience.store, audience.channel, tag)
    drawn = [int(name[1:]) for name in state.entered] or ids[: limits.QUESTIONS_PER_CHECK_IN]
    questions = list(audience.questions(drawn))
    require(questions, nothing_open(audience.channel, tag))

    def submit(turn: Turn, values: Values) -> None:
        changed, confirmed, ended = 0, 0, list[str]()
        turn.mode = ReplyMode.NO_CONFIRMATIONS
        for question in questions:
            name = f"Q{question.id}"
            if not (text := values[name]):
                continue
            if text == state.prefilled[name] and question.id not in ids:
                ended.append(name)
                continue
            is_same = text == state.prefilled[name] or bool(_UNCHANGED.fullmatch(text))
            with blaming(name):
                lines = (Line(StillMyView(), "still my view"),) if is_same else _lines(turn, question, text)
                record(turn, open_question(turn, question.id), lines)
            changed, confirmed = changed + (not is_same), confirmed + is_same
        require(changed or confirmed, "Give at least one forecast on a question that is still open.")
        turn.mode = ReplyMode.QUEUED
        too_late = f" It is too late for {', '.join(ended)}." if ended else ""
        turn.tell(
            say(f"Checked in: {count(changed, 'forecast')} updated, and {confirmed:,} confirmed.{too_late}")
        )
        check_ins.end_if_complete(turn.store, turn.channel, tag)

    how = "Change what has changed, and add “because …” if you like. What you leave as it is, you confirm."
    left_out = len(ids) - len(drawn) if not state.entered else 0
    more = (
        [note(f"{left_out:,} more do not fit. Give some another tag, and check in on that.")]
        if left_out
        else []
    )
    fields = [_field(audience, question) for question in questions]
    typed = f"Q{questions[0].id} still my view"
    return Form(
        clip(f"Check in: {tag}" if tag else "Check in", 24),
        "Send",
        typed,
        fields,
        submit,
        above=[note(how)],
        below=more,
    )
