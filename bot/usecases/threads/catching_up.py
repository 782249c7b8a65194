"""`catch up`: finding what a thread holds that the trail does not, and recording what someone picks."""

from collections.abc import Sequence
from dataclasses import replace

from bot import model
from bot.language.reading import Line, Offer, Reading, Talk, Understood
from bot.language.statements.printing import written
from bot.requests import Receipt, Why
from bot.store.jobs import Post
from bot.store.posts import receipt_key
from bot.usecases import scheduling
from bot.usecases.act import Act
from bot.usecases.entries import anonymity, rules
from bot.usecases.entries.appending import refresh_card
from bot.usecases.entries.draft import Draft
from bot.usecases.entries.recording import open_question
from bot.usecases.entries.repeating import look_for_repeats
from bot.usecases.hearing import Heard, listen, without_mention
from bot.usecases.threads import arrows
from bot.usecases.threads.arrow_ratings import ArrowRatings
from bot.usecases.threads.replies import Profiles
from bot.usecases.threads.reply import Reply
from bot.usecases.turn import Turn
from bot.views.replies.catching_up import Candidate, Finding, Findings, directions, recorded
from core import statements as s
from core.question import Question
from core.refusal import require

_MOST_FINDINGS = 50
_MOST_CHOICES = 400
"""In all. With twenty options to be for or against, this keeps a form within Slack's 250 kB."""
_MOST_RECEIPTS = 3


def require_possible(act: Act, question: Question) -> None:
    """Refuse to catch up on a resolved question or a decision, or without the sentence model."""
    rules.require_unresolved(act, question)
    rules.require_forecast(question, "There is nothing to catch up on.")
    anonymity.require_named(question, "There is nothing to catch up on.")
    require(
        model.is_loaded(),
        "I cannot read sentences, because my model is missing. Whoever runs me can fetch it with "
        "`oddsmith fetch-model`. Exact lines and arrows still work.",
    )


def find(act: Act, id: int, replies: Sequence[Reply], profiles: Profiles) -> Findings:
    """Read each reply that is not recorded. This runs the model and stores nothing."""
    question, found, forecasters = open_question(act, id), [], set[str]()
    for reply in sorted(replies, key=lambda reply: float(reply.ts), reverse=True):
        mark = act.store.messages.get(act.channel, reply.ts)
        # It may have changed since it was fetched. Slack rounds the time of an edit to the second.
        if mark is None or mark.seen >= reply.version + 1 or _is_settled(question, reply.ts):
            continue
        heard = _read(act, id, reply, profiles(reply.author).zone)
        candidates = _candidates(heard)
        choices = [each for each in candidates if all(map(_is_for_the_trail, each.lines))]
        forecasts = [c for c in candidates if all(isinstance(line.meaning, s.Forecast) for line in c.lines)]
        if (
            forecasts
            and reply.author not in forecasters
            and _would_stand(act, question, reply.author, reply.ts)
        ):
            forecasters.add(reply.author)
            if reply.author == act.person.id:
                own = [each._replace(caption=f"My forecast is {each.caption}") for each in forecasts]
                choices = own + choices
        if _is_news(heard.reading) and not heard.context.direct:
            choices += directions(question.ask)
        if choices:
            found.append(
                Finding(reply.thread, reply.ts, reply.author, reply.text, mark.seen, question.ask, choices)
            )
    listed = _as_many_as_fit(found[::-1])
    waiting = 0 if question.hidden(act.at) else len(forecasters - {act.person.id})
    return Findings(listed, len(found) - len(listed), waiting)


def _is_settled(question: Question, ts: str) -> bool:
    """Whether a message is recorded already, or was and has been retracted."""
    superseded = {
        entry.statement.position
        for entry in question.entries
        if isinstance(entry.statement, s.Retract) and entry.statement.cause != "retracted"
    }
    own = (entry for entry in question.entries if entry.source == ts and entry.position not in superseded)
    return any(not isinstance(entry.statement, s.Retract) for entry in own)


