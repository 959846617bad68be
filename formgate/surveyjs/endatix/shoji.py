"""The Shoji codebook, which tells Crunch what the columns of a CSV file are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from formgate.surveyjs.columns import in_locale, wording
from formgate.surveyjs.endatix.catalog import Catalog, ListKey, list_of
from formgate.surveyjs.endatix.fields import LEADING_KEYS, Field, Kind
from formgate.surveyjs.endatix.headings import DRIVER_LABEL
from formgate.surveyjs.endatix.questions import Item, trimmed
from formgate.surveyjs.labels import with_earlier_labels

Variable = dict[str, Any]
# A field and its name in the header.
_Member = tuple[Field, str]

# In the order of LEADING_KEYS.
_LEADING = (
    ("Form ID", "numeric"),
    ("Submission ID", "numeric"),
    ("Is Complete", "categorical"),
    ("Created At", "datetime"),
    ("Modified At", "datetime"),
    ("Started At", "datetime"),
    ("Completed At", "datetime"),
    ("Duration Seconds", "numeric"),
    ("Submitter ID", "numeric"),
    ("Submitter Display ID", "text"),
)
_INPUTS = {"number": "numeric", "date": "datetime", "datetime-local": "datetime"}


class Shoji:
    def __init__(
        self, catalog: Catalog, header: list[str], locale: str | None, separator: str, aliased: bool
    ) -> None:
        self._catalog = catalog
        self._header = header
        self._locale = locale
        self._separator = separator
        self._aliased = aliased
        self._aliases = dict.fromkeys(header, 1)
        self._names: dict[str, int] = {}
        self._lists: dict[ListKey, list[Variable]] = {}

    def document(self, name: str, fields: list[Field]) -> dict[str, Any]:
        variables = [
            self._variable(kind, key, title, "", _categories(enumerate(("False", "True"))))
            for key, (title, kind) in zip(LEADING_KEYS, _LEADING, strict=True)
        ]
        groups: dict[tuple[str, str], list[_Member]] = defaultdict(list)
        for field, alias in zip(fields, self._header[len(LEADING_KEYS) :], strict=True):
            groups[_group(field)].append((field, alias))
        for (kind, key), members in groups.items():
            variables.append(self._array(kind, key, members) if kind else self._single(*members[0]))
        metadata = {variable["alias"]: variable for variable in variables}
        table = {"element": "crunch:table", "metadata": metadata, "order": list(metadata)}
        body = {"name": name, "description": "Shoji codebook metadata", "table": table}
        return {"element": "shoji:entity", "body": body}

    def _variable(
        self, kind: str, alias: str, name: str, description: str, categories: list[Variable]
    ) -> Variable:
        name = _unused(name, " -- ", self._names)
        variable: Variable = {"type": kind, "alias": alias, "name": name}
        variable["description"] = description
        if kind == "datetime":
            variable["resolution"] = "s"
        elif kind not in ("text", "numeric"):
            variable["categories"] = categories
        return variable

    def _single(self, field: Field, alias: str) -> Variable:
        name, description = self._heading(field)
        if field.kind is Kind.BOUND:
            name += f" — {field.suffix[0].capitalize()}"
        elif field.kind is Kind.OTHER_TEXT:
            name += " -- Other"
            # Endatix repeats the question's description here only in a loop.
            description = description if field.panel else ""
        elif field.suffix:
            name += f" -- {self._separator.join(field.suffix)}"
        categories = self._choices(field) if field.is_single_select else []
        if field.is_boolean:
            states = reversed(field.question.options)
            categories = _categories(enumerate(self._label(list_of(field), s) for s in states))
        return self._variable(_type(field), alias, name, description, categories)

    def _array(self, kind: str, key: str, members: list[_Member]) -> Variable:
        field, first_alias = members[0]
        name, description = self._heading(field)
        alias = key.replace("__", self._separator)
        if field.is_single_select:
            members = sorted(members, key=lambda member: member[0].key)
            name, description = self._texts(field, "…")
        elif self._aliased:
            alias = first_alias.partition("_")[0]
        categories = _picked() if field.kind is Kind.PICK else self._choices(field)
        alias = _unused(alias, "_", self._aliases)
        labels: dict[str, int] = {}
        subvariables = [
            {"alias": own, "name": _unused(self._member_label(member), " -- ", labels)}
            for member, own in members
        ]
        variable = self._variable(kind, alias, name, description, categories)
        return variable | {"subvariables": subvariables}

    def _heading(self, field: Field) -> tuple[str, str]:
        drivers = self._drivers(field)
        title, description = self._texts(field, drivers[-1] if drivers else DRIVER_LABEL)
        if DRIVER_LABEL in self._text(field.question.label):
            drivers = drivers[:-1]
        slot = "" if field.slot is None else str(field.slot)
        parts = (field.question.panel_title, title, *drivers, slot)
        return " -- ".join(filter(None, parts)), description

    def _texts(self, field: Field, driver: str) -> tuple[str, str]:
        title = self._text(field.question.label)
        description = self._text(wording(field.question.description, ""))
        return title.replace(DRIVER_LABEL, driver), description.replace(DRIVER_LABEL, driver)

    def _member_label(self, field: Field) -> str:
        if item := field.choice or field.row:
            return with_earlier_labels(item.label, self._catalog.part_history(field), self._locale)
        return " -- ".join(self._drivers(field))

    def _label(self, key: ListKey, item: Item) -> str:
        return with_earlier_labels(item.label, self._catalog.history(key, item), self._locale)

    def _drivers(self, field: Field) -> list[str]:
        return [self._text(step.driver.label) for step in field.iterations]

    def _choices(self, field: Field) -> list[Variable]:
        key = list_of(field)
        if key not in self._lists:
            offered = self._catalog.offered(key)
            self._lists[key] = _categories((code, self._label(key, i)) for code, i in offered)
        return self._lists[key]

    def _text(self, text: Mapping[str, str]) -> str:
        return in_locale(text, self._locale)


def _group(field: Field) -> tuple[str, str]:
    """The type and key of the array that a field belongs to, or no type and its own key."""
    if field.kind is Kind.PICK:
        return "multiple_response", "__".join(field.segments[:-1])
    if field.kind is Kind.SCALE:
        return "categorical_array", "__".join(field.segments[:-1])
    if field.is_single_select and field.panel and field.panel.loop_sources:
        return "categorical_array", f"{field.prefix[0]}__{field.question.name}"
    return "", field.key


def _type(field: Field) -> str:
    question = field.question
    if field.is_single_select or field.is_boolean:
        return "categorical"
    if field.column:
        return _INPUTS.get(trimmed(field.column.element.get("inputType")), "text")
    if field.kind in (Kind.RANK, Kind.BOUND) or question.type in ("rating", "slider"):
        return "numeric"
    return _INPUTS.get(question.input_type, "text") if question.type == "text" else "text"


def _categories(labels: Iterable[tuple[int, str]]) -> list[Variable]:
    return [
        {"name": name, "id": code, "numeric_value": code, "missing": False} for code, name in labels
    ]


def _picked() -> list[Variable]:
    return [
        category | {"numeric_value": None, "selected": bool(category["id"])}
        for category in _categories(enumerate(("not selected", "selected")))
    ]


def _unused(wanted: str, joint: str, taken: dict[str, int]) -> str:
    """Numbers a name that is taken. `taken` holds the last number that each name was given."""
    name = wanted
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted}{joint}{taken[wanted]}"
    taken[name] = 1
    return name
