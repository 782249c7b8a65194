"""One line, parsed with the grammar of its question's kind and handed to that rule's builder."""

from typing import NamedTuple

from bot.language import choice, managing, quantity, yesno
from bot.language.clause import Builders, Clause, Meaning, Talk, quote
from bot.language.grammar import Grammar, Phrase, grammar
from bot.language.options import Options
from bot.language.points import DateSpotter
from bot.language.reading import Choice, Context, Line, Unsure
from bot.language.text import Said
from bot.language.words import VERBS, Word, one_slip
from core.refusal import Refusal
from core.statements import Forecast, KindName, Rating, TrailLine, Trust


class _Language(NamedTuple):
    files: tuple[str, ...]
    builders: Builders


_LANGUAGES: dict[KindName, _Language] = {
    "yesno": _Language(("strengths", "yesno"), yesno.builders),
    "choice": _Language(("strengths", "choice"), choice.builders),
    "number": _Language(("shapes", "quantity", "number"), quantity.builders),
    "date": _Language(("shapes", "quantity", "date"), quantity.builders),
}
_EVERYDAY = frozenset(
    {
        "per",
        "every",
        "ahead",
        "against",
        "supporting",
        "lone_for",
        "lone_level",
        "each",
        "normal",
        "lognormal",
    }
)
_MODIFIERS = ("doubt", "weight", "given", "overlaps", "replaces", "adjust", "excluding", "detect")


def parse(said: Said, words: list[Word], context: Context) -> tuple[Phrase, Clause] | None:
    """The line's opening, if it is that of any statement."""
    kind = context.ask.kind
    parser = grammar("managing", *_LANGUAGES[kind].files, starts=("line", "modifier", "lead_in"))
    lead_in = parser.read("lead_in", words) if kind != "yesno" else None
    phrase = lead_in and _opening(parser, said, words, lead_in.stop, context)
    if lead_in and phrase and phrase.tree.data in ("forecast", "point_forecast"):
        return phrase, Clause(said, context, parser, words, phrase.stop, lead_in=str(lead_in.tree.data))
    phrase = _opening(parser, said, words, 0, context)
    return (phrase, Clause(said, context, parser, words, phrase.stop)) if phrase else None


def _opening(parser: Grammar, said: Said, words: list[Word], at: int, context: Context) -> Phrase | None:
    if context.ask.kind != "choice":
        spot = DateSpotter(said.mask, context.moment.now) if context.ask.kind == "date" else None
        return parser.read("line", words, at, spot)
    # An option may be called "Evidence" or "50". If its name leads nowhere, the word is a keyword after all.
    names, direct = context.ask.options, context.direct
    first = parser.read("line", words, at, Options(names, direct=direct).spot)
    if first and first.stop == len(words):
        return first
    second = parser.read("line", words, at, Options(names, direct=direct, before_keywords=False).spot)
    return second if second and (not first or second.stop > first.stop) else first


def build(phrase: Phrase, clause: Clause) -> Line:
    """What a parsed line means. Raises `Talk` if it turns out to be conversation."""
    rule = phrase.tree.data
    builder = _LANGUAGES[clause.context.ask.kind].builders.get(rule) or managing.builders[rule]
    meaning = builder(clause, *phrase.tree.children)
    if isinstance(meaning, TrailLine) and (replaces := clause.take("replaces")):
        meaning = meaning.model_copy(update={"replaces": int(replaces.values[0][1:])})
    if isinstance(meaning, TrailLine | Rating | Trust | Forecast):
        _check_rest(clause, meaning)
    return Line(meaning, clause.said.text, clause.label, clause.interpreted)


def _check_rest(clause: Clause, meaning: Meaning) -> None:
    """Make sure that the label holds nothing that was meant to change the numbers."""
    if clause.stop == len(clause.words):
        return
    if clause.garbled:
        if isinstance(meaning, Forecast):
            raise Talk
        unread = clause.said.text[clause.end :]
        raise Refusal(
            f"I can't tell whether {quote(unread)} is more of the numbers. Put a colon before a label."
        )
    for each in clause.modifiers:
        counts = each.first or (each.ends_clause and each.values and not isinstance(meaning, Forecast))
        if counts and not each.taken and each.name not in _EVERYDAY and (each.values or each.ends_clause):
            raise Refusal(
                f"{quote(clause.typed(each))} does not apply to this sort of line. "
                "To keep those words in the label, put them in double quotes."
            )
    if not isinstance(meaning, Forecast):
        _check_spelling(clause)
        if clause.questioned or clause.next_word in VERBS:
            clause.confirm()


def _check_spelling(clause: Clause) -> None:
    words = clause.words
    for at in range(clause.stop, len(words) - 1):
        word = words[at]
        if words[at + 1].kind not in ("NUMBER", "ENTRY") or words[at - 1].text == '"':
            continue
        for keyword in _MODIFIERS:
            if (
                word.text[0] == keyword[0]
                and one_slip(word.text, keyword)
                and not clause.grammar.opens("modifier", word)
            ):
                raise Unsure(
                    f"Did you mean `{keyword}`?",
                    Choice(f"Yes, {keyword}", clause.rewritten(word.start, word.end, keyword)),
                    Choice("No, it is the label", clause.as_words(at, at + 1)),
                )
