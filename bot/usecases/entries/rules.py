"""Who may say what, and when. Whatever depends on a question's state is checked here."""

import math

from bot.store.outbox import TERMINAL
from bot.store.people import is_slack_id
from bot.usecases.act import Act
from bot.usecases.entries import anonymity, linking, series
from bot.views.words.figures import last_day, times
from core import arrows, limits, rescaling
from core import statements as s
from core.entry import DAY, AnyEntry
from core.kinds import KINDS
from core.kinds.decision import NOT_FORECAST
from core.question import Question
from core.refusal import Refusal, require


def require_manager(act: Act, question: Question, to: str) -> None:
    """Refuse anyone but the question's owner and the workspace's admins."""
    assumed = "" if act.person.fetched else " Slack did not tell me if you are an admin, so I assumed not."
    require(
        act.person.id == question.owner or act.person.admin,
        f"Only the asker or a workspace admin can {to}.{assumed}",
    )


def require_member(act: Act, to: str) -> None:
    """Refuse guests, and people from other organisations, anywhere but in their own DM with the bot."""
    if act.channel == TERMINAL or act.channel.startswith("D"):
        return
    require(act.person.fetched, "Slack did not tell me whether you are a guest. Please try again.")
    require(not act.person.guest, f"Guests cannot {to}. Ask a member of this workspace.")


def require_resolver(act: Act, question: Question, *, redating: bool = False) -> None:
    """Before the deadline, refuse all but the asker and admins. A resolution can only be redated."""
    if question.status(act.at) != "closed":
        to = "resolve it before its deadline" if question.closes else "resolve it"
        to = "change a resolution" if question.resolution else to
        require_manager(act, question, to)
    require(
        redating or not question.resolution,
        f"Q{question.id} is already resolved. To change the outcome, `reopen` it first.",
    )


def require_unresolved(act: Act, question: Question) -> None:
    """Refuse to move a resolved question's numbers, unless this was said before it was resolved."""
    require(
        not question.resolution or max(act.at, act.written) < question.resolution.at,
        f"Q{question.id} is resolved, so its numbers no longer change. The asker can `reopen` it.",
    )


def require_forecast(question: Question, otherwise: str) -> None:
    """Refuse something that only makes sense where there is evidence to weigh."""
    require(question.kind.is_forecast, f"{otherwise} {NOT_FORECAST}")


def _require_open(act: Act, question: Question) -> None:
    """Refuse to change a forecast after the deadline or the resolution."""
    require_unresolved(act, question)
    if question.closes is not None and act.at >= question.closes:
        closed = last_day(question.closes, question.zone, act.at)
        raise Refusal(
            f"Forecasts on Q{question.id} closed on {closed}. The asker can move that with `closes`."
        )


def require_changeable(act: Act, question: Question, statement: s.Statement) -> None:
    """Refuse to make or take back a forecast once forecasts have stopped, or any line once it is resolved."""
    (_require_open if isinstance(statement, s.View) else require_unresolved)(act, question)


def require_line(question: Question, number: int, kind: type = s.TrailLine, what: str = "") -> AnyEntry:
    """The line with this number, which must be of this kind."""
    line = question.line(number)
    if line is None:
        raise Refusal(f"Q{question.id} has no entry e{number}. `why` lists them.")
    require(isinstance(line.statement, kind), f"e{number} is not {what}.")
    return line


def _check_line(question: Question, line: s.TrailLine, number: int) -> None:
    require(
        question.line_count < limits.TRAIL_ENTRIES,
        f"A question can hold at most {limits.TRAIL_ENTRIES:,} trail entries. Retract one to make room.",
    )
    require(line.replaces is None or line.replaces < number, f"e{number} can only replace an earlier entry.")
    question.kind.require_ready(question.trail, line)


def _check_rating(rating: s.Rating) -> None:
    """The median of two ratings is their mean, so without a limit one person could overwhelm an entry.

    The limit does not depend on the entry, which can be edited after it has been rated.
    """
    ratio = rating.strength.ratio
    require(
        max(ratio, 1 / ratio) <= limits.RATING * (1 + 1e-9),
        f"A rating of e{rating.target} can be at most {times(limits.RATING)} either way. "
        "If you know something stronger, add it as evidence of your own.",
    )


