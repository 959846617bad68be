"""Questions as filters and summaries know them: by kind, whatever widget asked them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple
from unicodedata import normalize

from formgate.surveyjs.checking.kinds.simple import generated_rates
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.columns import CellType, LabelHistory, Wording, in_locale, title_in, wording
from formgate.surveyjs.custom_types import COMPOSITE
from formgate.surveyjs.definitions import item_text
from formgate.surveyjs.masks import Mask, mask_of


class QuestionKind(Enum):
    TEXT = "TEXT"
    NUMBER = "NUMBER"
    DATE = "DATE"
    CHOICE = "CHOICE"
    CHOICES = "CHOICES"
    RANKING = "RANKING"
    FILE = "FILE"
    GROUP = "GROUP"
    OTHER = "OTHER"


class Choice(NamedTuple):
    value: Any
    label: Wording
    history: LabelHistory = ()


class Scale(NamedTuple):
    """The choices of a question whose values are amounts, so that they have a mean."""

    # Their keys. None is any number.
    points: frozenset[str] | None
    # The key that each label and each end stands for. Versions that disagree have no joint mean.
    anchors: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Question:
    """A question, or a part of one that holds an answer: a row, a cell, a comment."""

    # Its column's key, without the numbers of repeats: it stands for all of them.
    name: str
    titles: tuple[Wording, ...]
    kind: QuestionKind
    # The keys that lead to its answer, passing through any lists.
    stored_at: tuple[str, ...]
    type_name: str = ""
    parent: str | None = None
    is_repeated: bool = False
    cell_type: CellType = CellType.ANY
    # By `choice_key`.
    choices: Mapping[str, Choice] = field(default_factory=dict)
    # Set where text typed for "other" is stored in the pick's place, both on the question and on
    # its part for that text: the values that are not such text.
    listed_beside_other: tuple[str, ...] | None = None
    data_list: str = ""
    # What it has a part for: the rows of a matrix, or the choices that a loop repeats over.
    rows: Mapping[str, Choice] = field(default_factory=dict)
    scale: Scale | None = None
    mask: Mask | None = None
    # The form's own language.
    locale: str | None = None
    # Of the last of its titles.
    title_history: LabelHistory = ()

    def title(self, locale: str | None = None) -> str:
        return title_in(self.titles, locale or self.locale)

    def label(self, choice: Choice, locale: str | None = None) -> str:
        return in_locale(choice.label, locale or self.locale)


def unlisted_choice(value: Any) -> Choice:
    """Makes a choice of a value that the form doesn't list, with the value as its label."""
    return Choice(value, wording(None, choice_key(value)))


_KINDS = {
    "text": QuestionKind.TEXT,
    "comment": QuestionKind.TEXT,
    "slider": QuestionKind.NUMBER,
    "ranking": QuestionKind.RANKING,
    **dict.fromkeys(("checkbox", "tagbox"), QuestionKind.CHOICES),
    **dict.fromkeys(("file", "video", "signaturepad"), QuestionKind.FILE),
    **dict.fromkeys(
        ("radiogroup", "dropdown", "buttongroup", "imagepicker", "imagemap", "boolean", "rating"),
        QuestionKind.CHOICE,
    ),
    **dict.fromkeys(
        ("matrix", "matrixdropdown", "matrixdynamic", "multipletext", "paneldynamic", COMPOSITE),
        QuestionKind.GROUP,
    ),
}
_SPECIAL_CHOICES = (
    ("none", "noneText", "None", ("showNoneItem", "hasNone")),
    ("refused", "refuseText", "Refuse to answer", ("showRefuseItem",)),
    ("dontknow", "dontKnowText", "Don't know", ("showDontKnowItem",)),
    ("other", "otherText", "Other", ("showOtherItem", "hasOther")),
)
_CELL_TYPES = {bool: CellType.BOOLEAN, int: CellType.NUMBER, float: CellType.NUMBER}
# A longer range, such as every number to a million, is an amount rather than a list.
_MAX_RANGE = 200


