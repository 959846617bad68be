"""Every choice that any version offered, under an id that never changes."""

from collections import defaultdict

from formgate.surveyjs.endatix.fields import Field, Kind
from formgate.surveyjs.endatix.questions import Item, Question

Coded = list[tuple[int, Item]]
# A question's name, then which of its lists: none for its choices.
ListKey = tuple[str, ...]


class Catalog:
    def __init__(self) -> None:
        self._ids: dict[ListKey, dict[str, int]] = defaultdict(dict)
        self._newest: dict[ListKey, dict[str, Item]] = defaultdict(dict)
        # Namesakes in different panels share ids, but each keeps its own choices and labels.
        self._offered: dict[ListKey, dict[str, Item]] = defaultdict(dict)

    def add(self, question: Question) -> None:
        self._add(question, (), question.options)
        if question.shape == "categorical_array":
            self._add(question, ("scale",), question.columns)
        elif question.shape == "matrix_cell":
            for column in question.columns:
                self._add(question, ("cell", column.id), question.cell_choices(column))

    def _add(self, question: Question, part: ListKey, items: list[Item]) -> None:
        ids = self._ids[question.name, *part]
        for item in items:
            ids.setdefault(item.id, len(ids) + 1)
        by_id = {item.id: item for item in reversed(items)}
        self._newest[question.name, *part] |= by_id
        self._offered[*question.identity, *part] |= by_id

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
