"""Named distributions, from the `family` rule of `grammar/shapes.lark`."""

from typing import Any

from lark import Tree

from bot.language.grammar.values import Amount, days_in
from core.refusal import require
from core.statements import Family

FAMILIES: dict[str, dict[str, float]] = {
    "normal": {"mean": 0, "sd": 1},
    "student": {"df": 3, "loc": 0, "scale": 1},
    "uniform": {"lo": 0, "hi": 10},
    "beta": {"a": 1, "b": 1},
    "lognormal": {"median": 1, "sigma": 0.5},
    "pareto": {"median": 1, "alpha": 2},
    "lomax": {"median": 1, "alpha": 2},
}
"""The parameters of each family, in order, with values for an example."""
_OTHER_NAMES = {"gaussian": "normal", "student's": "student"}
_CENTRES = ("mean", "mu", "μ", "loc", "median")
_OTHER_PARAMETERS = {
    "normal": dict.fromkeys(_CENTRES, "mean") | dict.fromkeys(("std", "stdev", "sigma", "σ", "scale"), "sd"),
    "student": dict.fromkeys(_CENTRES, "loc"),
    "uniform": {"low": "lo", "min": "lo", "a": "lo", "high": "hi", "max": "hi", "b": "hi"},
    "beta": {"alpha": "a", "α": "a", "beta": "b"},
    "lognormal": {"σ": "sigma"},
    "pareto": {"α": "alpha"},
    "lomax": {"α": "alpha"},
}
_ANY_SIGN = frozenset({"mean", "loc", "lo", "hi"})
_LENGTHS = _ANY_SIGN | {"sd", "scale", "median"}


def family(tree: Tree[Any], unit: str = "") -> Family:
    """A family with all of its parameters, which are given by name, or in order without names.

    Lengths of time are converted to the question's `unit`.
    """
    spelled, *parts = (part for part in tree.children if isinstance(part, Tree))
    name = "".join(str(word) for word in spelled.children if word not in ("-", "t"))
    name = _OTHER_NAMES.get(name, name)
    require(name in FAMILIES, f"The families are {', '.join(f'`{each}`' for each in FAMILIES)}.")
    wanted = FAMILIES[name]
    example = f"prior {name} " + " ".join(f"{key} {value}" for key, value in wanted.items())
    given = _parameters(name, parts)
    require(
        sorted(key for key, _ in given) == sorted(wanted),
        f"A {name} prior takes {' and '.join(f'`{key}`' for key in wanted)}, once each.",
        example,
    )
    written = {days_in(amount.unit) for _, amount in given} - {None}
    require(len(written) < 2, "Give the parameters in one unit of time.")
    asked = days_in(unit)
    factor = (written.pop() or 1) / asked if written and asked else 1
    parameters = {key: dict(given)[key].value * (factor if key in _LENGTHS else 1) for key in wanted}
    for key, value in parameters.items():
        require(key in _ANY_SIGN or value > 0, f"`{key}` must be above zero, and this is {value:g}.", example)
    require(parameters.get("lo", 0) < parameters.get("hi", 1), "`lo` must be below `hi`.", example)
    return Family.model_validate({"name": name, "parameters": parameters})


def _parameters(name: str, parts: list[Any]) -> list[tuple[str, Amount]]:
    if parts[0].data == "positional":
        keys = list(FAMILIES[name])
        return [(keys[i % len(keys)], amount) for i, amount in enumerate(parts[0].children)]
    other = _OTHER_PARAMETERS[name]
    return [(other.get(key, str(key)), amount) for key, amount in (part.children for part in parts)]
