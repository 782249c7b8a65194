"""Days, times and periods as people write them."""

from bot.language.dates.phrases import day, deadline, gone_by, is_date, is_length, is_limit, period
from bot.language.dates.zones import zone_named

__all__ = ["day", "deadline", "gone_by", "is_date", "is_length", "is_limit", "period", "zone_named"]
