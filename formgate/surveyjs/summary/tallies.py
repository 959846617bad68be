"""What the responses say to each question."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import islice
from types import NoneType
from typing import Any, NamedTuple

from formgate.surveyjs.columns import wording
from formgate.surveyjs.expressions.values import as_number
from formgate.surveyjs.summary.amounts import Amounts
from formgate.surveyjs.summary.columns import ColumnReader, Filled, Rows, values_in
from formgate.surveyjs.table import Path, Question, QuestionKind, Table
from formgate.surveyjs.table.questions import Choice, choice_key

# Values that the form doesn't list, such as choices from a URL, are counted up to this many.
MAX_UNLISTED = 250
RECENT_TEXTS = 5
RECENT_TEXT_LENGTH = 1_000
_NPS_SCALE = {str(score) for score in range(11)}


class NetPromoter(NamedTuple):
    detractors: int
    passives: int
    promoters: int

    @property
    def score(self) -> float:
        return 100 * (self.promoters - self.detractors) / sum(self)


class Tally:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.answered = 0
        # Counted only for a question that repeats.
        self.answers = 0
        self.choices = dict(question.choices)
        self.counts: Counter[str] = Counter()
        self.rank_sums: Counter[str] = Counter()
        # Picks of unlisted values beyond the limit.
        self.uncounted = 0
        self.amounts = Amounts()
        self.recent: deque[str] = deque(maxlen=RECENT_TEXTS)
        self.earliest: str | None = None
        self.latest: str | None = None

    @property
    def net_promoter(self) -> NetPromoter | None:
        is_scale = self.question.choices.keys() == _NPS_SCALE
        if not is_scale or self.question.kind is not QuestionKind.CHOICE:
            return None
        scores = [self.counts[str(score)] for score in range(11)]
        return (
            NetPromoter(sum(scores[:7]), sum(scores[7:9]), sum(scores[9:])) if any(scores) else None
        )

    def add(self, columns: list[Filled]) -> None:
        kind = self.question.kind
        by_answer: dict[Path, list[Sequence[Any]]] = {}
        for column in columns if self.question.is_repeated else ():
            if column.has_values or column.pick is not None:
                by_answer.setdefault(column.answer, []).append(column.cells)
        self.answers += sum(map(_rows_with_any, by_answer.values()))
        for column in columns:
            if column.pick is not None:
                ranks = list(filter(None, column.cells))
                self.counts[column.pick] += len(ranks)
                self.rank_sums[column.pick] += sum(ranks)
        values = [column.cells for column in columns if column.has_values]
        if kind is QuestionKind.TEXT:
            newest_first = (c for row in zip(*map(reversed, values), strict=True) for c in row)
            texts = filter(None, map(choice_key, filter(None, newest_first)))
            recent = [text[:RECENT_TEXT_LENGTH] for text in islice(texts, RECENT_TEXTS)]
            self.recent.extend(reversed(recent))
        elif kind not in (QuestionKind.FILE, QuestionKind.GROUP):
            for cells in values:
                self._add_values(cells)

    def _add_values(self, cells: Sequence[Any]) -> None:
        kind = self.question.kind
        if kind is QuestionKind.NUMBER:
            # Text too, since the question may have been a plain one in an earlier version.
            spelt = (as_number(cell) for cell in cells if type(cell) is str)
            given = [cell for cell in cells if type(cell) in (int, float)]
            self.amounts.add(given + [number for number in spelt if number is not None])
            return
        if kind is QuestionKind.RANKING:
            cells = [cell for cell in cells if type(cell) is list]
        counted = _counted(cells)
        if kind is QuestionKind.DATE:
            known = [self.earliest, self.latest, *(value for value, _ in counted)]
            days = [day[:30] for day in known if type(day) is str]
            self.earliest, self.latest = min(days, default=None), max(days, default=None)
            return
        if kind is QuestionKind.RANKING:
            for cell in cells:
                for rank, value in enumerate(values_in(cell), 1):
                    self.rank_sums[choice_key(value)] += rank * (choice_key(value) in self.choices)
        numbers: list[float] = []
        for value, times in counted:
            is_amount = kind is QuestionKind.CHOICE or type(value) is not str
            # A list's values are codes, such as a postcode, however numeric they look.
            if (
                is_amount
                and not self.question.data_list
                and (number := as_number(value)) is not None
            ):
                numbers += [number] * times
                if kind is QuestionKind.OTHER:
                    continue
            self._count(value, times)
        if kind not in (QuestionKind.CHOICES, QuestionKind.RANKING):
            self.amounts.add(numbers)

    def _count(self, value: Any, times: int) -> None:
        key = choice_key(value)
        if key not in self.choices:
            is_full = len(self.choices) >= len(self.question.choices) + MAX_UNLISTED
            if is_full or len(key) > RECENT_TEXT_LENGTH:
                self.uncounted += times
                return
            self.choices[key] = Choice(value, wording(None, key))
        self.counts[key] += times


class Tallies:
    def __init__(self, table: Table) -> None:
        self._questions = table.questions
        self._reader = ColumnReader(table)
        self.by_name = {name: Tally(question) for name, question in table.questions.items()}

    def add(self, rows: Rows) -> None:
        for columns in self._reader.read(rows):
            own: dict[str, list[Filled]] = {}
            within: dict[str, list[Sequence[Any]]] = {}
            for column in columns:
                if any(cell is not None for cell in column.cells):
                    own.setdefault(column.question, []).append(column)
                    for name in self._with_groups(column.question):
                        within.setdefault(name, []).append(column.cells)
            for name, filled in own.items():
                self.by_name[name].add(filled)
            for name, cells in within.items():
                self.by_name[name].answered += _rows_with_any(cells)

    def _with_groups(self, name: str) -> list[str]:
        names, parent = [name], self._questions[name].parent
        while parent is not None:
            names += [parent] * (self._questions[parent].kind is QuestionKind.GROUP)
            parent = self._questions[parent].parent
        return names


def _rows_with_any(columns: list[Sequence[Any]]) -> int:
    if len(columns) == 1:
        return len(columns[0]) - columns[0].count(None)
    return len(columns[0]) - list(zip(*columns, strict=True)).count((None,) * len(columns))


def _counted(cells: Sequence[Any]) -> list[tuple[Any, int]]:
    types = set(map(type, cells)) - {NoneType}
    # To a Counter, true is 1.
    if types == {bool} or types <= {str, int, float}:
        return [(value, n) for value, n in Counter(cells).items() if value not in (None, "")]
    typed = Counter((type(value), value) for cell in cells for value in values_in(cell))
    return [(value, times) for (_, value), times in typed.items()]
