"""Evidence in a sentence: the strength that its writer gives, or some strengths to pick from."""

import re

from bot.language.sentences.sentence import Found, Sentence
from bot.language.statements.choice import for_each
from bot.language.statements.strengths import impression
from bot.language.tokens.numbers import number
from core import statements as s

_FIGURE = r"(?<!\S)(\d+(?:\.\d+)?)"
_RATIO = re.compile(rf"{_FIGURE} (?:x |times )?(?:likelier|(?:as|more|less) (?:likely|often|common))")
_LIKELIHOODS = re.compile(
    rf"{_FIGURE} % (?:of the time|of .*\b(?:vs|versus|against|compared)\b)\D*{_FIGURE} %"
)


def weighed(sentence: Sentence) -> Found:
    """The strength in "three times as likely if…" or "80% of the time if…, and 20% if not", both ways."""
    words = " ".join(word.text for word in sentence.words)
    strengths: list[s.Ratio | s.Likelihoods] = []
    if (found := _RATIO.search(words)) and number(found[1]) > 1:
        strengths = [s.Ratio(ratio=number(found[1]) ** power) for power in _leaning(sentence)]
    elif found := _LIKELIHOODS.search(words):
        chances = [number(figure, -2) for figure in found.groups()]
        if all(0 < chance <= 1 for chance in chances) and chances[0] != chances[1]:
            strengths = [s.Likelihoods(if_yes=yes, if_no=no) for yes, no in (chances, chances[::-1])]
    return Found(
        [s.Evidence(strength=each) for each in strengths],
        question="Count that as evidence? Pick the way that it points.",
    )


def for_or_against(sentence: Sentence) -> list[s.Evidence]:
    """Evidence to pick from on a yes/no question."""
    return [s.Evidence(strength=each) for each in _impressions(sentence)]


def higher_or_lower(sentence: Sentence) -> list[s.NumberEvidence]:
    """Evidence to pick from on a number or a date question."""
    return [s.NumberEvidence(ratio=each.ratio) for each in _impressions(sentence)]


def for_an_option(sentence: Sentence) -> list[s.ChoiceEvidence]:
    """Evidence to pick from on a choice question."""
    ratio, count = impression("moderate").ratio, len(sentence.context.ask.options)
    return [s.ChoiceEvidence(likelihoods=for_each({each: ratio}, 1, count)) for each in range(count)]


def _impressions(sentence: Sentence) -> list[s.Ratio]:
    return [impression(name, against=way < 0) for way in _leaning(sentence) for name in ("weak", "strong")]


def _leaning(sentence: Sentence) -> tuple[int, int]:
    """For (1) and against (-1), the likelier first."""
    leans = sentence.sorting.leans
    return (1, -1) if leans["+"] >= leans["-"] else (-1, 1)
