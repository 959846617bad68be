"""What the responses say to each question."""

import re
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice
from types import NoneType
from typing import Any, NamedTuple

from formgate.domain.list_history import ListHistory
from formgate.surveyjs.summary.amounts import Amounts
from formgate.surveyjs.summary.columns import ColumnReader, Filled, Rows, values_in
from formgate.surveyjs.summary.listed import ListedPicks
from formgate.surveyjs.table import Path, Question, QuestionKind, Table
from formgate.surveyjs.table.questions import Scale, choice_key, unlisted_choice

# Values that the form doesn't list, such as choices from a URL, are counted up to this many.
MAX_UNLISTED = 250
RECENT_TEXTS = 5
RECENT_TEXT_LENGTH = 1_000
_NPS_SCALE = frozenset(str(score) for score in range(11))
# No comma before three digits, since 4,500 is 4.5 to some people and 4500 to others.
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]{1,15}([.][0-9]+|,(?![0-9]{3}\Z)[0-9]+)?")
_DAY_OR_TIME = re.compile("[0-9]{4}-[0-9]{2}|[0-9]{2}:[0-9]{2}")


class NetPromoter(NamedTuple):
    detractors: int
    passives: int
    promoters: int

    @property
    def score(self) -> float:
        return 100 * (self.promoters - self.detractors) / sum(self)


