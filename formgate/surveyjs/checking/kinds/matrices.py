"""Matrices whose cells are questions, and their totals."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.kinds.base import NO_ROW, Row, Rows
from formgate.surveyjs.checking.kinds.items import conditions, item_rule, names_none, read_items
from formgate.surveyjs.checking.kinds.rows import Fields, RowList, as_row, key_question, repeated
from formgate.surveyjs.checking.kinds.simple import Total
from formgate.surveyjs.checking.model import Node, Question, Rule
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.paths import Step
from formgate.surveyjs.checking.scope import RowKey, Scope
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.definitions import TOTALS_SUFFIX
from formgate.surveyjs.expressions.values import Value, is_truthy

if TYPE_CHECKING:
    from formgate.surveyjs.checking.builder import Builder

_TOTAL_TYPES = ("sum", "count", "min", "max", "avg")


class Cells(Rows):
    """What both matrices have: columns, a detail panel, unique columns and totals."""

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        source = question.source
        self.template = template = builder.add_template(self, "row")
        template.group.matrix = question.slot
        self.row_site = Site(template.group, template)
        self.row_filter = item_rule(source, "rowsVisibleIf", self.row_site, builder.rules)
        template.visible = self.row_filter or True
        self._unique = []
        for column in source.objects("columns"):
            cell = builder.add_of_type(template, column, source.cell_type(column))
            self._hide_with_column(cell, builder)
            self._unique += [cell] if column.flag("isUnique") else []
        if source.text("detailPanelMode") not in ("", "none"):
            builder.add_elements(template, source.objects("detailElements"))
        self._unique += key_question(question, template, builder)
        if any(map(_total_expression, source.objects("columns"))):
            builder.add_beside(question, question.slot.name + TOTALS_SUFFIX, Totals)

    def _hide_with_column(self, cell: Question, builder: "Builder") -> None:
        """`columnsVisibleIf` takes a column off the screen, so nobody can fill it in."""
        site = Site(cell.group, cell, has_item=True)
        if rule := builder.rules.read(self.question.source, "columnsVisibleIf", site):

            def is_shown(scope: Scope) -> bool:
                scope.run.item = cell.name
                return rule.evaluate(scope) is True

            cell.needs.append(rule)
            builder.hide_unless(cell, is_shown)

    def _drops_hidden_rows(self) -> bool:
        return self.question.clearing != "none" and len(self.question.slot.questions) == 1

    def clears_hidden(self, inner: Question, template: Node, row: Scope) -> bool:
        if row.decides(template.visible) is False:
            return self._drops_hidden_rows()
        # Completion leaves a hidden cell alone, and one hidden from the start keeps its default.
        is_cleared_on_hiding = inner.clearing != "onComplete" and inner.default is None
        return is_cleared_on_hiding and row.decides(inner.visible) is False

    def kept(self, rows: list[Scope]) -> list[Scope]:
        shown = [row for row in rows if row.decides(self.template.visible) is not False]
        if len(shown) == len(rows) or not self._drops_hidden_rows():
            return rows
        return [row for row in shown if row.values]

    def repeats(self, rows: list[Scope]) -> Iterable[tuple[Scope, Question]]:
        return [(row, cell) for cell in self._unique for row in repeated(rows, cell, any_case=True)]


class DynamicMatrix(Cells, RowList):
    noun, initial_count, largest_count = "row", 2, 1000
    permissions = "allowAddRows", "allowRemoveRows"

    def split(self, value: Value, scope: Scope) -> dict[RowKey, Row]:
        if self.row_filter and value:
            # The browser has taken out the hidden rows, so those that are missing say nothing.
            return dict(enumerate(map(as_row, value)))
        if value is None and self._count is None and self.question.slot in scope.dropped:
            # Nobody can have removed a row while it is hidden.
            return dict.fromkeys(range(self._initial), NO_ROW)
        return super().split(value, scope)

    def is_empty(self, value: Value) -> bool:
        return not value

    def shortfall(self, value: Value, scope: Scope) -> str | None:
        filled = sum(map(bool, value)) if type(value) is list else 0
        if (
            filled < self.min_count
            and not self.row_filter
            and scope.decides(self.question.required)
        ):
            return f"Fill in at least {self.min_count} rows."
        return None


class FixedMatrix(Cells):
    shape = "named rows"

    def __init__(self, question: Question, builder: "Builder") -> None:
        super().__init__(question, builder)
        rules, template = builder.rules, self.template
        self._rows = read_items(question.source, "rows", self.row_site, rules)
        self._enabled = {
            key: rule
            for key, row in self._rows.items()
            if (rule := item_rule(row.source, "enableIf", self.row_site, rules))
        }
        visible = template.visible = Rule(template.group, question.place, self._shows_row)
        visible.needs += conditions(self._rows, self.row_filter)
        if self._enabled:
            template.enabled = Rule(template.group, question.place, self._enables_row)
            template.enabled.needs += self._enabled.values()

    def _shows_row(self, scope: Scope) -> bool:
        # Matrices that share an answer each have rows of their own.
        row = self._rows.get(str(scope.row_key))
        if row is None or (self.row_filter and not self.row_filter(scope)):
            return False
        if row.visible is None or row.visible(scope):
            return True
        return any(twin.visible is None or twin.visible(scope) for twin in row.twins)

    @cached_property
    def _row_names(self) -> set[str]:
        return {key.lower() for key in self._rows}

    def lacks_row(self, steps: list[Step]) -> bool:
        return names_none(steps, self._row_names)

    def _enables_row(self, scope: Scope) -> bool:
        rule = self._enabled.get(str(scope.row_key))
        return rule is None or is_truthy(rule.evaluate(scope))

    def holds_rows(self, value: Value) -> bool:
        return type(value) is dict

    def misfit(self, value: Value, scope: Scope) -> str | None:
        if type(value) is dict and all(type(value.get(key) or {}) is dict for key in self._rows):
            return None
        return "Give an object with an object for each row."

    def rows_in(self, value: Value) -> Iterable[Value]:
        return list(value.values())

    def split(self, value: Value, scope: Scope) -> dict[RowKey, Row]:
        return {key: as_row(as_row(value).get(key)) for key in self._rows}

    def join(self, rows: Mapping[RowKey, Row], before: Value) -> Value:
        return {key: row for key, row in rows.items() if row} or None

    def preset(self, key: RowKey) -> Row:
        return as_row(as_row(self.question.source.get("defaultValue")).get(str(key)))

    def row_name(self, key: RowKey, titled: bool) -> Value:
        row = self._rows.get(str(key))
        return row and (row.label if titled else row.value)


class Totals(Fields):
    """The row under a matrix, which SurveyJS stores beside it. Its source is the matrix's."""

    takes_input = False
    can_be_required = False

    def add_fields(self, builder: "Builder") -> None:
        question, group = self.question, self.template.group
        group.prefixes.add("row")
        group.matrix = question.group.slots[question.slot.name.removesuffix(TOTALS_SUFFIX)]
        for column in question.source.objects("columns"):
            if text := _total_expression(column):
                total = Source({"name": column.name, "totalExpression": text}, column.place)
                builder.add_question(self.template, total, Total)

    def narrow(self, value: Value, scope: Scope, *, listed_only: bool = False) -> Value:
        return value if self.holds_rows(value) else None


def _total_expression(column: Source) -> str:
    kind, name = column.text("totalType"), column.name.replace("'", r"\'").replace('"', r"\"")
    by_type = f"{kind}InArray({{matrix}}, '{name}')" if kind in _TOTAL_TYPES else ""
    return column.text("totalExpression") or by_type
