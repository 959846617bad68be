from datetime import UTC, datetime

from formgate.domain.errors import InvalidError


def in_utc(moment: datetime, name: str) -> datetime:
    """A time without an offset is in UTC."""
    try:
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise InvalidError("This time is out of range.", [name]) from None
