"""`scores`: a channel's board, with the team and the trail ranked beside the people."""

from collections.abc import Mapping

from bot.blocks import Json, Message, Row, actions, bold, clip, command_button, grid, note, prose, rows
from bot.requests import Scores
from bot.store.scores import Scope, Total
from bot.views.audience import Audience
from bot.views.words.figures import count, signed
from core.scores import TEAM, TRAIL
from core.track_record import beyond_luck, ranks

_SHOWN = 15
_SHOWN_TAGS = 4
_NAME = 16
_NONE = "–"
_PERIODS = ("all time", "this quarter", "last quarter", "this year")
_KEY = (
    "Score: above 0 beats the others; short records are pulled toward 0. "
    "Brier: 0 is perfect, and always saying 50% gets 0.25. Qs: questions."
)


def places(totals: Mapping[str, Total]) -> dict[str, int]:
    """The ranks of all who have been compared with someone, best first."""
    return ranks({who: total.standing for who, total in totals.items() if total.standing is not None})


def _cells(audience: Audience, who: str, total: Total, place: int | None) -> list[str]:
    name = clip(audience.name(who), _NAME)
    return [
        str(place or _NONE),
        f"{name} (you)" if who == audience.viewer else name,
        _NONE if total.standing is None else signed(total.standing),
        _NONE if total.brier is None else f"{total.brier:.3f}",
        f"{total.questions:,}",
        f"{total.held}/{total.ranges}" if total.ranges else _NONE,
    ]


def _table(audience: Audience, totals: Mapping[str, Total], *, ranked: bool) -> list[Json]:
    """The top rows, and wherever they are, the viewer's, the team's and the trail's."""
    place = places(totals) if ranked else {}
    order = [*place, *sorted(totals.keys() - place.keys(), key=lambda who: (-totals[who].questions, who))]
    shown = {*order[:_SHOWN], audience.viewer, TEAM, TRAIL}
    table = [["#", "", "Score", "Brier", "Qs", "Held"]]
    for index, who in enumerate(order):
        if who in shown:
            table.append(_cells(audience, who, totals[who], place.get(who)))
        elif order[index - 1] in shown:
            table.append(["", "…", "", "", "", ""])
    ranges = any(total.ranges for total in totals.values())
    key = f"{_KEY} Held: 90% ranges that held the outcome." if ranges else _KEY
    columns = slice(0 if ranked else 1, None if ranges else -1)
    return [grid([row[columns] for row in table], "><" if ranked else "<"), note(key)]


def _reasoning_or_gut(leads: list[float]) -> Row:
    if not leads:
        return prose(
            "To learn whether your written reasoning beats your gut, give questions a `base rate` "
            "and `evidence` as well as forecasts."
        )
    lead = sum(leads) / len(leads)
    if not round(lead, 1):
        return [f"Written reasoning and gut are level, over {count(len(leads), 'question')} with both."]
    winner = "reasons" if lead > 0 else "team"
    how = f" On {count(len(leads), 'question')} with both, the {winner} did better on average"
    if not beyond_luck(leads):
        return [
            bold("No clear winner yet between your written reasoning and your gut."),
            f"{how}, which may be luck.",
        ]
    verdict = (
        "Your written reasoning beats your gut." if lead > 0 else "Your gut beats your written reasoning."
    )
    return [bold(verdict), f"{how}."]


def _choices(audience: Audience, look: Scores) -> Json:
    def command(period: str, tag: str) -> str:
        return " ".join(filter(None, ("scores", period.replace(_PERIODS[0], ""), tag and f"tag {tag}")))

    period = look.period.casefold() or _PERIODS[0]
    buttons = [command_button(p.capitalize(), command(p, look.tag)) for p in _PERIODS if p != period]
    tags = [""] if look.tag else audience.store.catalogue.popular_tags(audience.channel, _SHOWN_TAGS)
    buttons += [command_button(f"#{tag}" if tag else "All tags", command(period, tag)) for tag in tags]
    return actions([*buttons, command_button("My record", "me")])


def board(audience: Audience, look: Scores) -> Message:
    """The board for a period and a tag. With the channel's board off, no other person is on it."""
    scores, ranked = audience.store.scores, audience.store.channels.settings(audience.channel).board
    zone, tag = audience.store.people.get(audience.viewer or "").zone, look.tag.casefold() or None
    scope = Scope(audience.channels, since=look.since, until=look.until, tag=tag, zone=zone)
    totals = {
        who: total
        for who, total in scores.totals(scope).items()
        if ranked or who in (audience.viewer, TEAM, TRAIL)
    }
    title = clip(f"Scores · {look.period or _PERIODS[0]}" + (f" · #{look.tag}" if look.tag else ""), 150)
    off = [] if ranked else [note("The board is off in this channel, so people are not ranked.")]
    if not totals:
        narrowed = look.tag or look.since is not None or look.until is not None
        empty = (
            "Nothing that fits has been scored." if narrowed else "Scores appear when a question resolves."
        )
        choices = [_choices(audience, look)] if narrowed else []
        return Message(f"{title}: nothing yet", [rows([bold(title)], [empty]), *off, *choices])
    resolved = count(scores.questions(scope), "resolved question")
    return Message(
        f"{title} · {resolved}",
        [
            rows([bold(title), f" · {resolved}"], _reasoning_or_gut(scores.trail_leads(scope))),
            *_table(audience, totals, ranked=ranked),
            *off,
            _choices(audience, look),
        ],
    )
