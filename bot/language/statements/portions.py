"""Which options a choice line is about and what it gives each, as against the options in its label."""

from collections.abc import Iterator
from typing import Any

from lark import Token, Tree

from bot.language.grammar.parser import Phrase
from bot.language.grammar.values import Spelled, span
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Clause, quote
from bot.language.statements.modifiers import Modifier
from bot.language.statements.options import Options, listed, position
from bot.language.tokens.words import PAUSES, REASONS, SMALL_WORDS, Word, joined
from core.refusal import Refusal, require

REST = -1
"""In place of an option's position: all the options that are not named."""

_JOINTS = frozenset({"and", "or", "&"})
_BETWEEN_PORTIONS = frozenset(",;./|·•&") | {"and", "but", "then", "while", "maybe", "vs", "versus"}
_CLAUSE_ENDS = PAUSES | REASONS | frozenset("?/|·•")
_FILLERS = dict.fromkeys(("is", "has", "gets"), "at") | dict.fromkeys(("maybe", "only", "just"), "~")
_ALSO_ADJECTIVES = SMALL_WORDS | {"other", "others", "another", "none", "neither"}
_NOT_IN_A_NAME = SMALL_WORDS | REASONS | {",", ";"}
_MOST_FIGURES = 60
_LONGEST_NAME = 12


def targets(clause: Clause, tree: Tree[Any]) -> list[int]:
    """The options in a list. A further one counts only if its clause ends there.

    So in `rule out Acme, Globex is cheaper` the label starts at Globex. After "and" it could be either.
    """
    tokens: list[Any] = list(tree.children)
    stop = _stop_after(clause, tokens[-1])
    if len(tokens) > 1 and not _ends_clause(clause, stop):
        last = tokens.pop()
        stop = _stop_after(clause, tokens[-1])
        _ask_whether_target(clause, last, stop)
    clause.stop = stop
    return list(dict.fromkeys(position(token, clause.context.ask.options) for token in tokens))


def _ask_whether_target(clause: Clause, option: Token, joint: int) -> None:
    (start, end), kept = span(option), clause.words[joint - 1].end
    joints = (word.text for word in clause.words[joint:] if word.start < start)
    name = clause.said.text[start:end]
    if not _JOINTS.isdisjoint(joints) and name not in _ALSO_ADJECTIVES:
        clause.talk_if(clause.words[_stop_after(clause, option)].text == "?")
        raise Unsure(
            f"Is that about {quote(name)} too?",
            Choice("Yes, it too", clause.rewritten(end, end, ":")),
            Choice("No, it is the label", clause.rewritten(kept, kept, ":")),
        )


def _stop_after(clause: Clause, token: Token) -> int:
    return sum(word.start < span(token)[1] for word in clause.words)


def _ends_clause(clause: Clause, stop: int) -> bool:
    """Whether nothing that follows goes on about the word before."""
    words, stop = clause.words, _past_aside(clause.words, stop)
    texts = [word.text for word in words[stop : stop + 3]]
    if texts in ([], ["too"], ["as", "well"]) or clause.grammar.read("modifier", words, stop):
        return True
    hyphen = texts[0] == "-" and words[stop].start == words[stop - 1].end
    return (texts[0] in _CLAUSE_ENDS and not hyphen) or words[stop].kind == "LINK"


def _past_aside(words: list[Word], at: int) -> int:
    """Past "(the incumbent)", or past the commas in "Globex, meanwhile, is late"."""
    texts = [word.text for word in words[at:]]
    if texts[:1] == [","] and "," in texts[1:5]:
        end = texts.index(",", 1) + 1
        return at + end if texts[end : end + 1] in (["is"], ["was"], ["has"], ["will"]) else at
    return at + texts.index(")") + 1 if texts[:1] == ["("] and ")" in texts else at


def pairs(tree: Tree[Any]) -> list[tuple[Token, Spelled]]:
    """Each option in a list of portions, with its number."""
    parts: list[Any] = tree.children
    return [tuple(part.children if part.data == "named" else reversed(part.children)) for part in parts]


def _later_figures(clause: Clause) -> Iterator[tuple[int, Phrase]]:
    """Each place in the label, outside double quotes, where an option has a share or a strength."""
    words, at, quoted = list(clause.words), clause.stop, False
    figures = [i for i in range(at, len(words)) if words[i].kind == "NUMBER"][:_MOST_FIGURES]
    for before in {figure - back for figure in figures for back in (1, 2) if figure - back > at}:
        words[before] = words[before]._replace(text=_FILLERS.get(words[before].text, words[before].text))
    spot = Options(clause.context.ask.options, direct=False).spot
    while figures and at <= figures[-1]:
        quoted ^= words[at].text == '"'
        near = any(0 <= figure - at <= _LONGEST_NAME for figure in figures)
        phrase = None
        if near and not (quoted or joined(words[at - 1], words[at])):
            phrase = clause.grammar.read("line", words, at, spot)
        if phrase and phrase.tree.data in ("forecast", "bare_evidence_about", "bare_factor"):
            yield at, phrase
            at = phrase.stop
        else:
            at += 1


