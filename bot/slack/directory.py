"""Looking up profiles and channel membership, quickly enough to do so before acknowledging an event."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bot.delivery.messenger import Later, Rejected
from bot.slack.api import Api
from bot.store import Store
from bot.store.people import Person

FRESH_FOR = 3600
_REST_AFTER_FAILURE = 30
_MEMBERS_WITHIN = 1.0
RECALLED_FOR = 120
"""Seconds for which membership is remembered. It is short because the event for leaving can be lost."""


class Directory:
    """Looks up profiles and channel membership. Its `api` must time out within a second."""

    def __init__(self, store: Store, api: Api, bot_user: str) -> None:
        self._store, self._api, self.bot_user = store, api, bot_user
        self._failed: dict[str, float] = {}
        self._members: dict[tuple[str, str], tuple[bool, float]] = {}

    def person(self, id: str) -> Person:
        """Someone's profile. A stale one is fetched again, and is still used if Slack does not answer."""
        known, now = self._store.people.get(id), self._store.clock()
        if abs(now - known.fetched) < FRESH_FOR or time.monotonic() < self._failed.get(id, 0):
            return known
        try:
            user = self._api.call("users_info", user=id)["user"]
        except (Later, Rejected):
            self._failed[id] = time.monotonic() + _REST_AFTER_FAILURE
            return known
        zone = "UTC"
        with suppress(ZoneInfoNotFoundError, ValueError):
            zone = ZoneInfo(user.get("tz") or zone).key
        home = self._store.workspace("team")
        ours = home in (user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ()))
        name = user.get("profile", {}).get("display_name") or user.get("real_name") or user.get("name", "")
        admin = ours and bool(user.get("is_admin") or user.get("is_owner"))
        guest = not ours or bool(user.get("is_restricted") or user.get("is_ultra_restricted"))
        person = replace(known, name=name, zone=zone, admin=admin, guest=guest, fetched=now)
        with suppress(sqlite3.OperationalError), self._store.write(durable=False):
            current = self._store.people.get(id)
            self._store.people.put(replace(person, nudges=current.nudges, target=current.target))
        return person

    def is_member(self, person: str, channel: str, *, recall: bool = False) -> bool | None:
        """Whether someone is in a channel right now, or None if Slack does not say in time.

        With `recall`, Slack is not asked if it has said so lately.
        """
        if channel.startswith("D"):
            owner = self._store.channels.settings(channel).person
            return owner == person if owner else None
        known, until = self._members.get((person, channel), (False, 0))
        if recall and time.monotonic() < until:
            return known
        member = self._ask_whether_member(person, channel)
        if member is not None:
            self.note_member(person, channel, member=member)
        return member

    def note_member(self, person: str, channel: str, *, member: bool = True) -> None:
        """Remember for a little while that someone is in a channel, or is not."""
        self._members[person, channel] = member, time.monotonic() + RECALLED_FOR

    def _ask_whether_member(self, person: str, channel: str) -> bool | None:
        """Ask for the channel's members or, if that is rate limited, for the person's channels."""
        give_up = time.monotonic() + _MEMBERS_WITHIN
        members = self._api.pages("conversations_members", "members", channel=channel)
        theirs = (each["id"] for each in self._api.channels_of(person))
        for wanted, ids in (person, members), (channel, theirs):
            try:
                return _is_among(wanted, ids, give_up)
            except Rejected:
                return None
            except Later:
                if time.monotonic() > give_up:
                    return None
        return None


def _is_among(wanted: str, ids: Iterable[str], give_up: float) -> bool | None:
    for id in ids:
        if id == wanted:
            return True
        if time.monotonic() > give_up:
            return None
    return False
