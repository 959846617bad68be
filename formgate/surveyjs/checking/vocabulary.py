"""The values that a question can hold, for telling an author that a condition names another."""

from collections.abc import Iterable

from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.expressions.values import Value, as_number, interpret, to_text


class Vocabulary:
    """Values with their labels in every language. A closed one has all that can be stored."""

    def __init__(
        self, labelled: Iterable[tuple[Value, Iterable[str]]], *, is_closed: bool, is_list: bool
    ) -> None:
        self.is_closed = is_closed
        # Whether the answer is a list of these values.
        self.is_list = is_list
        self._values: set[str | float] = set()
        self._by_label: dict[str | float, Value] = {}
        for value, labels in labelled:
            self._values.add(_loosely(value))
            for label in labels:
                self._by_label.setdefault(_loosely(label), value)

    def has(self, value: Value) -> bool:
        return _loosely(value) in self._values

    def value_labelled(self, label: Value) -> Value:
        return self._by_label.get(_loosely(label))


def translations(source: Source, name: str, default: str = "") -> list[str]:
    """A property's text in each language."""
    written = source.get(name) or default
    texts = written.values() if type(written) is dict else [written]
    return [text for text in texts if text and type(text) is str]


def _loosely(value: Value) -> str | float:
    """Equal for whatever `=` may take for the same."""
    value = interpret(value)
    number = float(value) if type(value) is bool else as_number(value)
    return to_text(value).strip().lower() if number is None else number
