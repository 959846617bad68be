"""Column types that behave alike on every database. Migrations use them, so they never change."""

from collections.abc import Callable
from datetime import UTC, datetime
from enum import Enum
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.types import TypeEngine

from formgate.domain import permissions
from formgate.domain.documents import EMPTY, Document
from formgate.domain.saves import AnswerProblem
from formgate.domain.text import alphabetical, searchable


class Timestamp(sa.TypeDecorator[datetime]):
    """An instant. SQLite keeps no offset, so only UTC goes in."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and not value.tzinfo else value

    def result_processor(self, dialect: sa.Dialect, coltype: Any) -> Any:
        """asyncpg gives UTC already, and a page has hundreds of these."""
        return None if dialect.name == "postgresql" else super().result_processor(dialect, coltype)


# Text of any length.
Words = sa.UnicodeText()


class _DocumentText(sa.TypeDecorator[Document]):
    impl = Words
    cache_ok = True

    def result_processor(self, dialect: sa.Dialect, coltype: Any) -> Any:
        return lambda text: EMPTY if text == "{}" else None if text is None else Document(text)


class Json(sa.TypeDecorator[Document]):
    """A Document, which goes in and comes out as text, so that nothing parses it on the way."""

    impl: TypeEngine[Any] = sa.JSON()
    cache_ok = True

    def bind_processor(self, dialect: sa.Dialect) -> Callable[[Document | None], str | None]:
        return lambda document: document.text if document else None

    def column_expression(self, column: sa.ColumnElement[Document]) -> sa.ColumnElement[Document]:
        return sa.cast(column, _DocumentText)


class QueryableJson(Json):
    """PostgreSQL reads a key of `jsonb` without parsing the rest."""

    impl = sa.JSON().with_variant(postgresql.JSONB(), "postgresql")
    cache_ok = True


class Problems(sa.TypeDecorator[tuple[AnswerProblem, ...]]):
    """JSON text, and NULL for none, so that SQL can find the rows that have some."""

    impl = Words
    cache_ok = True

    def process_bind_param(
        self, value: tuple[AnswerProblem, ...] | None, dialect: sa.Dialect
    ) -> str | None:
        return msgspec.json.encode(value).decode() if value else None

    def process_result_value(
        self, value: str | None, dialect: sa.Dialect
    ) -> tuple[AnswerProblem, ...]:
        return msgspec.json.decode(value, type=tuple[AnswerProblem, ...]) if value else ()


class Record(sa.TypeDecorator[Any]):
    """Dataclasses that SQL needn't look into, as JSON text."""

    impl = Words
    cache_ok = True

    def __init__(self, shape: Any = Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str:
        return msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return msgspec.json.decode(value or "null", type=self.shape)


class Texts(sa.TypeDecorator[tuple[str, ...]]):
    """A short list that SQL needn't look into, as JSON text."""

    impl = Words
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: sa.Dialect) -> str:
        return msgspec.json.encode(value or ()).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> tuple[str, ...]:
        return msgspec.json.decode(value or "[]", type=tuple[str, ...])


class PermissionNames(sa.TypeDecorator[permissions.Permissions]):
    impl = Texts
    cache_ok = True

    def process_bind_param(
        self, value: permissions.Permissions | None, dialect: sa.Dialect
    ) -> tuple[str, ...]:
        return permissions.names_of(value or ())

    def process_result_value(
        self, value: tuple[str, ...] | None, dialect: sa.Dialect
    ) -> permissions.Permissions:
        return permissions.stored_permissions(value or ())


SORT_KEY_LENGTH = 200
# Ordered by code point whatever the database's locale, so every back end pages alike.
SortKey = sa.Unicode(SORT_KEY_LENGTH).with_variant(
    sa.Unicode(SORT_KEY_LENGTH, collation="C"), "postgresql"
)


def findable(name: str, *more: str | None) -> dict[str, str]:
    """The columns by which a named row is sorted and searched."""
    text = "\n".join(filter(None, (name, *more)))
    return {"sort_name": alphabetical(name)[:SORT_KEY_LENGTH], "search_text": searchable(text)}


def names_of(enum: type[Enum]) -> sa.Enum:
    """Plain text, so that a new member needs no migration."""
    return sa.Enum(enum, native_enum=False, length=30)
