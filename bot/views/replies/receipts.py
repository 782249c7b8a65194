"""What the bot made of a message: one line for each thing said, and how the answer moved."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from bot.blocks import Json, Message, Row, actions, bold, code, link, message, prose
from bot.language.commands import schedules
from bot.requests import Receipt
from bot.views.audience import Audience
from bot.views.cards.controls import why_button
from bot.views.cards.hints import too_good
from bot.views.pages.why import page_of
from bot.views.replies import repeats
from bot.views.replies.corrections import corrections
from bot.views.words import formulas
from bot.views.words.figures import last_day, percent
from bot.views.words.leans import Pull
from bot.views.words.lines import Wording
from bot.views.words.links import condition_in_words, part_rows
from bot.views.words.shapes import plainly
from bot.views.words.standing import given, look_again, team_says
from bot.views.words.starts import opening_of, parts_note
from bot.views.words.values import Amounts, terms_for
from core import arrows, evidence, quantity
from core import statements as s
from core.entry import DAY, AnyEntry, Interval, Value
from core.kinds import KINDS
from core.options import catch_all
from core.question import Question

_MOST_LINES = 10
_WITHDRAWN = {
    "retracted": "withdrawn",
    "edited": "withdrawn by an edit",
    "deleted": "withdrawn with its message",
    "unarrowed": "withdrawn with its last arrow",
}


def receipt(audience: Audience, question: Question, look: Receipt) -> Message | None:
    """The receipt for the latest version of a message, with the numbers as they were then, and its arrows."""
    said = [
        entry for entry in question.entries if entry.source == look.source and not arrows.is_arrowed(entry)
    ]
    rated = _arrows(audience, question, look.source)
    objections = repeats.objections(question, [e for e in question.entries if e.source == look.source])
    why = _why(audience, question, look.source)
    if not said:
        buttons = [*objections, *why]
        return message(*rated, then=[actions(buttons)] if buttons else []) if rated else None
    batch = [entry for entry in said if entry.at == said[-1].at]
    before = question.before(batch[0].position)
    lines = [*_quoted(audience, question, batch, look), *told(audience, before, batch)]
    if len(batch) < len(said) and any(entry.text for entry in batch):
        lines[-1] = [*lines[-1], " (corrected)"]
    after = before.after(*batch)
    lines += repeats.promotions(after, question, look.source)
    return message(*lines, *rated, then=corrections(after, batch, objections, why))


def _why(audience: Audience, question: Question, source: str) -> list[Json]:
    """A button to the workings of a message's line. A private copy has none, as a click would replace it."""
    arrowed = arrows.MessageEntries(question, source).evidence
    lines = [*arrowed, *(entry for entry in question.entries if entry.source == source and entry.number)]
    return [why_button(question, page_of(question, lines[-1]))] if lines and not audience.viewer else []


def _arrows(audience: Audience, question: Question, source: str) -> list[Row]:
    """What a message's arrows now make it count for, and the trail without it and with it."""
    entries, rows = arrows.MessageEntries(question, source), list[Row]()
    for line in entries.evidence:
        if ratings := entries.ratings_of(line):
            wording, first = Wording(question, audience), question.trail.repeated.get(line.number)
            gist, words = wording.plainly(line), audience.label(question, line)
            givers = (
                f"{audience.name(ratings[0].author)}'s arrow"
                if len(ratings) == 1
                else f"{len(ratings)} arrows"
            )
            name = link(f"e{line.number}", audience.url(question, line))
            if first:
                rows.append([name, f" · {givers}", *repeats.counted_once(wording, line, "a")])
                continue
            without = question.kind.trail_if_sound(question.trail.without(line.number))
            quoted = f": {words}" if words else ""
            moved = _moved(audience, question, without, question.latest.trail)
            rows.append([name, f" · {gist}", quoted, f" · {givers}", moved])
    return rows


def _quoted(audience: Audience, question: Question, batch: Sequence[AnyEntry], look: Receipt) -> list[Row]:
    """The typed line, for those who did not see it typed, so that forms teach the language."""
    typed = [entry for entry in batch if entry.text][:_MOST_LINES]
    if not typed or not (look.spelled_out or audience.viewer):
        return []
    who = f"Recorded on Q{question.id}:" if audience.viewer else f"{audience.name(typed[0].author)}:"
    return [[who, *(span for e in typed for span in (" ", code(audience.text(question, e))))]]


