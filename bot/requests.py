"""What the bot is asked to show or do, by a person or by itself. Requests are not part of any trail."""

from typing import ClassVar, Literal

from core.statements import Family, Model, Range, Schedule


class Request(Model):
    """Anything typed that is not a statement."""


class PageRequest(Request):
    """A request to see something. It changes nothing, and is drawn after Slack has had its answer.

    These are stored by class name, in the outbox and with the bot's posts: renaming one needs a migration.
    """


class Show(PageRequest):
    """`Q12` alone: the card, as this person may see it."""


class Why(PageRequest):
    """`why`, `why 2`."""

    page: int = 1


class WhatIf(PageRequest):
    """`what if <line>`. The line is read again when the preview is drawn."""

    text: str


class Table(PageRequest):
    """`table`."""


class Chart(PageRequest):
    """`chart`. One that is for a `slide` has a title and labels, and goes to the person's DM."""

    slide: bool = False


class ChanceOf(PageRequest):
    """`chance above 30`, `chance before Apr 1`. Dates are in days, as in statements."""

    side: Literal["below", "above"]
    bound: float


class Sensitivity(PageRequest):
    """`sensitivity`."""


class MyScore(PageRequest):
    """`my score`: how the person did on this question."""


class SimilarQuestions(PageRequest):
    """`similar questions`: the resolved questions that are like this one."""


class UsePrecedents(Request):
    """`base rate like Q3, Q5, Q9`: a base rate from the outcomes of these questions."""

    questions: tuple[int, ...]


class ShowReasons(PageRequest):
    """`show reasons`, `show reasons 2`: the unnamed reasons and risks that have been revealed."""

    page: int = 1


class Undo(Request):
    """`undo`."""


class RetractLine(Request):
    """`retract e3`, or with `ratings`, `retract ratings of e3`."""

    number: int
    ratings: bool = False


class Suppose(Request):
    """`Q7 20%`, after `what if`: a chance to try for a yes/no question that this one builds on."""

    question: int
    p: float


class StillMyView(Request):
    """`still my view`: repeats the person's forecast."""


class DeleteQuestion(Request):
    """`delete question`."""


class CatchUp(Request):
    """`catch up`: what the thread holds that the trail does not."""


class Command(Request):
    """A button that runs a command in place of one that was unclear. `text` is as it would be typed."""

    text: str


class Amend(Request):
    """A receipt's one-click change to a line: how its ± is read, what it replaces, or its shape."""

    number: int
    change: str


class OnQuestion(Request):
    """`Q12 <lines>`. `text` is as Slack sent it, and empty for `Q12` alone."""

    question: int
    text: str


class OnQuestions(Request):
    """`Q1 70%` and `Q2 80%` in one command. All of the parts are recorded, or none."""

    parts: tuple[OnQuestion, ...]


class AskQuestions(Request):
    """A command that is none of the others: one or more new questions. `text` is as Slack sent it."""

    text: str


class OpenForm(Request):
    """The bare command."""


class Help(PageRequest):
    """`help`, `help evidence`."""

    topic: str = ""


class ListQuestions(PageRequest):
    """`list`, `list resolved`, `list mine`, `list tag launch`, `list all page 2`."""

    which: Literal["open", "resolved", "mine", "all"] = "open"
    tag: str = ""
    page: int = 1


class SearchQuestions(PageRequest):
    """`search vendor`."""

    words: str


class Compare(PageRequest):
    """`compare Q3 Q4 Q5`."""

    questions: tuple[int, ...]


class OfPeriod(PageRequest):
    """A page about a span of time, and perhaps one tag. `period` names the span for the heading."""

    period: str = ""
    since: float | None = None
    until: float | None = None
    tag: str = ""


class Scores(OfPeriod):
    """`scores`, `scores last quarter`, `scores 2027 tag launch`."""


class Report(OfPeriod):
    """`report`, `report last quarter tag okr`. `zone` is the one in which the period was read."""

    zone: str = "UTC"


class Me(PageRequest):
    """`me`."""


class CalibrationChart(PageRequest):
    """`me chart`."""


