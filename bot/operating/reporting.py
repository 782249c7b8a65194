"""`oddsmith report`."""

from zoneinfo import ZoneInfo

from bot.language.commands.slash import report_on
from bot.language.reading import Moment
from bot.operating.opening import require_database
from bot.settings import Settings
from bot.store import Store
from bot.views.audience import Audience
from bot.views.report.page import report
from core.refusal import Refusal


def report_for(settings: Settings, channel: str, period: str, tag: str) -> bytes:
    """The page that the channel's members would get. The period is read in the zone of its summaries."""
    require_database(settings.oddsmith_db)
    with Store(settings.oddsmith_db) as store:
        audience = Audience(store, {channel}, None, settings.oddsmith_command)
        newest = next(audience.questions(store.catalogue.find([channel])), None)
        if newest is None:
            known = ", ".join(store.catalogue.channels()) or "none"
            raise Refusal(f"Channel {channel} has no questions. The channels that have some: {known}.")
        digest = store.channels.settings(channel).digest
        zone = ZoneInfo((digest and digest.zone) or newest.zone)
        look = report_on(period, Moment(audience.now, lambda: zone))
        look = look.model_copy(update={"tag": tag.removeprefix("#").casefold() or look.tag})
        return report(audience, look).content
