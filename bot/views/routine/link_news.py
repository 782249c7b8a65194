"""The post that says what a change to another question has done to this one."""

from bot.blocks import Message, Row, bold, message
from bot.requests import LinkNews
from bot.views.audience import Audience
from bot.views.words.links import condition_in_words, news_of, part_row
from bot.views.words.values import terms_for
from core import statements as s
from core.moves import as_of
from core.question import Question

_SHOWN_PARTS = 3


def link_news(audience: Audience, question: Question, look: LinkNews) -> Message | None:
    """That it was voided, was reopened or moved a long way, with the numbers as they were then."""
    last = question.at_position(look.position)
    if last is None:
        return None
    batch = [entry for entry in question.entries if (entry.source, entry.at) == (last.source, last.at)]
    before, after = question.before(batch[0].position), question.before(last.position + 1)
    if after.condition and after.resolution:
        return message([bold(f"Q{question.id} is voided. "), *_why_voided(audience, after, after.condition)])
    if after.condition and before.resolution:
        return message(
            [bold(f"Q{question.id} is open again. "), condition_in_words(audience, after, after.condition)]
        )
    follows = [entry.statement for entry in batch if isinstance(entry.statement, s.Follow)][:_SHOWN_PARTS]
    moved = {follow.part.question for follow in follows}
    references = (each for line in after.trail.lines for each in line.statement.references())
    parts = [each for each in dict.fromkeys(references) if each.question in moved][:_SHOWN_PARTS]
    terms = terms_for(after, audience.now)
    move = terms.move(before.latest.trail, after.latest.trail)
    return message(
        [f"{', '.join(map(news_of, follows))}, so Q{question.id} changed. {terms.trail_name}: ", bold(move)],
        *(["↳ ", *part_row(audience, after, each)] for each in parts),
    )


def _why_voided(audience: Audience, question: Question, condition: s.Reference) -> Row:
    """The condition, and who settled it, since that ends this question too."""
    words = condition_in_words(audience, question, condition)
    part = audience.followed(question, condition.question)
    resolution = part and as_of(part, question.latest.at).resolution
    if not resolution:
        return [words]
    return [words, f" Q{condition.question} was resolved by {audience.name(resolution.author)}."]
