"""Every choice that any version offered, under an id that never changes."""

from collections import defaultdict

from formgate.surveyjs.columns import LabelHistory, Wording
from formgate.surveyjs.endatix.fields import Field, Kind
from formgate.surveyjs.endatix.questions import Item, Question
from formgate.surveyjs.labels import label_history

Coded = list[tuple[int, Item]]
# A question's name, then which of its lists: none for its choices.
ListKey = tuple[str, ...]


class Catalog:
    def __init__(self, version_count: int) -> None:
        self._version_count = version_count
        self._ids: dict[ListKey, dict[str, int]] = defaultdict(dict)
        self._newest: dict[ListKey, dict[str, Item]] = defaultdict(dict)
        # Namesakes in different panels share ids, but each keeps its own choices and labels.
        self._offered: dict[ListKey, dict[str, Item]] = defaultdict(dict)
        # By list, then by choice or row, then by version number.
        self._labels: dict[ListKey, dict[str, dict[int, Wording]]] = defaultdict(dict)

    def add(self, question: Question, version: int) -> None:
        self._add(question, version, (), question.options)
        self._note_labels((*question.identity, "rows"), version, question.rows)
        if question.shape == "categorical_array":
            self._add(question, version, ("scale",), question.points)
        elif question.shape == "matrix_cell":
            for column in question.columns:
                self._add(question, version, ("cell", column.id), question.cell_choices(column))

    def _add(self, question: Question, version: int, part: ListKey, items: list[Item]) -> None:
        ids = self._ids[question.name, *part]
        for item in items:
            ids.setdefault(item.id, len(ids) + 1)
        by_id = {item.id: item for item in reversed(items)}
        self._newest[question.name, *part] |= by_id
        self._offered[*question.identity, *part] |= by_id
        self._note_labels((*question.identity, *part), version, items)

    def _note_labels(self, key: ListKey, version: int, items: list[Item]) -> None:
        for item in items:
            self._labels[key].setdefault(item.id, {}).setdefault(version, item.label)

    def history(self, key: ListKey, item: Item) -> LabelHistory:
        labels = self._labels[key].get(item.id)
        return label_history(labels, self._version_count) if labels else ()

    def part_history(self, field: Field) -> LabelHistory:
        """Of the choice that a field ticks or ranks, or of its matrix's row."""
        if field.choice:
            return self.history(field.question.identity, field.choice)
        return self.history((*field.question.identity, "rows"), field.row) if field.row else ()

    def named(self, name: str) -> Coded:
        return [(code, self._newest[name,][text]) for text, code in self._ids[name,].items()]

    def offered(self, key: ListKey) -> Coded:
        """The choices under a key that `list_of` gave, by id."""
        ids = self._ids[key[1:]]
        return sorted((ids[text], item) for text, item in self._offered[key].items())


def list_of(field: Field) -> ListKey:
    """Names the list of choices that a field's cells come from. Empty if there is none."""
    question = field.question
    if field.kind is Kind.SCALE:
        return (*question.identity, "scale")
    if field.column:
        return (*question.identity, "cell", field.column.id)
    has_choices = question.is_select or question.type in ("boolean", "ranking")
    return question.identity if field.kind is Kind.WHOLE and has_choices else ()