def _opens_clause(clause: Clause, at: int) -> bool:
    before = clause.words[at - 1]
    return at == clause.stop or before.text in _BETWEEN_PORTIONS or before.text in (")", "-")


def _stands_alone(clause: Clause, at: int, stop: int) -> bool:
    """Whether some words are an item of the line's list, and not part of a remark or an aside."""
    before = [word.text for word in clause.words[clause.stop : at]]
    goes_on = stop < len(clause.words) and clause.words[stop].text in _BETWEEN_PORTIONS
    return (
        before.count("(") <= before.count(")")
        and _opens_clause(clause, at)
        and (goes_on or _ends_clause(clause, stop))
    )


def _later_portions(clause: Clause) -> Iterator[tuple[int, Phrase]]:
    """Without a percent sign, a number is a share only as an item of the list, unlike "Globex 2 days ago"."""
    for at, phrase in _later_figures(clause):
        if phrase.tree.data == "forecast" and (
            any(share.percent for _, share in pairs(phrase.tree.children[0]))
            or _stands_alone(clause, at, phrase.stop)
        ):
            yield at, phrase


def portions_follow(clause: Clause) -> bool:
    """Whether the list goes on after a remark or an unusual separator."""
    if clause.next_word in _BETWEEN_PORTIONS and stray_portion(clause.rest):
        return True
    return any(_stands_alone(clause, at, phrase.stop) for at, phrase in _later_portions(clause))


def portions(clause: Clause, tree: Tree[Any]) -> dict[int, Spelled]:
    """What each option was given, anywhere in the line. No share of an option may pass as the label."""
    found = pairs(tree)
    ends = [clause.stop]
    for at, phrase in _later_portions(clause):
        more = pairs(phrase.tree.children[0])
        if not _stands_alone(clause, at, phrase.stop):
            _ask_whether_share(clause, at, phrase.stop)
        found += more
        ends.append(phrase.stop)
        _take_from_label(clause, at, phrase.stop)
    for stop in ends:
        stranger = stray_portion(clause.words[_past_aside(clause.words, stop) :])
        taken = stranger and any(
            clause.words[each.at].start <= stranger[0].start < clause.words[each.stop - 1].end
            for each in clause.modifiers
        )
        if stranger and not taken:
            raise unknown(clause, stranger)
    names, given = clause.context.ask.options, {}
    for option, share in found:
        where = REST if option.type == "REST" else position(option, names)
        name = "rest" if where == REST else names[where]
        require(where not in given, f"{quote(name)} is named twice.")
        given[where] = share
        clause.interpreted |= where != REST and clause.said.text[slice(*span(option))].lower() != name.lower()
    return given


def _ask_whether_share(clause: Clause, at: int, stop: int) -> None:
    start, end = clause.words[at].start, clause.words[stop - 1].end
    typed, line = clause.said.text[start:end], clause.rewritten(start, end, "")
    label = " ".join(line[clause.end :].replace("()", "").split()).lstrip(",;:. ")
    raise Unsure(
        f"Is {quote(typed)} one of the chances?",
        Choice("Yes, count it", f"{line[: clause.end]}, {typed}: {label}".rstrip(": ")),
        Choice("No, it is the label", clause.as_words(at, stop)),
    )


def _take_from_label(clause: Clause, at: int, stop: int) -> None:
    while at > clause.stop and clause.words[at - 1].text in _BETWEEN_PORTIONS:
        at -= 1
    clause.interpreted |= at > clause.stop and not any(each.stop == at for each in clause.modifiers)
    others = [each for each in clause.modifiers if each.stop <= at or each.at >= stop]
    clause.modifiers = sorted(
        [*others, Modifier("portion", [], at, stop, taken=True)], key=lambda one: one.at
    )


def refuse_second_figure(clause: Clause) -> None:
    """`evidence 3x for Acme, 2x for Globex` is two statements, and the second must not pass as the label."""
    for at, phrase in _later_figures(clause):
        require(
            not _stands_alone(clause, at, phrase.stop),
            "That has a number for a second option. Give it a line of its own, or put it in double quotes.",
        )


def stray_portion(words: list[Word]) -> list[Word]:
    """The name in a list's next item, such as "Initech" in `, Initech 30%`, if the words begin with one."""
    joint = words[0].text if words and words[0].text in _BETWEEN_PORTIONS else ""
    words = words[bool(joint) :]
    at = next((i for i, word in enumerate(words[:4]) if word.kind == "NUMBER"), 0)
    name, after = words[:at], [word.text for word in words[at + 1 : at + 3]]
    if not name or name[0].kind != "WORD" or any(word.text in _NOT_IN_A_NAME for word in name):
        return []
    if after[:1] == ["%"]:
        del after[0]
    elif joint not in ("", ",", ";", "and", "&"):
        return []
    return name if not after or after[0] in _BETWEEN_PORTIONS | {":", "("} else []


def unknown(clause: Clause, name: list[Word]) -> Refusal:
    """The refusal of a name that is no option."""
    typed = clause.said.text[name[0].start : name[-1].end]
    return Refusal(f"{quote(typed)} is not one of the options: {listed(clause.context.ask.options)}.")
