"""How often one card is updated. All cards share Slack's limit of about 50 updates a minute."""

from collections.abc import Sequence
from time import monotonic

CARD_GAPS = (1.0, 2.0, 4.0, 5.0)
"""Seconds between a card's updates while changes keep coming. After a lull, the next goes at once."""


class Pace:
    """Spaces out each card's updates. A card is forgotten soon after its last one."""

    def __init__(self, gaps: Sequence[float]) -> None:
        self._gaps = gaps
        self._recent: dict[int, tuple[float, int]] = {}

    def wait(self, card: int) -> float:
        """Seconds until this card may be updated."""
        free_at, _ = self._recent.get(card, (0, 0))
        return max(0, free_at - monotonic())

    def sent(self, card: int) -> None:
        """Note an update."""
        now = monotonic()
        for other, (free_at, _) in list(self._recent.items()):
            if now > free_at + self._gaps[0]:
                self._recent.pop(other, None)
        _, streak = self._recent.get(card, (0, 0))
        self._recent[card] = now + self._gaps[min(streak, len(self._gaps) - 1)], streak + 1
