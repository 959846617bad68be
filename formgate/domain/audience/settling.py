"""What only a whole column can tell: its format, and the choices of a property made from it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from formgate.domain.audience.formats import FORMATS, FormatVotes
from formgate.domain.audience.imports import ColumnRole
from formgate.domain.audience.mapping import Mapping
from formgate.domain.audience.people import Audience
from formgate.domain.audience.properties import MAX_CHOICES, MAX_PROPERTIES, PropertyType
from formgate.domain.audience.rows import items_of
from formgate.domain.audience.spellings import Cell
from formgate.domain.errors import InvalidError
from formgate.domain.spreadsheets import is_error_value
from formgate.domain.text import alphabetical, fold


class Settling:
    def __init__(self, audience: Audience, mapping: Mapping, now: datetime) -> None:
        self._audience = audience
        self._mapping = mapping
        self._now = now
        whole = [column for column in mapping.columns if column.role is ColumnRole.PROPERTY]
        self._votes = {c.index: FormatVotes(c.type) for c in whole if c.type in FORMATS}
        # As each was first written, by its folded form.
        self._choices: dict[int, dict[str, str]] = {
            c.index: {} for c in whole if c.is_new and c.type and c.type.has_choices
        }

    @property
    def needs_rows(self) -> bool:
        return bool(self._votes or self._choices)

    def hear(self, row: tuple[int, Sequence[Cell]]) -> None:
        number, cells = row
        for index, votes in self._votes.items():
            if index < len(cells):
                votes.hear(number, cells[index])
        for index, choices in self._choices.items():
            cell = str(cells[index]) if index < len(cells) else ""
            if cell and not is_error_value(cell) and len(choices) <= MAX_CHOICES:
                is_list = self._mapping.columns[index].type is PropertyType.MULTIPLE_CHOICE
                for item in items_of(cell) if is_list else [cell]:
                    choices.setdefault(fold(item), item)

    def finish(self) -> tuple[Audience, list[str]]:
        """The audience with the properties that it would gain, and what is still to be answered."""
        mapping, columns = self._mapping, self._mapping.columns
        for index, votes in self._votes.items():
            votes.settle(columns[index], mapping.said(columns[index]).format)
        heard = {columns[index].variable_name: found for index, found in self._choices.items()}
        properties = list(self._audience.properties)
        for place, new in enumerate(mapping.new_properties, 1):
            new.choices += sorted(heard.get(new.variable_name, {}).values(), key=alphabetical)
            properties.append(made := new.made(-place, self._audience.form_id, self._now))
            try:
                made.check()
            except InvalidError as error:
                column = next(c for c in columns if c.variable_name == new.variable_name)
                column.question = f"No such property can be made of {column.name}. {error.message}"
                new.choices = []
        questions = mapping.questions
        if len(properties) > MAX_PROPERTIES:
            questions.insert(
                0, f"A form has at most {MAX_PROPERTIES} properties. Skip some columns."
            )
        return replace(self._audience, properties=properties), questions