def _read(act: Act, id: int, reply: Reply, zone: str) -> Heard:
    """Read a reply as of its own time and zone, seeing only what the person catching up may see."""
    reader = replace(act.person, zone=zone)
    then = Act(act.store, reader, act.channel, reply.ts, reply.version, thread=reply.thread)
    text, direct = without_mention(act.store, reply.text)
    return listen(then, id, text, direct=direct)


def _candidates(heard: Heard) -> list[Candidate]:
    match heard.reading:
        case Offer(suggestions=suggestions):
            return [Candidate(each.caption, each.lines) for each in suggestions]
        case Understood(lines) if all(isinstance(each.meaning, s.Forecast | s.TrailLine) for each in lines):
            return [Candidate("; ".join(written(line.meaning, heard.context) for line in lines), lines)]
    return []


def _is_news(reading: Reading) -> bool:
    return isinstance(reading, Offer | Talk) and reading.news


def _is_for_the_trail(line: Line) -> bool:
    """Whether a line can be recorded late and for someone else. A replacement or `not yet` cannot."""
    meaning = line.meaning
    return isinstance(meaning, s.TrailLine) and not meaning.replaces and not isinstance(meaning, s.NotYet)


def _would_stand(act: Act, question: Question, writer: str, ts: str) -> bool:
    """Whether a forecast in this message would be its writer's latest, on a question that still takes one."""
    views = question.views_of(writer)
    return question.status(act.at) == "open" and all(view.written < float(ts) for view in views)


def _as_many_as_fit(found: Sequence[Finding]) -> list[Finding]:
    """The findings that fit in a form. Plain news is dropped first, since arrows can still count it."""
    listed, choices = [], 0
    for finding in sorted(found, key=lambda each: not each.choices[0].lines)[:_MOST_FINDINGS]:
        choices += len(finding.choices)
        if choices <= _MOST_CHOICES:
            listed.append(finding)
    return listed


def record(turn: Turn, id: int, finding: Finding, choice: Candidate) -> None:
    """Record one reply as its writer's, unless something has changed since it was read."""
    store, question = turn.store, open_question(turn, id)
    mark = store.messages.get(turn.channel, finding.ts)
    require(question.ask == finding.ask, "The question has changed since I read the thread. Catch up again.")
    require(not _is_settled(question, finding.ts), "That message has been recorded since. Leave it out.")
    require(
        mark and mark.seen == finding.seen,
        "That message has been edited or deleted since I read it. Leave it out, or catch up again.",
    )
    if not choice.lines:
        reply = Reply(turn.channel, finding.thread, finding.ts, finding.writer, finding.text, finding.seen)
        ratings = ArrowRatings(store, question, reply, quiet=True)
        ratings.give(turn.person.id, arrows.RATIOS[arrows.UP if choice.up else arrows.DOWN], choice.option)
        return
    writer = store.people.get(finding.writer)
    draft = Draft(Act(store, writer, turn.channel, finding.ts, turn.at, thread=finding.thread), question)
    draft.say(choice.lines)
    if isinstance(choice.lines[0].meaning, s.Forecast):
        require(_would_stand(turn, question, writer.id, finding.ts), "You have forecast since. Leave it out.")
        scheduling.start_nudging(store, writer)
    refresh_card(store, draft.save())


def announce(turn: Turn, id: int, picked: Sequence[Finding]) -> None:
    """Post a receipt for each recorded message or, if there are many, the whole trail once."""
    require(picked, "Nothing is picked, so nothing was recorded.")
    question, sources = open_question(turn, id), {each.ts for each in picked}
    turn.tell(recorded(question, sources))
    look_for_repeats(
        turn.store, turn.route, question, [e for e in question.trail.lines if e.source in sources]
    )
    if not turn.store.channels.settings(turn.channel).receipts:
        return
    posts = [
        Post(key=receipt_key(id, each.ts), look=Receipt(source=each.ts), question=id, thread=each.thread)
        for each in picked
    ]
    summary = Post(key=f"caught up Q{id} {turn.key}", look=Why(), question=id)
    for post in posts if len(posts) <= _MOST_RECEIPTS else [summary]:
        turn.store.outbox.add(turn.channel, post)
