"""The titles and labels of an export, whose rows may come from several versions of a form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Any

from formgate.domain.list_history import ListHistory
from formgate.domain.rows import Row
from formgate.surveyjs.columns import Column, LabelHistory, Wording, in_locale
from formgate.surveyjs.labels import earlier_labels, in_brackets, labels_seen, with_earlier_labels
from formgate.surveyjs.table.questions import choice_key

Labeller = Callable[[Any, Row], Any]


@dataclass(frozen=True, slots=True)
class Labelling:
    locale: str | None
    lists: Mapping[str, ListHistory]
    # The ids of its rows' versions, by number. Labels that none of them had go unnamed.
    versions: Mapping[int, int]

    def title(self, column: Column) -> str:
        return " - ".join(
            self._one_label(title, column.title_histories.get(place, ()))
            for place, title in enumerate(column.titles)
        )

    def value_labels(self, column: Column) -> dict[int, str]:
        return {c.code: in_locale(c.label, self.locale) for c in column.categories}

    def value_label_endings(self, column: Column) -> dict[int, str]:
        relabelled = (c for c in column.categories if c.history)
        return {c.code: in_brackets(self.earlier(c.label, c.history)) for c in relabelled}

    def labeller(self, column: Column) -> Labeller | None:
        """Gives a cell the labels that its respondent saw. None if the values are their own."""
        by_version = self._labels_by_version(column)
        listed = self.lists.get(column.data_list)
        if listed is None and not any(by_version.values()):
            return None

        def label(cell: Any, row: Row) -> Any:
            if type(cell) is list:
                return [label(item, row) for item in cell]
            key = choice_key(cell)
            if (own := by_version[row.version_id].get(key)) is not None:
                return own
            labels = listed.at(key, row.answered_at) if listed else None
            return in_locale(labels, self.locale) if labels else cell

        return label

    def _labels_by_version(self, column: Column) -> dict[int, dict[str, str]]:
        """By the version's id, and then by the value's key."""
        shared: dict[str, str] = {}
        own: dict[int, dict[str, str]] = {}
        for category in column.categories:
            key = choice_key(category.value)
            # The points of a plain scale are their own labels, and stay numbers.
            if not category.history and (label := in_locale(category.label, self.locale)) != key:
                shared[key] = label
            for number, label in labels_seen(category.label, category.history, self.locale).items():
                if label != key:
                    own.setdefault(number, {})[key] = label
        return {
            version_id: shared | own[number] if number in own else shared
            for number, version_id in self.versions.items()
        }

    def earlier(self, label: Wording, history: LabelHistory) -> dict[str, list[int]]:
        return earlier_labels(label, history, self.locale, self.versions)

    def is_relabelled(self, column: Column) -> bool:
        titles = ((column.titles[place], each) for place, each in column.title_histories.items())
        labels = ((c.label, c.history) for c in column.categories if c.history)
        return any(starmap(self.earlier, chain(titles, labels)))

    def _one_label(self, label: Wording, history: LabelHistory) -> str:
        return with_earlier_labels(label, history, self.locale, self.versions)