class Tally:
    def __init__(
        self, question: Question, published: Mapping[int, Question], data_list: ListHistory | None
    ) -> None:
        """`published` is the question as each version has it, by version number."""
        self.question = question
        self._published = published
        self.answered = 0
        # Counted only for a question that repeats.
        self.answers = 0
        # The numbers of the versions that its answers come from.
        self.versions: set[int] = set()
        self.choices = dict(question.choices)
        self.counts: Counter[str] = Counter()
        # By key and version number.
        self.counts_by_version: Counter[tuple[str, int]] = Counter()
        self.listed = ListedPicks(data_list)
        self.rank_sums: Counter[str] = Counter()
        # Picks of unlisted values beyond the limit.
        self.uncounted = 0
        self._amounts = Amounts()
        self.recent: deque[str] = deque(maxlen=RECENT_TEXTS)
        self.earliest: str | None = None
        self.latest: str | None = None

    @property
    def mixes_scales(self) -> bool:
        """Whether its answers come from versions in which a number means different things."""
        asked = (self._published[number] for number in self.versions)
        scales = [own.scale for own in asked if own.kind is QuestionKind.CHOICE]
        if self.question.kind is not QuestionKind.CHOICE or not any(scales):
            return False
        anchors = {anchor for scale in scales if scale for anchor in scale.anchors.items()}
        return not all(scales) or len(anchors) > len(dict(anchors))

    @property
    def amounts(self) -> Amounts:
        return Amounts() if self.mixes_scales else self._amounts

    @property
    def net_promoter(self) -> NetPromoter | None:
        scales = (self._published[number].scale for number in self.versions)
        is_scale = all(scale and scale.points == _NPS_SCALE for scale in scales)
        if not is_scale or self.mixes_scales or self.question.kind is not QuestionKind.CHOICE:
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
            for version, cells in _by_version(column).items():
                self.versions.add(version)
                if column.pick is not None:
                    ranks = list(filter(None, cells))
                    self._count(column.pick, version, len(ranks), sum(ranks))
                elif column.has_values:
                    self._add_values(cells, version)
            if column.has_values and self.listed.has_former_labels:
                for cell, answered_at in zip(column.cells, column.times, strict=True):
                    for value in values_in(cell):
                        self.listed.count(choice_key(value), answered_at)
        if kind is QuestionKind.TEXT:
            values = [column.cells for column in columns if column.has_values]
            newest_first = (c for row in zip(*map(reversed, values), strict=True) for c in row)
            texts = filter(None, map(choice_key, filter(None, newest_first)))
            recent = [text[:RECENT_TEXT_LENGTH] for text in islice(texts, RECENT_TEXTS)]
            self.recent.extend(reversed(recent))

    def _add_values(self, cells: Sequence[Any], version: int) -> None:
        match self.question.kind:
            case QuestionKind.NUMBER:
                self._add_numbers(cells, self._published[version])
            case QuestionKind.DATE:
                values = (value for value, _ in _counted(cells))
                days = [day[:30] for day in values if type(day) is str and _DAY_OR_TIME.match(day)]
                days += filter(None, (self.earliest, self.latest))
                self.earliest, self.latest = min(days, default=None), max(days, default=None)
            case QuestionKind.RANKING:
                self._add_rankings(cells, version)
            case QuestionKind.CHOICE | QuestionKind.CHOICES:
                self._add_picks(cells, version)
            case QuestionKind.OTHER:
                self._add_computed(cells, version)

    def _add_numbers(self, cells: Sequence[Any], asked: Question) -> None:
        """Text counts too, since the question may have been a plain one in an earlier version."""
        if asked.kind in (QuestionKind.CHOICE, QuestionKind.CHOICES, QuestionKind.RANKING):
            self._add_points(_counted(cells), asked.scale)
            return
        texts = (cell.strip() for cell in cells if type(cell) is str)
        spelt = [float(text.replace(",", ".")) for text in texts if _PLAIN_NUMBER.fullmatch(text)]
        self._amounts.add([cell for cell in cells if type(cell) in (int, float)] + spelt)

    def _add_rankings(self, cells: Sequence[Any], version: int) -> None:
        for ranking in (cell for cell in cells if type(cell) is list):
            for rank, item in enumerate(ranking, 1):
                for value in values_in([item]):
                    self._count(value, version, 1, rank)

    def _add_picks(self, cells: Sequence[Any], version: int) -> None:
        counted = _counted(cells)
        for value, times in counted:
            self._count(value, version, times)
        if self.question.kind is QuestionKind.CHOICE:
            asked = self._published[version]
            was_amount = asked.kind is QuestionKind.NUMBER
            self._add_points(counted, Scale(None, {}) if was_amount else asked.scale)

    def _add_points(self, counted: list[tuple[Any, int]], scale: Scale | None) -> None:
        numbers: list[float] = []
        for value, times in counted:
            key = choice_key(value)
            is_point = scale is not None and (scale.points is None or key in scale.points)
            if is_point and _PLAIN_NUMBER.fullmatch(key):
                numbers += [float(key.replace(",", "."))] * times
        self._amounts.add(numbers)

    def _add_computed(self, cells: Sequence[Any], version: int) -> None:
        if self._published[version].type_name != "slider":
            # The numbers in a computed list may be the codes of picks.
            self._add_picks([cell for cell in cells if type(cell) is list], version)
            cells = [cell for cell in cells if type(cell) is not list]
        numbers: list[float] = []
        for value, times in _counted(cells):
            if type(value) in (int, float):
                numbers += [value] * times
            else:
                self._count(value, version, times)
        self._amounts.add(numbers)

    def _count(self, value: Any, version: int, times: int, rank_sum: int = 0) -> None:
        key = choice_key(value)
        if key not in self.choices:
            is_full = len(self.choices) >= len(self.question.choices) + MAX_UNLISTED
            is_full = is_full and self.listed.label(key) is None
            if is_full or len(key) > RECENT_TEXT_LENGTH:
                self.uncounted += times
                return
            self.choices[key] = unlisted_choice(value)
        self.counts[key] += times
        self.counts_by_version[key, version] += times
        self.rank_sums[key] += rank_sum


class Tallies:
    def __init__(self, table: Table, lists: Mapping[str, ListHistory] | None = None) -> None:
        lists = lists or {}
        self._questions = table.questions
        self._reader = ColumnReader(table)
        self.by_name = {
            name: Tally(question, table.published[name], lists.get(question.data_list))
            for name, question in table.questions.items()
        }
        self.locale = table.locale

    def add(self, rows: Rows, times: Sequence[datetime] = ()) -> None:
        """`times` are when the rows were answered, which a form with data lists needs."""
        for columns in self._reader.read(rows, times):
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


def _by_version(column: Filled) -> dict[int, Sequence[Any]]:
    """Its cells by version number. A version whose cells are all blank is left out."""
    versions = column.versions
    if versions.count(versions[0]) == len(versions):
        return {versions[0]: column.cells}
    split: dict[int, list[Any]] = {}
    for version, cell in zip(versions, column.cells, strict=True):
        if cell is not None:
            split.setdefault(version, []).append(cell)
    return dict(split)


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
