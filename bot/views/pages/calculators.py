"""The calculators' replies: the answer in plain words, then a small table."""

import math

import numpy as np

from bot.blocks import Message, Row, bold, clip, code, grid, message, tip
from bot.language.commands.calculations import (
    Bayes,
    BusWait,
    Calculation,
    Duobels,
    Explain,
    Fit,
    Shrink,
    Sigma,
    example_of,
)
from bot.views.words.figures import count, digits_for, number, percent, times
from core import limits
from core.calculators.bayes import running_bits
from core.calculators.bus import Bus
from core.calculators.explain import Explanation, explain
from core.calculators.fit import fit
from core.calculators.shrink import shrink
from core.calculators.sigma import posterior, sigma_for
from core.odds import from_bits
from core.refusal import Refusal

_CLEAR = 0.9
_FEW_RESULTS = 10


def calculation(c: Calculation) -> Message:
    """Work a calculation out and show it. If it has no answer, refuse with an example that has."""
    try:
        return _reply(c)
    except Refusal as refusal:
        raise Refusal(refusal.cause, example_of(type(c).__name__.lower())) from None


def _reply(c: Calculation) -> Message:
    match c:
        case Bayes():
            return _bayes(c)
        case Duobels():
            return _duobels()
        case Explain():
            return _explain(c)
        case Shrink():
            return _shrink(c)
        case Fit():
            return _fit(c)
        case Sigma():
            return _sigma(c)
        case BusWait():
            return _wait(c)


def _power(log10: float) -> str:
    """A number given by its log, which may be too large for a float."""
    return number(10**log10) if log10 <= 100 else ">1e100"


def _typed(x: float, digits: int) -> str:
    """A rounded number to paste: 2840, not 2.84e+03."""
    return f"{float(f'{x:.{digits}g}'):.15g}"


def _odds(duobels: float) -> str:
    larger = _power(abs(duobels) * math.log10(2))
    return f"{larger}:1" if duobels >= 0 else f"1:{larger}"


def _signed(duobels: float) -> str:
    return f"{round(duobels, 2) + 0:+.2f}"


def _exact_percent(duobels: float) -> str:
    p = from_bits(duobels)
    return f"{p:.2%}" if 1e-4 < p < 1 - 1e-4 else percent(p)


def _bayes(c: Bayes) -> Message:
    running = running_bits(c.prior, [step.ratio for step in c.steps])
    shift, answer = running[-1] - running[0], percent(from_bits(running[-1]))
    lead: Row = [bold(answer), f" is odds of {_odds(running[-1])}, or {_signed(running[-1])} duobels."]
    if c.steps:
        effect = (
            f"{'multiplies' if shift > 0 else 'divides'} the odds by {_power(abs(shift) * math.log10(2))}"
        )
        effect = effect if abs(shift) > 1e-9 else "leaves the odds as they were"
        lead = ["The chance goes from ", percent(c.prior), " to ", bold(answer), f": the evidence {effect}."]
    moves = [["Start", "", ""]] + [
        [clip(s.words, 30), ("×" if s.ratio >= 1 else "÷") + times(s.ratio)[:-1], _signed(math.log2(s.ratio))]
        for s in c.steps
    ]
    table = [
        [*move, _exact_percent(now), _odds(now), _signed(now)]
        for move, now in zip(moves, running, strict=True)
    ]
    small = (
        "Each bit of evidence doubles the odds and adds one duobel. Every step is taken as independent news."
    )
    if not c.steps:
        return message(lead, then=[tip(f"Add evidence after commas: `{example_of('bayes')}`")])
    return message(
        lead, then=[grid([["", "Ratio", "Bits", "Chance", "Odds", "Duobels"], *table]), tip(small)]
    )


def _duobels() -> Message:
    table = [
        [
            *(f"{-n:+}" if n else "0", f"1:{2**n:,}", percent(from_bits(-n)), ""),
            *(f"{n:+}" if n else "0", f"{2**n:,}:1", percent(from_bits(n))),
        ]
        for n in range(11)
    ]
    titles = ["Duobels", "Odds", "Chance"]
    return message(
        [bold("Each duobel doubles the odds"), ", so you can add evidence up in your head."],
        ["Start at 20% (-2), see something 8× likelier if it is true (+3), and you are at +1: 67%."],
        then=[grid([[*titles, "  ", *titles], *table], align=">")],
    )


