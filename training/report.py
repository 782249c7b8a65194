"""How the exported model does on messages that it was not trained on, run as the bot runs it."""

from collections import Counter
from typing import NamedTuple

from bot.model.sorter import Sorter
from bot.model.sorting import ACTS, Sorting
from training.messages import Message

THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.93, 0.95)
LOW_THRESHOLDS = (0.1, 0.2, 0.3, 0.5)
GROUPS = (("forecast", "guess"), ("class", "prior"), ("news",), ("outcome",))


class Result(NamedTuple):
    """A message, and what the model made of it."""

    message: Message
    sorting: Sorting

    @property
    def act(self) -> str:
        """The likeliest act."""
        return max(ACTS, key=self.sorting.acts.get)

    @property
    def is_plain(self) -> bool:
        """Whether it is labelled as a forecast with no figure about the opposite event."""
        return self.message.act == "forecast" and "[!" not in self.message.marked

    def reaches(self, group: tuple[str, ...], threshold: float) -> bool:
        """Whether the model gives these acts, together, at least this chance."""
        return sum(self.sorting.acts[act] for act in group) >= threshold

    def is_sure(self, threshold: float) -> bool:
        """Whether the model is this sure both of a forecast and of a figure about the question's event."""
        surest = max(word.marks.same for word in self.sorting.words)
        return min(self.sorting.acts["forecast"], surest) >= threshold

    @property
    def points_rightly(self) -> bool:
        """Whether the model marks every labelled figure as it is labelled, and no digit outside them."""
        text, figures = self.message.text, self.message.figures
        for figure in figures:
            if getattr(self.sorting.marks(figure.start, figure.end), figure.mark) <= 0.5:
                return False
        for word in self.sorting.words:
            labelled = any(figure.start <= word.start < figure.end for figure in figures)
            if text[word.start : word.end].isdigit() and sum(word.marks) > 0.5 and not labelled:
                return False
        return True


def report(sorter: Sorter, messages: list[Message]) -> None:
    """Print the tables in docs/model.md."""
    results = [Result(message, sorter.sort(message.text, **message.setting)) for message in messages]
    right = [result.act == result.message.act for result in results]
    print(f"{len(results):,} messages, of which {_share(right)} are sorted as labelled.\n")
    _print_acts(results)
    _print_thresholds(results)
    _print_recall(results)


def _print_acts(results: list[Result]) -> None:
    print("| Label | Messages | Sorted as labelled | Most often mistaken for | Figures right | Lean right |")
    print("|---|---|---|---|---|---|")
    for act in ACTS:
        own = [result for result in results if result.message.act == act]
        mistakes = Counter(result.act for result in own if result.act != act)
        mistaken = ", ".join(f"{other} {count / len(own):.0%}" for other, count in mistakes.most_common(2))
        sorted_rightly = _share([result.act == act for result in own])
        figures = _share([result.points_rightly for result in own if result.message.figures])
        leans = [(message.lean, sorting.leans) for message, sorting in own if message.lean in ("+", "-")]
        leaning = _share([lean == max(chances, key=chances.get) for lean, chances in leans])
        print(f"| {act} | {len(own)} | {sorted_rightly} | {mistaken} | {figures} | {leaning} |")


def _print_thresholds(results: list[Result]) -> None:
    print("\n| Threshold | Plain forecasts that pass | Messages that pass wrongly |\n|---|---|---|")
    for threshold in THRESHOLDS:
        passing = _share([result.is_sure(threshold) for result in results if result.is_plain])
        passed = [result for result in results if result.is_sure(threshold)]
        wrong = sum(not (result.message.act == "forecast" and result.points_rightly) for result in passed)
        print(f"| {threshold} | {passing} | {wrong} ({wrong / len(results):.2%}) |")


def _print_recall(results: list[Result]) -> None:
    print(
        "\n| Threshold | Forecasts and guesses | Classes and priors | News | Outcomes | Talk taken for one |"
    )
    print("|---|---|---|---|---|---|")
    talk = [result for result in results if result.message.act in ("talk", "aside")]
    for threshold in LOW_THRESHOLDS:
        cells = [str(threshold)]
        for group in GROUPS:
            own = [result for result in results if result.message.act in group]
            cells.append(_share([result.reaches(group, threshold) for result in own]))
        cells.append(_share([any(result.reaches(group, threshold) for group in GROUPS) for result in talk]))
        print(f"| {' | '.join(cells)} |")


def _share(truths: list[bool]) -> str:
    return f"{sum(truths) / len(truths):.0%}" if truths else ""
