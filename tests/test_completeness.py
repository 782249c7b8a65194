"""What is missing when a statement or a kind of question has been added only in part."""

import re
import typing
from collections import Counter
from dataclasses import replace

import pytest

from bot.files.kinds import FORMATS
from bot.language.examples import topics
from bot.language.statements.dialects import DIALECTS
from bot.slack.forms.kinds import KIND_FORMS
from bot.views.layouts import LAYOUTS
from bot.views.words.values import TERMS
from core import statements as s
from core.entry import Entry
from core.kinds import KINDS
from core.trail import Trail
from tests.bot.language.speaking import NOW, OTHERS, context, one
from tests.support import ROOT

EXAMPLES = [example for topic in topics() for example in topic.examples]
STARTS = {
    "yesno": "prior 1%",
    "choice": "prior Acme 9%",
    "number": "prior 0.1 to 0.9",
    "date": "prior 1 to 99 days",
    "decision": "Other = 1",
}


def members(annotated):
    return set(typing.get_args(typing.get_args(annotated)[0]))


def models(base=s.Said):
    """Every class that is stored under a `type` of its own."""
    own = {base} if "type" in base.model_fields else set()
    return own.union(*map(models, base.__subclasses__()))


def test_every_model_is_listed_so_that_it_can_be_stored():
    assert models() == members(s.Statement) | members(s.Belief)
    assert models(s.TrailLine) == set(typing.get_args(s.AnyLine))
    assert models(s.Managing) == set(typing.get_args(s.AnyManaging))


def test_every_statement_is_taken_by_some_kind():
    taken = {model for kind in KINDS.values() for model in kind.takes}
    assert {model for model in models() - taken if not model.fits_any_kind} == {s.Ask, s.Forecast}


@pytest.mark.parametrize("model", typing.get_args(s.AnyLine), ids=lambda model: model.__name__)
def test_every_trail_line_has_mathematics_that_moves_the_answer(model):
    example = next(each for each in EXAMPLES if each.gives == model.__name__)
    kind = KINDS[example.kind](context(example.kind).ask)
    start = "prior 1 to 99" if model is s.RuleOutSide else STARTS[example.kind]
    lines = [
        Entry(n, f"U{n}", NOW + n * 86400, NOW, "", one(text, example.kind, direct=True).meaning, n)
        for n, text in enumerate((start, example.line), 1)
    ]
    followed = {id: s.Follow(part=s.Reference(question=id), outcome="no") for id in OTHERS}
    assert kind.trail(replace(Trail.of(lines, ()), followed=followed)) != kind.trail(Trail.of(lines[:1], ()))


@pytest.mark.parametrize("layer", ["KINDS", "TERMS", "FORMATS", "KIND_FORMS", "DIALECTS", "LAYOUTS"])
def test_every_layer_has_an_object_for_every_kind(layer):
    layers = {
        "KINDS": KINDS,
        "TERMS": TERMS,
        "FORMATS": FORMATS,
        "KIND_FORMS": KIND_FORMS,
        "DIALECTS": DIALECTS,
        "LAYOUTS": LAYOUTS,
    }
    assert layers[layer].keys() == set(typing.get_args(s.KindName))


def test_no_two_classes_share_a_name():
    source = "".join(
        path.read_text("utf-8") for top in ("bot", "core") for path in (ROOT / top).rglob("*.py")
    )
    names = Counter(re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert [name for name, times in names.items() if times > 1] == []