def _explain(c: Explain) -> Message:
    found = explain(c.total, c.parts)
    splits = c.total != 0 and all(0 <= share.expected / c.total <= 1.001 for share in found.shares)
    table = [["Part", "Usually", "Expected", "Share", "Largest"]]
    for place, (name, share) in enumerate(zip(c.names, found.shares, strict=True), start=1):
        digits = _digits(share.expected, c, found)
        figures = [number(share.usual, digits), number(share.expected, digits)]
        portion = percent(share.expected / c.total) if splits else ""
        table.append([f"{place}. {clip(name, 20)}", *figures, portion, percent(share.largest)])
    small = (
        "Usually: its median beforehand. Expected: its average, given the total. "
        "Largest: the chance that it is the largest part. The parts are taken as independent."
    )
    shown = table if splits else [row[:3] + row[4:] for row in table]
    return message(_cause(c, found), _largest(c, found), then=[grid(shown), tip(small)])


def _cause(c: Explain, found: Explanation) -> Row:
    total = number(c.total, 15)
    if found.cause == "ordinary":
        return [
            bold("Nothing unusual."),
            f" A total of {total} is ordinary for these parts, so it needs no cause.",
        ]
    if found.cause == "many":
        side = "high" if c.total > found.usual else "low"
        return [
            bold("Many small causes."),
            f" A total of {total} most likely means that several parts ran {side} at once.",
        ]
    chances = [share.sole_cause for share in found.shares]
    likeliest = int(np.argmax(chances))
    culprit = f"most likely part {likeliest + 1} ({clip(c.names[likeliest], 20)})"
    culprit = culprit if chances[likeliest] > 0.6 * sum(chances) else "though it is not clear which"
    return [bold("One big cause."), f" A total of {total} probably comes down to a single part, {culprit}."]


def _largest(c: Explain, found: Explanation) -> Row:
    size = number(found.expected_largest, _digits(found.expected_largest, c, found))
    return [f"Whichever part is largest, expect it to be about {size}."]


def _digits(value: float, c: Explain, found: Explanation) -> int:
    """Enough digits to show a large part moving by a small excess."""
    excess = abs(c.total - found.usual)
    return 3 if found.cause == "ordinary" else min(digits_for(value, excess), 7)


def _shrink(c: Shrink) -> Message:
    means, sds = shrink(c.results, c.noise)
    places = (2 if f"{c.noise:e}"[0] in "12" else 1) - math.floor(math.log10(c.noise))

    def shown(x: float) -> str:
        return number(round(float(x), places), 15 if 1e-4 < c.noise < 1e4 else digits_for(x, c.noise), c.unit)

    def change(at: int) -> list[str]:
        return [number(c.results[at], 15, c.unit), shown(means[at])]

    best, moved = int(np.argmax(c.results)), int(np.argmax(abs(means - c.results)))
    lines: list[Row] = [
        [
            "Allowing for luck, the highest result, ",
            change(best)[0],
            ", is probably ",
            bold(f"about {change(best)[1]}"),
            ".",
        ]
    ]
    if moved != best and abs(means[moved] - c.results[moved]) > c.noise / 10:
        lines.append(
            ["The one that luck explains most is {}, which is probably about {}.".format(*change(moved))]
        )
    table = [[*change(at), "± " + shown(sd)] for at, sd in enumerate(sds)]
    small = "Tweedie's formula pulls results toward others like them, and believes one that stands apart."
    if len(c.results) < _FEW_RESULTS:
        small += f" With only {len(c.results)} results to learn from, this is rough."
    return message(
        *lines, then=[grid([["Measured", "Likely truth", "Give or take"], *table], ">"), tip(small)]
    )