def choice_key(value: Any) -> str:
    """Equal for a number and its text, which SurveyJS takes for the same choice."""
    return normalize("NFC", value).strip() if type(value) is str else item_text(value)


def _input_type(source: Source) -> str:
    mask = mask_of(source.json)
    return mask.input_type if mask else source.text("inputType").lower()


def kind_of(source: Source) -> QuestionKind:
    name, input_type = source.type_name, _input_type(source)
    if name == "text" and input_type in ("date", "datetime-local", "month", "time"):
        return QuestionKind.DATE
    if name == "text" and input_type in ("number", "range"):
        return QuestionKind.NUMBER
    if name == "slider" and source.text("sliderType") == "range":
        return QuestionKind.OTHER
    if name.startswith("image") and source.flag("multiSelect", default=name == "imagemap"):
        return QuestionKind.CHOICES
    return _KINDS.get(name, QuestionKind.OTHER)


def cell_type_of(source: Source, kind: QuestionKind, choices: Mapping[str, Choice]) -> CellType:
    if kind is QuestionKind.CHOICE and not has_outside_choices(source):
        types = {_CELL_TYPES.get(type(choice.value), CellType.TEXT) for choice in choices.values()}
        return types.pop() if len(types) == 1 else CellType.ANY
    if kind is QuestionKind.DATE and _input_type(source) == "date":
        return CellType.DATE
    if kind in (QuestionKind.TEXT, QuestionKind.DATE, QuestionKind.FILE):
        return CellType.TEXT
    return CellType.NUMBER if kind is QuestionKind.NUMBER else CellType.ANY


def has_outside_choices(source: Source) -> bool:
    """Then a value that isn't listed need not be something that the respondent typed."""
    names = ("choicesByUrl", "choicesLazyLoadEnabled", "choicesFromQuestion", "choicesMax")
    return any(map(source.flag, (*names, "dataList")))


def has_other(source: Source) -> bool:
    return source.flag("showOtherItem", "hasOther")


def choices_of(source: Source, carried: Mapping[str, Choice]) -> dict[str, Choice]:
    name = source.type_name
    if name == "boolean":
        sides = (("False", False, "No"), ("True", True, "Yes"))
        pairs = [
            Choice(source.json.get(f"value{side}", value), wording(source.get(f"label{side}"), say))
            for side, value, say in sides
        ]
        return {choice_key(choice.value): choice for choice in reversed(pairs)}
    if name == "rating":
        rates = listed(source, "rateValues")
        if rates and not source.flag("autoGenerate"):
            return rates
        return _numbers([item.value for item in generated_rates(source).values()])
    special = {
        key: Choice(key, wording(source.get(text), label))
        for key, text, label, flags in _SPECIAL_CHOICES
        if source.flag(*flags)
    }
    own = listed(source, "areas" if name == "imagemap" else "choices")
    return {**(carried or own), **_numbers(_range(source)), **special}


def listed(source: Source, name: str) -> dict[str, Choice]:
    """Choices, rows or the columns of a plain matrix."""
    found: dict[str, Choice] = {}
    for entry, _ in source.entries(name):
        item = Source(entry if type(entry) is dict else {"value": entry})
        value, text = item.get("value", "text"), item.get("text")
        if type(value) is str and "|" in value:
            value, _, text = value.partition("|")
        if key := choice_key(value):
            found.setdefault(key, Choice(value, wording(text, key)))
    return found


def _range(source: Source) -> list[float]:
    low, high = source.number("choicesMin"), source.number("choicesMax")
    step = abs(source.number("choicesStep", default=1)) or 1
    steps = (high - low) / step
    is_short = 0 < steps <= _MAX_RANGE
    return [round(low + step * n, 10) for n in range(int(steps + 1e-9) + 1)] if is_short else []


def _numbers(numbers: list[float]) -> dict[str, Choice]:
    values = [int(n) if float(n).is_integer() and abs(n) < 1e15 else n for n in numbers]
    return {choice_key(n): Choice(n, wording(None, choice_key(n))) for n in values}
