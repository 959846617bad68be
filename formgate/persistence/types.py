"""Column types that behave alike on every database. Migrations use them, so they never change."""

from datetime import UTC, datetime
from enum import Enum

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql


class Timestamp(sa.TypeDecorator[datetime]):
    """An instant. SQLite keeps no offset, so only UTC goes in."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and not value.tzinfo else value


# Both hold a Document: see the engines' JSON hooks. `jsonb` can be searched, but reorders keys.
Json = sa.JSON(none_as_null=True)
QueryableJson = Json.with_variant(postgresql.JSONB(none_as_null=True), "postgresql")

# Text of any length. SQL Server's NTEXT can't be compared, but NVARCHAR(max) can.
Words = sa.UnicodeText().with_variant(sa.Unicode(), "mssql")

SORT_KEY_LENGTH = 200
# Ordered by code point whatever the database's locale, so every back end pages alike.
SortKey = sa.Unicode(SORT_KEY_LENGTH).with_variant(
    sa.Unicode(SORT_KEY_LENGTH, collation="C"), "postgresql"
)


def names_of(enum: type[Enum]) -> sa.Enum:
    """Plain text, so that a new member needs no migration."""
    return sa.Enum(enum, native_enum=False, length=30)
