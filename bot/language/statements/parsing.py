"""One line, parsed with the grammar of its question's kind and handed to that rule's builder."""

from typing import NamedTuple

from bot.language.grammar.parser import Grammar, Phrase, Spotter, grammar
from bot.language.reading import Choice, Context, Line, Unsure
from bot.language.statements import choice, managing, quantity, units, yesno
from bot.language.statements.clause import Builders, Clause, Meaning, Talk, quote
from bot.language.statements.modifiers import modifiers
from bot.language.statements.options import Options
from bot.language.statements.points import DateSpotter
from bot.language.tokens.text import Said
from bot.language.tokens.words import VERBS, Word, one_slip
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
_JOKING = frozenset({"lol", "lmao", "haha", "jk", "kidding"})
MODIFIERS = ("doubt", "weight", "given", "overlaps", "replaces", "adjust", "excluding", "detect")


def parse(said: Said, words: list[Word], context: Context) -> tuple[Phrase, Clause] | None:
    """The line's opening, if it is that of any statement."""
    parser, spot = _parser(context), _dates(said, context)
    lead_in = parser.read("lead_in", words) if context.ask.kind != "yesno" else None
    phrase = lead_in and _opening(parser, said, words, lead_in.stop, context)
    if lead_in and phrase and phrase.tree.data in ("forecast", "point_forecast"):
        return phrase, Clause(said, context, parser, words, phrase.stop, spot, str(lead_in.tree.data))
    phrase = _opening(parser, said, words, 0, context)
    return (phrase, Clause(said, context, parser, words, phrase.stop, spot)) if phrase else None


def only_modifies(said: Said, words: list[Word], context: Context) -> bool:
    """Whether a line is nothing but a modifier with a value, such as `never 10%`."""
    parser = _parser(context)
    found = parser.opens("modifier", words[0]) and modifiers(parser, words, 0, _dates(said, context))
    if not found or found[0].at or not found[0].values or found[0].name in _EVERYDAY - {"ahead"}:
        return False
    return all(word.kind == "SIGN" for word in words[found[-1].stop :])


def _parser(context: Context) -> Grammar:
    return grammar("managing", *_LANGUAGES[context.ask.kind].files, starts=("line", "modifier", "lead_in"))


def _dates(said: Said, context: Context) -> Spotter | None:
    return DateSpotter(said.mask, context.moment.now) if context.ask.kind == "date" else None


def _opening(parser: Grammar, said: Said, words: list[Word], at: int, context: Context) -> Phrase | None:
    if context.ask.kind != "choice":
        return parser.read("line", words, at, _dates(said, context))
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
    numeric = clause.context.ask.kind == "number"
    if numeric:
        units.check_before(clause, phrase.tree)
    meaning = builder(clause, *phrase.tree.children)
    if numeric:
        units.check_after(clause, phrase.tree)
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
        distinct = each.ends_clause and each.values and each.name != "median"
        counts = each.first or (distinct and not isinstance(meaning, Forecast))
        if counts and not each.taken and each.name not in _EVERYDAY and (each.values or each.ends_clause):
            raise Refusal(
                f"{quote(clause.typed(each))} does not apply to this sort of line. "
                "To keep those words in the label, put them in double quotes."
            )
    if not isinstance(meaning, Forecast):
        _check_spelling(clause)
        if clause.questioned or clause.next_word in VERBS or clause.words[-1].text in _JOKING:
            clause.confirm()


def _check_spelling(clause: Clause) -> None:
    words = clause.words
    for at in range(clause.stop, len(words) - 1):
        word = words[at]
        if words[at + 1].kind not in ("NUMBER", "ENTRY") or words[at - 1].text == '"':
            continue
        for keyword in MODIFIERS:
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