def _fit(c: Fit) -> Message:
    found = fit(c.cases)
    chance, lognormal, pareto = found.lognormal_chance, found.lognormal, found.pareto
    digits = digits_for(1, lognormal.sigma)
    lines = {
        "lognormal": f"prior lognormal median {_typed(lognormal.median, digits)} sigma {lognormal.sigma:.3g}",
        "Pareto": f"prior pareto median {_typed(pareto.median, digits)} alpha {_typed(pareto.alpha, 3)}",
    }
    better, worse = ("lognormal", "Pareto") if chance >= 0.5 else ("Pareto", "lognormal")
    cases, sure = count(len(c.cases), "case"), max(chance, 1 - chance)
    lead: list[Row] = [
        [
            bold(f"These {cases} look {better}"),
            f", not {worse}: {percent(sure)} likely, of those two shapes.",
        ],
        ["To use that, paste this in a question's thread:"],
        [code(lines[better])],
    ]
    if sure < _CLEAR:
        lead[0] = [
            bold(f"These {cases} can't tell the shapes apart"),
            f", but lean {better} ({percent(sure)}).",
        ]
        lead += [["Or, for the other shape:"], [code(lines[worse])]]
    table = [["Shape", "Chance", "Median", "1 in 10 above", "1 in 100 above"]]
    for name, shape, p in ("Lognormal", lognormal, chance), ("Pareto", pareto, 1 - chance):
        sizes = shape.quantile([0.5, 0.9, 0.99]).tolist()
        table.append(
            [name, percent(p), *(number(x, digits) if x <= limits.LARGEST else ">1e100" for x in sizes)]
        )
    small = f"Pareto has the heavier tail, and rules out anything below {number(min(c.cases), 6)}."
    return message(*lead, then=[grid(table), tip(small)])


def _sigma(c: Sigma) -> Message:
    sigma = sigma_for(c.estimate, c.spread, c.median, c.worth)
    table = [["Prior", "Sigma", "Worth (mean)", "Median"]]
    for name, width in ("Half as wide", sigma / 2), ("This one", sigma), ("Twice as wide", sigma * 2):
        median, mean = posterior(c.estimate, c.spread, c.median, width)
        table.append([name, number(width), _power(mean), _power(median)])
    estimate, worth, middle = (number(x, 6) for x in (c.estimate, c.worth, c.median))
    return message(
        [
            f"If an estimate of {estimate} is worth {worth} to you, your prior has ",
            bold(f"sigma {number(sigma)}"),
            ".",
        ],
        [f"So 9 in 10 such things are within {_power(1.645 * sigma)}× of {middle}, either way. To use it:"],
        [code(f"prior lognormal median {c.median:.15g} sigma {sigma:.3g}")],
        then=[
            grid(table),
            tip("Sigma is in orders of magnitude. This takes the estimate as `trusted`: never junk."),
        ],
    )


def _wait(c: BusWait) -> Message:
    bus = Bus(c.due, c.sd, c.next_one)
    outlook = bus.outlook(c.now, c.since)

    def clock(time: float) -> str:
        return number(time, digits_for(time, c.sd))

    wait = bold(f"Expect to wait {number(outlook.wait, unit=c.unit)}")
    times_ahead = dict.fromkeys(c.now + c.sd * later for later in (0, 0.5, 1, 2, 3))
    ahead = {
        time: bus.outlook(time, c.since) for time in times_ahead if c.next_one is None or time <= c.next_one
    }
    table = [["Still no bus at", "It has gone", "Wait from then"]]
    table += [[clock(time), percent(then.gone), number(then.wait)] for time, then in ahead.items()]
    if c.next_one is None:
        small = "This assumes you have not missed it. If you may have, add when the `next` one comes."
        return message(
            [wait, ". The longer you wait, the closer it gets."],
            then=[grid([row[::2] for row in table], ">"), tip(small)],
        )
    coming, missed = (number(x, unit=c.unit) for x in (outlook.wait_if_coming, c.next_one - c.now))
    lines: list[Row] = [
        ["The chance that the bus has gone is ", bold(percent(outlook.gone)), ". ", wait, ", on average."],
        [f"That is about {coming} if it is still coming, and {missed} if you must take the next."],
    ]
    small = f"This takes it that you got to the stop at {clock(c.since)}; `since` sets that."
    if window := bus.bad_news():
        small += (
            f" From {clock(window[0])} to {clock(window[1])}, getting to the stop later means a longer wait."
        )
    return message(*lines, then=[grid(table, ">"), tip(small)])
