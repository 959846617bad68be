"""Where the header of a data list's CSV is, and what its columns hold."""

from collections.abc import Mapping
from dataclasses import dataclass

from formgate.domain.data_lists import DEFAULT, as_locale
from formgate.domain.errors import InvalidError

VALUE = "value"
# Above the header there may be a title, and empty rows.
HEADER_WITHIN = 30


@dataclass(frozen=True, slots=True)
class LayoutChoice:
    """What the importer has said. The rest is looked for."""

    # 0 is none.
    header_row: int | None = None
    # What columns hold, by their index. Any other is passed over.
    columns: Mapping[int, str] | None = None

    @staticmethod
    def checked(header_row: int | None, columns: Mapping[int, str] | None) -> "LayoutChoice":
        def name_of(holds: str) -> str:
            if (name := holds if holds in (VALUE, DEFAULT) else as_locale(holds)) is None:
                message = f'A column holds "{VALUE}", "{DEFAULT}" or a language code such as de.'
                raise InvalidError(message, ["columns"])
            return name

        if not 0 <= (header_row or 0) <= HEADER_WITHIN:
            raise InvalidError(f"The header is in row 1 to {HEADER_WITHIN}.", ["headerRow"])
        return LayoutChoice(header_row, columns and {i: name_of(h) for i, h in columns.items()})


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: str
    samples: list[str]
    # `value`, `default`, or the locale of its labels. None is passed over.
    holds: str | None


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    header_row: int
    columns: list[Column]
    # Neither its headings nor the importer said, so the importer must look before it counts.
    is_guessed: bool
