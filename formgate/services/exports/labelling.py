"""The titles and labels of an export, whose rows may come from several versions of a form."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, starmap

from formgate.surveyjs.columns import Column, LabelHistory, ListLabels, Wording, in_locale
from formgate.surveyjs.labels import earlier_labels, labels_seen, with_earlier_labels
from formgate.surveyjs.table.questions import choice_key


@dataclass(frozen=True, slots=True)
class Labelling:
    locale: str | None
    lists: ListLabels
    # The numbers of the versions that its rows belong to. Labels that none of them had go unnamed.
    versions: Collection[int]

    def title(self, column: Column) -> str:
        return " - ".join(
            self._one_label(title, column.title_histories.get(place, ()))
            for place, title in enumerate(column.titles)
        )

    def value_labels(self, column: Column) -> dict[int, str]:
        return {c.code: self._one_label(c.label, c.history) for c in column.categories}

    def labels_by_version(self, column: Column) -> dict[int, dict[str, str]]:
        """What each version's respondents saw, by the value's key."""
        listed = self.lists.get(column.data_list, {})
        shared = {value: in_locale(label, self.locale) for value, label in listed.items()}
        own: dict[int, dict[str, str]] = {}
        for category in column.categories:
            key = choice_key(category.value)
            # The points of a plain scale are their own labels, and stay numbers.
            if not category.history and (label := in_locale(category.label, self.locale)) != key:
                shared.setdefault(key, label)
            for number, label in labels_seen(category.label, category.history, self.locale).items():
                if label != key:
                    own.setdefault(number, {})[key] = label
        return {
            number: shared | own[number] if number in own else shared for number in self.versions
        }

    def earlier(self, label: Wording, history: LabelHistory) -> dict[str, list[int]]:
        return earlier_labels(label, history, self.locale, self.versions)

    def is_relabelled(self, column: Column) -> bool:
        titles = ((column.titles[place], each) for place, each in column.title_histories.items())
        labels = ((c.label, c.history) for c in column.categories if c.history)
        return any(starmap(self.earlier, chain(titles, labels)))

    def _one_label(self, label: Wording, history: LabelHistory) -> str:
        return with_earlier_labels(label, history, self.locale, self.versions)
