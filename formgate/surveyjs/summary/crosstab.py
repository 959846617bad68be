from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import product

from formgate.domain.errors import InvalidError
from formgate.domain.list_history import ListHistory
from formgate.surveyjs.summary.columns import ColumnReader, Filled, Rows, values_in
from formgate.surveyjs.summary.listed import ListedPicks
from formgate.surveyjs.table import Path, QuestionKind, Table
from formgate.surveyjs.table.questions import choice_key, unlisted_choice

# Enough for the countries of the world.
MAX_SIDE = 300
_MAX_KEY_LENGTH = 1_000


class Side:
    def __init__(
        self, table: Table, name: str, field: str, lists: Mapping[str, ListHistory]
    ) -> None:
        self.question = question = table.question(name, [field])
        if question.kind not in (QuestionKind.CHOICE, QuestionKind.CHOICES, QuestionKind.OTHER):
            raise InvalidError(f'"{name}" isn\'t a question with choices.', [field])
        self._field = field
        self.listed = ListedPicks(lists.get(question.data_list))
        self.choices = dict(question.choices)
        self.counts: Counter[str] = Counter()
        # By key and version number.
        self.counts_by_version: Counter[tuple[str, int]] = Counter()
        self._check_size()

    def picks(self, columns: list[Filled], row_count: int) -> list[set[str]]:
        picks: list[set[str]] = [set() for _ in range(row_count)]
        for column in (c for c in columns if c.question == self.question.name):
            for chosen, cell in zip(picks, column.cells, strict=True):
                if column.pick is not None and cell:
                    chosen.add(column.pick)
                elif column.has_values and cell is not None:
                    chosen.update(map(self._key, values_in(cell)))
        return picks

    def count(self, picks: set[str], version: int, answered_at: datetime) -> None:
        self.counts.update(picks)
        for key in picks:
            self.listed.count(key, answered_at)
        self.counts_by_version.update((key, version) for key in picks if self.choices[key].history)

    def _key(self, value: object) -> str:
        key = choice_key(value)[:_MAX_KEY_LENGTH]
        if key not in self.choices:
            self.choices[key] = unlisted_choice(value if len(key) < _MAX_KEY_LENGTH else key)
            self._check_size()
        return key

    def _check_size(self) -> None:
        if len(self.choices) > MAX_SIDE:
            message = f'"{self.question.name}" has over {MAX_SIDE} values, too many for a table.'
            raise InvalidError(message, [self._field])


class Crosstab:
    """Counts the responses that answer both questions, once for each pair of their picks."""

    def __init__(
        self, table: Table, rows: str, columns: str, lists: Mapping[str, ListHistory]
    ) -> None:
        self.rows = Side(table, rows, "rows", lists)
        self.columns = Side(table, columns, "columns", lists)
        self._reader = ColumnReader(table, [self.rows.question.name, self.columns.question.name])
        self.counts: Counter[tuple[str, str]] = Counter()
        self.response_count = 0

    def add(self, rows: Rows, times: Sequence[datetime]) -> None:
        for filled in self._reader.read(rows, times):
            counted: set[int] = set()
            for together in self._by_repeat(filled):
                versions, times = together[0].versions, together[0].times
                picks = (side.picks(together, len(versions)) for side in (self.rows, self.columns))
                for place, (down, across) in enumerate(zip(*picks, strict=True)):
                    if down and across:
                        counted.add(place)
                        self.rows.count(down, versions[place], times[place])
                        self.columns.count(across, versions[place], times[place])
                        self.counts.update(product(down, across))
            self.response_count += len(counted)

    def _by_repeat(self, filled: list[Filled]) -> Iterable[list[Filled]]:
        """Two questions of one repeating panel or matrix go together only within a repeat."""
        one, other = self.rows.question, self.columns.question
        are_siblings = one.is_repeated and one.parent == other.parent
        repeats: dict[Path, list[Filled]] = {}
        for column in filled:
            if column.has_values or column.pick is not None:
                repeats.setdefault(column.answer[:-1] if are_siblings else (), []).append(column)
        return repeats.values()
