"""Time zones by the names that people give them."""

import re
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

# People write EST all year round, so an abbreviation means its region's clock and not a fixed offset.
_SHORT_NAMES = """
    UTC:utc,gmt,z,zulu America/New_York:et,est,edt,eastern America/Chicago:ct,cst,cdt,central
    America/Denver:mt,mst,mdt,mountain America/Los_Angeles:pt,pst,pdt,pacific America/Anchorage:akst,akdt
    America/Sao_Paulo:brt Pacific/Honolulu:hst Europe/London:bst,uk Europe/Paris:cet,cest
    Europe/Athens:eet,eest Europe/Moscow:msk Africa/Johannesburg:sast Asia/Kolkata:ist,india
    Asia/Singapore:sgt Asia/Hong_Kong:hkt Asia/Tokyo:jst Asia/Seoul:kst Australia/Perth:awst
    Australia/Sydney:aet,aest,aedt Pacific/Auckland:nzt,nzst,nzdt Etc/GMT+12:aoe
"""
_OFFSET = re.compile(r"(?:utc|gmt)_?([+-])0?([0-9]{1,2})(?::?00)?")


def zone_named(text: str) -> ZoneInfo | None:
    """The zone with this IANA name, abbreviation or whole-hour offset, or that of "<city> time".

    >>> [zone_named(name).key for name in ("europe/berlin", "PST", "New York time", "UTC+2")]
    ['Europe/Berlin', 'America/Los_Angeles', 'America/New_York', 'Etc/GMT-2']
    """
    name = "_".join(text.lower().split())
    if offset := _OFFSET.fullmatch(name):
        # IANA's Etc zones count hours westward.
        name = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    key = _keys().get(name)
    return ZoneInfo(key) if key else None


@cache
def _keys() -> dict[str, str]:
    # tzdata's own list is one small file; zoneinfo.available_timezones() opens hundreds.
    listed = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    regions = re.findall(r"(\S+):(\S+)", _SHORT_NAMES)
    short = {name: key for key, names in regions for name in names.split(",")}
    places = {key.rpartition("/")[2].lower(): key for key in reversed(listed)} | short
    return {key.lower(): key for key in listed} | short | {f"{at}_time": key for at, key in places.items()}