def told(audience: Audience, before: Question, batch: Sequence[AnyEntry]) -> list[Row]:
    """A row for each entry of one message, then any warnings."""
    renewed: set[object] = {entry.number or type(entry.statement) for entry in batch}
    after, rows = before.after(*batch), list[Row]()
    shown = [
        e for e in batch if not _is_renewed(before, e, renewed) and not isinstance(e.statement, s.Follow)
    ]
    trail, team, previous = before.latest.trail, before.latest.team, before
    for index, entry in enumerate(shown[:_MOST_LINES]):
        last = index == len(shown) - 1
        now = after if last else before.after(*(e for e in batch if e.position <= entry.position))
        target = _target(before, entry) or entry
        row, previous = _describe(audience, now, entry, previous), now
        if target.number or isinstance(target.statement, s.Remark):
            was, trail = trail, batch[-1].trail if last else now.trail_value()
            row = [*row, _moved(audience, now, was, trail)]
        elif isinstance(target.statement, s.View) and after.ask.anonymous:
            row = [*row, " · unnamed, and hidden until the next reveal"]
        elif isinstance(target.statement, s.View) and batch[-1].team is not None:
            row = [*row, f" · team {terms_for(after, audience.now).move(team, batch[-1].team)}{given(after)}"]
        rows.append(row)
    if len(shown) > _MOST_LINES:
        rows.append([f"and {len(shown) - _MOST_LINES} more", _moved(audience, after, trail, batch[-1].trail)])
    if any(isinstance(entry.statement, s.Parts) for entry in shown):
        rows += part_rows(audience, after)
    if any(isinstance(entry.statement, s.Start | s.Parts) for entry in shown) and (
        on_parts := parts_note(opening_of(after))
    ):
        rows.append([on_parts])
    if before.eliminations != after.eliminations:
        if team != after.latest.team and (answer := team_says(terms_for(after, batch[-1].at))):
            rows.append([f"The team now says {answer}"])
        rows += look_again(audience, after)
    rows += repeats.promotions(before, after)
    rows += [prose(text) for e in shown[-3:] for text in formulas.notes(audience, after, e, advising=True)]
    return rows + [prose(text) for entry in shown[-3:] for text in _remarks(audience, before, after, entry)]


def _moved(audience: Audience, question: Question, was: Value | None, now: Value | None) -> str:
    terms = terms_for(question, audience.now)
    if now is None and not question.trail.starts:
        return f" · {terms.no_start}"
    return f" · {'' if was is None and now is None else terms.trail_label}{terms.move(was, now)}"


def _target(question: Question, entry: AnyEntry) -> AnyEntry | None:
    return question.at_position(entry.statement.position) if isinstance(entry.statement, s.Retract) else None


def _is_renewed(before: Question, entry: AnyEntry, renewed: set[object]) -> bool:
    """Whether this only takes back something that the same edit says anew."""
    target = _target(before, entry)
    return target is not None and not entry.text and (target.number or type(target.statement)) in renewed


def _describe(audience: Audience, question: Question, entry: AnyEntry, before: Question) -> Row:
    wording, who = Wording(question, audience), audience.name(entry.author)
    match statement := entry.statement:
        case s.TrailLine() if entry.number in question.trail.repeated:
            return [bold(f"e{entry.number}"), *repeats.counted_once(wording, entry, f"{who}'s")]
        case s.TrailLine():
            gist, detail = wording.plainly(entry), wording.said(entry).detail
            retired = _numbers(before) - _numbers(question)
            gone = [f"e{n}" for n in sorted(filter(None, retired)) if question.line(n)]
            replaces = f" · replaces {', '.join(gone[:5])}" if gone else ""
            return [bold(f"e{entry.number}"), f" · {gist}", _aside(gist, detail), replaces]
        case s.Forecast(belief=belief):
            how = f" · {plainly(belief, question.kind.scale)}" if isinstance(belief, s.Range) else ""
            return [f"{who} forecasts ", bold(wording.terms.brief(question.kind.value(belief))), how]
        case s.Withdraw():
            return [f"{who} withdrew their forecast"]
        case s.Reason(risk=risk):
            return [f"Your {'risk' if risk else 'reason'} will be shown at the reveal, shuffled and unnamed"]
        case s.Rating(target=target):
            if first := question.trail.repeated.get(target):
                target = first.number or target
            people = len(evidence.ratings(question.trail).get(target, ()))
            how = f"the middle of {people} ratings" if people > 1 else "now"
            bits = wording.bits.get(target, 0)
            counts = Pull(bits, wording.terms.toward(bits)).sentence
            return [bold(f"e{target}"), f" · rated by {who} · {how}: {counts}"]
        case s.Trust(target=target):
            return [bold(f"e{target}"), f" · {who} vouches for it, so it cannot be junk"]
        case s.Retract():
            old = _target(before, entry)
            if old and isinstance(old.statement, s.Rating) and entry.text and old.author != entry.author:
                rater = audience.name(old.author)
                return [bold(f"e{old.statement.target}"), f" · {who} took away {rater}'s rating"]
            what = f"e{old.number}" if old and old.number else f"The {old.statement.type if old else 'line'}"
            stands = ", but the question is resolved" if question.resolution else ""
            return [bold(what), f" · {_WITHDRAWN[statement.cause]}{stands}"]
        case s.Follow(part=part):
            return [f"Q{part.question} changed"]
        case s.Managing():
            return [f"{who} {_announcement(audience, question, statement, entry, before)}"]
        case _:
            assert_never(statement)


def _numbers(question: Question) -> set[int | None]:
    return {line.number for line in question.trail.with_repeats}


def _aside(gist: str, detail: str) -> str:
    return detail and (f" · {detail}" if "(" in gist else f" ({detail})")