def ratings_to_retract(act: Act, question: Question, number: int) -> list[s.Retract]:
    """What takes away the ratings that people have typed for a line. Arrows stay for as long as they show."""
    require_manager(act, question, "take away other people's ratings")
    require_unresolved(act, question)
    ratings = [e for e in question.trail.having(s.Rating) if e.statement.target == number]
    repeats = [e for e in question.trail.repeats.get(number, ()) if isinstance(e.statement, s.Rateable)]
    typed = [
        s.Retract(position=rating.position) for rating in ratings + repeats if not arrows.message_of(rating)
    ]
    require(typed, f"Nobody has typed a rating of e{number}.")
    return typed


def _check_resolve(act: Act, question: Question, resolve: s.Resolve) -> None:
    earlier = question.resolution
    same = earlier is not None and earlier.statement.outcome == resolve.outcome
    require_resolver(act, question, redating=same and resolve.known_at is not None)
    if resolve.outcome == "ambiguous":
        require_manager(act, question, "end a question with nobody scored")
    elif not earlier:
        linking.require_condition_settled(act.store, question)
    if resolve.known_at is not None and resolve.known_at < (question.closes or math.inf):
        require_manager(act, question, "resolve it as of a day before its deadline")
    require(
        resolve.known_at is None or resolve.known_at <= act.at + DAY + 3600,
        "That day has not come yet. `on` says when the outcome became known.",
    )
    require(
        resolve.known_at is None or resolve.known_at > question.opened,
        "That day is before the question was asked. If it was already settled, nobody should be scored.",
        "resolve ambiguous",
    )


def _check_managing(act: Act, question: Question, statement: s.Statement) -> None:
    managed = series.newest_round(act.store, question) if isinstance(statement, s.Repeat) else question
    require_manager(act, managed, "change this question")
    alike = (e for e in question.entries if type(e.statement) is type(statement))
    require(
        all(entry.written <= act.written or entry.position in question.retracted for entry in alike),
        f"A later message has said `{statement.type}` since, and that one stands. Send a new line instead.",
    )
    match statement:
        case s.Reopen():
            require(
                question.resolution, f"Q{question.id} is not resolved. To move its deadline, use `closes`."
            )
        case s.Reveal() if not question.ask.anonymous:
            require(question.hidden(act.at), f"The forecasts on Q{question.id} are not hidden.")
        case s.Owner(user=user):
            require(
                is_slack_id(user) or act.channel == TERMINAL,
                "I cannot tell who that is. Type `@` and pick them from Slack's list.",
            )
        case s.ChangeKind(kind=kind):
            require(
                question.ask.after(statement) != question.ask,
                f"Q{question.id} is a {KINDS[kind].name} question already.",
            )
            require(
                not question.kind_is_fixed,
                f"Q{question.id} has already been answered as a {question.kind.name} question, "
                "so its kind can no longer change. Ask it again as a new question.",
            )
            require(
                not act.store.links.dependants(question.id),
                f"Other questions follow Q{question.id}, so its kind can no longer change.",
            )
        case s.ChangeScale():
            require_unresolved(act, question)
            rescaling.require_possible(question.seen_by(act.person.id, act.at), statement)
        case s.OnlyIf():
            linking.check_condition(act, question, statement)
        case s.Closes(at=at):
            require_unresolved(act, question)
            require(at is None or at > act.at, "That deadline has already passed.", "closes next Friday")


def check(act: Act, question: Question, statement: s.Statement, number: int | None) -> None:
    """Refuse a statement that this person cannot make now. `number` is the one that it would take."""
    question.kind.require_fit(statement)
    if number or isinstance(statement, s.Private | s.Remark):
        require_changeable(act, question, statement)
    for citation in statement.cites():
        require_line(question, *citation)
    match statement:
        case s.Withdraw():
            require(act.person.id in question.forecasts, "You have no forecast here to withdraw.")
        case s.Follow():
            raise Refusal("Only the bot records what another question says.")
        case s.TrailLine():
            _check_line(question, statement, number or 0)
        case s.Rating():
            _check_rating(statement)
        case s.Resolve():
            _check_resolve(act, question, statement)
        case s.AddOption():
            require_manager(act, question, "add an option")
            require(
                not question.resolution, f"Q{question.id} is resolved. To add an option, `reopen` it first."
            )
        case s.Managing():
            _check_managing(act, question, statement)
    anonymity.check(act, question, statement)
