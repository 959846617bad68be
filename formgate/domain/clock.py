import zoneinfo
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache

from formgate.domain.errors import InvalidError

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


def time_zone(name: str, field: str = "timeZone") -> zoneinfo.ZoneInfo:
    if name.lower() not in _zone_names():
        raise InvalidError("A time zone is a name such as Europe/Berlin or UTC.", [field])
    return zoneinfo.ZoneInfo(_zone_names()[name.lower()])


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in zoneinfo.available_timezones() - {"localtime"}}