def _announcement(
    audience: Audience, question: Question, statement: s.AnyManaging, entry: AnyEntry, before: Question
) -> str:
    match statement:
        case s.Title():
            old, new = audience.title(before, 300), audience.title(question, 300)
            was = f" from “{old}”" if before.title.label else ""
            return f"changed the question{was} to “{new}”"
        case s.Criteria():
            return f"set the criteria: resolves {audience.label(question, entry, 600)}"
        case s.Closes(at=at):
            return (
                f"set the deadline to {last_day(at, statement.zone, audience.now)}"
                if at
                else "removed the deadline"
            )
        case s.OnlyIf(condition=condition):
            if condition is None:
                return "took the condition off this question"
            return f"made this conditional. {condition_in_words(audience, question, condition)}"
        case s.Owner():
            return f"handed this question to {audience.name(statement.user)}"
        case s.Tags():
            return f"set the tags to {', '.join(statement.tags)}" if statement.tags else "removed the tags"
        case s.AddOption(name=name):
            return f"added the option {name}{_source_of_share(question, before)}"
        case s.ChangeKind(kind=kind, options=options, unit=unit):
            detail = f", with the options {', '.join(options)}" if options else unit and f", in {unit}"
            return f"made this a {KINDS[kind].name} question{detail}"
        case s.ChangeScale():
            terms, last = terms_for(question, audience.now), before.latest
            numbers = ("team", last.team, entry.team), ("written reasons", last.trail, entry.trail)
            moves = (f" · {name} {terms.move(old, new)}" for name, old, new in numbers if old is not None)
            return f"changed the scale to {statement.scale} ({question.kind.scale.takes}){''.join(moves)}"
        case s.Reveal():
            team = entry.team
            return "revealed the forecasts" + (
                "" if team is None else f": {terms_for(question, audience.now).brief(team)}{given(question)}"
            )
        case s.NextRound():
            return f"started round {len(question.rounds) + 1}. Everyone, please answer again on the card"
        case s.Premortem():
            return (
                "started a premortem. Imagine that this has gone badly wrong, and add your risks on the card"
            )
        case s.RevealRisks():
            return "revealed the premortem's risks, which are on the card"
        case s.Repeat(schedule=plan):
            return (
                f"set this to be asked afresh {schedules.written(plan)}"
                if plan
                else "stopped this from repeating"
            )
        case s.Resolve():
            return f"resolved this: {terms_for(question, audience.now).outcome(statement.outcome)}"
        case s.Reopen():
            scores = ". Its scores are withdrawn until it is resolved again"
            return f"reopened this question{scores if question.kind.is_forecast else ''}"
        case s.Ask() | s.Retract() | s.Recalculate():
            return "changed this question"
        case _:
            assert_never(statement)


def _source_of_share(question: Question, before: Question) -> str:
    """What an added option does to the forecasts and starting points that came before it."""
    if not before.forecasts and not before.pooled and not before.trail.starts:
        return ""
    other = catch_all(before.ask.options)
    if other is None:
        how = f"give it {percent(1 / len(question.ask.options))}, and the rest shrink to make room"
    else:
        how = f"share what they gave {before.ask.options[other]} with it"
    return f". Until they are updated, earlier forecasts and starting points {how}"


def _remarks(audience: Audience, before: Question, after: Question, entry: AnyEntry) -> Iterator[str]:
    """What a number or date line did that its author may not expect."""
    amounts, was, now = terms_for(after, audience.now), before.latest.trail, entry.trail
    if not isinstance(amounts, Amounts) or not isinstance(now, Interval) or not entry.number:
        return
    if entry.number in after.trail.repeated:
        return
    said = entry.statement
    waited = isinstance(said, s.NotYet) or (isinstance(said, s.RuleOutSide) and said.side == "below")
    if any(line.number == entry.number for line in quantity.held(after.trail, after.kind.scale)):
        yield (
            "It is on hold, not junk: the starting range was read as allowing only values above zero. "
            "If zero or less is possible, let the range go there."
        )
    elif isinstance(entry.statement, s.Estimate):
        yield from list(too_good(amounts, entry.number)) or _shrinkage(
            amounts, entry.statement.value, was, now
        )
    elif waited and amounts.on_calendar and (found := quantity.infer(after.trail, after.kind.scale)):
        yield (
            "The delay has become bad news: each day that passes now pushes it further off."
            if found.delay_is_bad_news(max(found.lower, entry.at / DAY))
            else "The delay is not bad news yet: each day that passes still brings it closer."
        )


def _shrinkage(amounts: Amounts, raw: float, was: Value | None, now: Interval) -> Iterator[str]:
    if isinstance(was, Interval) and min(raw, was.median) < now.median < max(raw, was.median):
        start, end = amounts.amount(raw, now.q95 - now.q05), amounts.middle(now)
        if start != end and amounts.question.kind.scale.answer(raw) != now.median:
            yield (
                f"Shrunk from {start} to {end}: the earlier reasons pointed to about {amounts.middle(was)}, "
                "and a noisy estimate that far from it is partly luck."
            )