class Calculate(PageRequest):
    """`calc …`. `text` is as Slack sent it."""

    text: str


class Export(PageRequest):
    """`export`, `export json`."""

    format: Literal["csv", "json"] = "csv"


class ListPriors(PageRequest):
    """`priors`."""


class SavePrior(Request):
    """`priors save health lognormal median 1 sigma 0.5`."""

    name: str
    shape: Family | Range


class ShiftPrior(Request):
    """`priors save animals health x10`."""

    name: str
    source: str
    factor: float


class DeletePrior(Request):
    """`priors delete health`."""

    name: str


class ShowSettings(PageRequest):
    """`settings`, and `digest` alone."""


class ChangeSetting(Request):
    """`settings hidden on`, `settings receipts off`, `settings board off`."""

    name: Literal["hidden", "receipts", "board"]
    on: bool


class DigestNow(PageRequest):
    """`digest now`."""


class ScheduleDigest(Request):
    """`digest weekly fri 16:00 Europe/Paris`, `digest off`.

    `day` is the ISO weekday (Monday is 1) or the day of the month. With no `zone`, it is the speaker's.
    """

    LAST_DAY: ClassVar = Schedule.LAST_DAY

    every: Literal["daily", "weekly", "monthly", "off"]
    day: int = 1
    hour: int = 9
    minute: int = 0
    zone: str | None = None

    @property
    def schedule(self) -> Schedule | None:
        """When it is posted, unless it is off."""
        return None if self.every == "off" else Schedule.model_validate(dict(self))


class CheckIn(PageRequest):
    """`check in okr`: the open questions with a tag, or with none all of them, and the person's forecasts."""

    tag: str = ""


class ScheduleCheckIn(Request):
    """`check in okr weekly`, or with no schedule, `check in okr off`."""

    tag: str
    schedule: Schedule | None


class SetNudges(Request):
    """`nudges on`, `nudges off`."""

    on: bool


class SetTarget(Request):
    """`target 3` forecasts a week; `target off` is 0."""

    forecasts: int


class Card(PageRequest):
    """A question's card, for the whole channel."""


class Receipt(PageRequest):
    """What the bot made of one message. With `spelled_out`, it was not in the thread, so it is quoted."""

    source: str
    spelled_out: bool = False


class LikelyRepeats(PageRequest):
    """Asks whether the lines at these positions repeat earlier ones, if they seem to."""

    positions: tuple[int, ...]


class Verdict(PageRequest):
    """The outcome, who called it, and which evidence helped. `position` is the resolution's."""

    position: int


class Recalculated(PageRequest):
    """How new rules moved a question's numbers. `position` is that of the entry which holds the new ones."""

    position: int


class LinkNews(PageRequest):
    """What a change to another question did to this one. `position` is that of the last entry it made."""

    position: int


class Announcement(PageRequest):
    """Who changed something for the whole channel. `text` is the bot's own, and mentions them by ID."""

    text: str


class Reminder(PageRequest):
    """Asks a question's owner to resolve it, because its deadline or its expected day has passed."""


class Reminders(PageRequest):
    """Asks the owners of several questions to resolve them."""

    questions: tuple[int, ...]


class Digest(PageRequest):
    """A channel's summary of the time between two instants.

    `span` is when it was due, which after an outage is before `until`, and when the one after it is.
    """

    since: float
    until: float
    span: tuple[float, float] | None = None


class Nudge(PageRequest):
    """Asks one person to look again at their forecasts on these questions."""

    questions: tuple[int, ...]


class CheckInCall(PageRequest):
    """Asks one person, in their DM, to check in on a channel's questions with a tag."""

    channel: str
    tag: str


class CheckInTable(PageRequest):
    """How a tag's questions moved between two instants, and how many of those `asked` have answered."""

    tag: str
    since: float
    until: float
    asked: int
    answered: int


class SeriesPaused(PageRequest):
    """Says that a recurring question is not being asked any more, because nobody answers it."""


class Welcome(PageRequest):
    """What the bot says when it is invited to a channel."""


class Home(PageRequest):
    """A person's Home tab."""
