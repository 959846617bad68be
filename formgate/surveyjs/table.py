"""Lays the responses to all versions of a form out under one header."""

from collections.abc import Sequence
from typing import Any

from formgate.surveyjs.cells import Column, Extra, Reader, response_reader
from formgate.surveyjs.definitions import Element


class Table:
    """Columns are numbered as they are found, so the header is known only after the last row."""

    def __init__(self, leading: Sequence[str] = ()) -> None:
        self._leading = list(leading)
        self._readers: dict[int, Reader] = {}
        self._positions: dict[Column, int] = {}

    def __contains__(self, version_id: int) -> bool:
        return version_id in self._readers

    def add_version(self, version_id: int, definition: Element) -> None:
        self._readers[version_id] = response_reader(definition)
        self.row(version_id, {})

    def row(self, version_id: int, answers: Any, leading: Sequence[Any] = ()) -> dict[int, Any]:
        """The cells that aren't blank, by column number."""
        cells = dict(enumerate(leading))
        positions, first = self._positions, len(self._leading)
        for column, value in self._readers[version_id]((), answers):
            position = positions.setdefault(column, first + len(positions))
            if value is None:
                continue
            # Two answers can claim one column: text typed for "other", and a stray comment.
            while cells.setdefault(position, value) != value:
                column = (*column, Extra.UNLISTED)
                position = positions.setdefault(column, first + len(positions))
        return cells

    def header(self) -> dict[int, str]:
        """Each column's key by its number, with a question's columns side by side."""
        keys = dict(enumerate(self._leading))
        taken = set(self._leading)
        questions: dict[str | Extra, list[int]] = {}
        for column, position in self._positions.items():
            key = plain = "__".join(s.value if isinstance(s, Extra) else s for s in column)
            copy = 1
            while key in taken:
                copy += 1
                key = f"{plain}_{copy}"
            taken.add(key)
            keys[position] = key
            questions.setdefault(column[0], []).append(position)
        last = questions.pop(Extra.UNLISTED, [])
        order = [*range(len(self._leading)), *(p for ps in questions.values() for p in ps), *last]
        return {position: keys[position] for position in order}
