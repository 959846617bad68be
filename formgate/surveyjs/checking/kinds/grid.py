"""The plain matrix: in each row, a pick from the columns."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.kinds.base import Kind
from formgate.surveyjs.checking.kinds.items import (
    OFF_THE_LIST,
    conditions,
    is_offered,
    item_rule,
    key_of,
    labelled,
    names_none,
    read_items,
)
from formgate.surveyjs.checking.model import Question
from formgate.surveyjs.checking.paths import Step
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.vocabulary import Vocabulary
from formgate.surveyjs.expressions.values import Value, is_blank, is_empty, to_text

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder


class Grid(Kind):
    has_many_inputs = True
    can_be_required = True
    has_faults = True

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source, site, rules = question.source, replace(self.site, has_item=True), builder.rules
        self._rows = read_items(source, "rows", site, rules)
        self._columns = read_items(source, "columns", site, rules)
        self._row_filter = item_rule(source, "rowsVisibleIf", site, rules)
        self._column_filter = item_rule(source, "columnsVisibleIf", site, rules)
        question.needs += conditions(self._rows, self._row_filter)
        question.needs += conditions(self._columns, self._column_filter)
        for row in self._rows.values():
            item_rule(row.source, "enableIf", site, rules)
        self._is_multiple = source.text("cellType") == "checkbox"
        self._wants_every_row = source.flag("eachRowRequired", "isAllRowRequired")
        self._wants_unique = source.flag("eachRowUnique")
        if source.flag("hideIfRowsEmpty"):
            builder.hide_unless(question, lambda scope: bool(self._shown_rows(scope)))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(labelled(self._columns), is_closed=True, is_list=self._is_multiple)

    def vocabulary_at(self, steps: list[Step]) -> Vocabulary | None:
        return self.vocabulary if ".".join(map(str, steps)) in self._row_names else None

    @cached_property
    def _row_names(self) -> set[str]:
        return {key.lower() for key in self._rows}

    def lacks_row(self, steps: list[Step]) -> bool:
        return names_none(steps, self._row_names)

    def _shown_rows(self, scope: Scope) -> dict[str, bool | None]:
        shown = {key: is_offered(row, self._row_filter, scope) for key, row in self._rows.items()}
        return {key: verdict for key, verdict in shown.items() if verdict is not False}

    def narrow(self, value: Value, scope: Scope, *, listed_only: bool = False) -> Value:
        if type(value) is not dict:
            return value
        if self.question.clearing == "none":
            return {key: cell for key, cell in value.items() if key in self._rows} or None
        cells = {key: self._narrow_cell(value.get(key), scope) for key in self._shown_rows(scope)}
        return {key: cell for key, cell in cells.items() if not is_empty(cell)} or None

    def _narrow_cell(self, cell: Value, scope: Scope) -> Value:
        def is_hidden(pick: Value) -> bool:
            column = self._columns.get(key_of(pick) or "")
            return column is not None and is_offered(column, self._column_filter, scope) is False

        if type(cell) is list:
            return [pick for pick in cell if not is_hidden(pick)]
        return None if is_hidden(cell) else cell

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is not dict:
            return "Give an object with an answer for each row."
        for name in self._rows:
            if (cell := value.get(name)) is None:
                continue
            keys = [
                key_of(p) for p in (cell if self._is_multiple and type(cell) is list else [cell])
            ]
            is_list = type(cell) is list
            if is_list != self._is_multiple or len(self._columns.keys() & set(keys)) < len(keys):
                return f'Row "{name}": {OFF_THE_LIST}'
        return None

    def shortfall(self, value: Value, scope: Scope) -> str | None:
        if not self._wants_every_row:
            return None
        cells, shown = value if type(value) is dict else {}, self._shown_rows(scope)
        is_short = any(shown[key] and is_blank(cells.get(key)) for key in shown)
        return "Answer every row." if is_short else None

    def fault(self, value: Value, scope: Scope) -> str | None:
        if not self._wants_unique or type(value) is not dict:
            return None
        cells = [value.get(key) for key in self._shown_rows(scope)]
        answers = [to_text(cell) for cell in cells if not is_blank(cell)]
        return "Give each row a different answer." if len(set(answers)) < len(answers) else None
