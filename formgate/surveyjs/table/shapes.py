"""How each kind of answer spreads over columns.

What has no column of its own goes, as it is, into the nearest `unlisted` one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from formgate.surveyjs.columns import CellType, Wording, wording
from formgate.surveyjs.expressions.values import is_empty
from formgate.surveyjs.table.questions import Choice, Question, QuestionKind, choice_key

# A column's identity in every version of a form. A number from 0 up counts a repeat.
Path = tuple[str | int, ...]
Cells = dict[Path, Any]

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")

UNLISTED, FILE_NAMES, FILE_TYPES, COMMENT, SPARE = -1, -2, -3, -4, -5
# These keep a tick, a rank and a matrix's row apart, when a question changes its type.
TICK, RANK = -6, -7
_ADDED: dict[str | int, tuple[str, str, CellType]] = {
    UNLISTED: ("unlisted", "Unlisted", CellType.ANY),
    FILE_NAMES: ("file_names", "File names", CellType.TEXT),
    FILE_TYPES: ("file_types", "File types", CellType.TEXT),
    COMMENT: ("comment", "Comment", CellType.TEXT),
}


class LabelPlace(NamedTuple):
    """Says that one of a column's titles is the label of a question's choice or row."""

    place: int
    question: str
    key: str
    is_row: bool


@dataclass(frozen=True, slots=True)
class Description:
    """A column's name and meaning, filled in on the way down its path."""

    key: tuple[str, ...] = ()
    titles: tuple[Wording, ...] = ()
    type: CellType = CellType.ANY
    question: Question | None = None
    # The choice that the column ticks or ranks.
    pick: str | None = None
    # It holds the question's answer itself.
    is_answer: bool = False
    # The choices that the loops around it stand at. None inside a numbered repeat.
    iteration: tuple[str, ...] | None = ()
    labels: tuple[LabelPlace, ...] = ()

    def labelling(self, key: str, *, is_row: bool) -> "Description":
        """Notes that the last title is the label of this choice or row of the question."""
        assert self.question is not None
        label = LabelPlace(len(self.titles) - 1, self.question.name, key, is_row)
        return replace(self, labels=(*self.labels, label))

    def then(self, key: str, title: Wording | str) -> "Description":
        title = wording(None, title) if isinstance(title, str) else title
        return replace(self, key=(*self.key, key), titles=(*self.titles, title))


class Enclosure(NamedTuple):
    """One panel, row or other group of answers in a response."""

    question: Question
    values: Mapping[str, Any]
    # How many of a column's titles stand outside it.
    titles_outside: int
    # For a repeat: all of them, and its place among them.
    repeats: Sequence[Any] = ()
    place: int = 0


class Shape:
    """By itself, one column that holds the answer as it is."""

    def __init__(self, question: Question | None) -> None:
        self.question = question

    def standing(self) -> Iterator[Path]:
        """The columns that exist whatever the answers."""
        yield ()

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        """The answer is never None."""
        cells[path] = answer

    def enclosures(self, path: Path, answer: Any, title_count: int) -> Iterator[Enclosure]:
        """`title_count` is how many titles the column has so far."""
        return iter(())

    def describe(self, path: Path, found: Description) -> Description | None:
        """None for a column that this version of the form doesn't have."""
        found = replace(found, question=self.question)
        if len(path) == 1 and path[0] in _ADDED:
            key, title, cell_type = _ADDED[path[0]]
            return replace(found.then(key, title), type=cell_type)
        return self._describe_own(path, found)

    def _describe_own(self, path: Path, found: Description) -> Description | None:
        if path or self.question is None:
            return None
        return replace(found, type=self.question.cell_type, is_answer=True)


def _keep_unlisted(path: Path, rest: Any, cells: Cells) -> None:
    if rest not in ([], {}):
        cells[(*path, UNLISTED)] = rest


class Amount(Shape):
    """A number that was sent as text becomes one, unless that would change its spelling."""

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        is_spelt = type(answer) is str and len(answer) <= 15 and _PLAIN_NUMBER.fullmatch(answer)
        cells[path] = (float if "." in answer else int)(answer) if is_spelt else answer


class Files(Shape):
    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if type(answer) is not list or not all(map(_is_file, answer)):
            cells[path] = answer
        elif answer:
            cells[path] = _joined([file.get("content") or file["name"] for file in answer])
            cells[(*path, FILE_NAMES)] = _joined([file["name"] for file in answer])
            # A data URL has the type in it.
            if any(f.get("type") and not f.get("content", "").startswith("data:") for f in answer):
                cells[(*path, FILE_TYPES)] = _joined([file.get("type", "") for file in answer])


def _joined(texts: list[str]) -> str | list[str]:
    return texts if any("; " in text for text in texts) else "; ".join(texts)


def _is_file(file: Any) -> bool:
    return (
        type(file) is dict
        and {"name"} <= file.keys() <= {"name", "type", "content"}
        and all(type(part) is str for part in file.values())
    )


class Pick(Shape):
    """One choice, which may be text typed for "other", or an object with a comment."""

    def __init__(self, question: Question, other_text: str | None) -> None:
        super().__init__(question)
        self._choices = question.choices
        # The field beside this one that takes such text.
        self._other_text = other_text

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if type(answer) is dict and answer.keys() == {"value", "comment"}:
            cells[(*path, COMMENT)], answer = answer["comment"], answer["value"]
        elif type(answer) is dict and answer.keys() == {"value"}:
            answer = answer["value"]
        cells[path] = "other" if self._takes_as_other(path, answer, cells) else answer

    def _takes_as_other(self, path: Path, pick: Any, cells: Cells) -> bool:
        if not self._other_text or type(pick) is not str or choice_key(pick) in self._choices:
            return False
        return cells.setdefault((*path[:-1], self._other_text), pick) is pick


class Picks(Pick):
    """A column for each choice: 1 or 0, or its rank."""

    def __init__(
        self, question: Question, other_text: str | None, wrapper: str, is_shared: bool
    ) -> None:
        super().__init__(question, other_text)
        self._is_ranked = question.kind is QuestionKind.RANKING
        self._mark = RANK if self._is_ranked else TICK
        self._wrapper = wrapper or "value"
        # A loop keeps its answers in the objects that wrap the picks, and reads them itself.
        self._is_shared = is_shared

    def standing(self) -> Iterator[Path]:
        yield from ((self._mark, key) for key in self._choices)
        if not self._choices:
            yield (UNLISTED,)

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        picks = answer if type(answer) is list else [answer]
        places: dict[str, int] = {}
        rest = []
        for place, pick in enumerate(picks, 1):
            value = pick.get(self._wrapper) if type(pick) is dict else pick
            key = "other" if self._takes_as_other(path, value, cells) else choice_key(value)
            if key in self._choices and key not in places:
                places[key] = place if self._is_ranked else 1
                if type(pick) is not dict or len(pick) == 1 or self._is_shared:
                    continue
                if pick.keys() == {self._wrapper, "comment"}:
                    cells[(*path, self._mark, key, COMMENT)] = pick["comment"]
                    continue
            rest.append(pick)
        for key in self._choices if picks else ():
            cells[(*path, self._mark, key)] = places.get(key, 0)
        # The ranks of unlisted items can only be told from the whole answer.
        _keep_unlisted(path, picks if self._is_ranked and rest else rest, cells)

    def _describe_own(self, path: Path, found: Description) -> Description | None:
        key = path[1] if path[1:] and path[0] == self._mark else None
        if not isinstance(key, str) or key not in self._choices:
            return None
        found = found.then(key, self._choices[key].label).labelling(key, is_row=False)
        if path[2:]:
            return Shape(self.question).describe(path[2:], found)
        return replace(found, type=CellType.NUMBER, pick=key)


class AlsoWhole(Shape):
    """Endatix has one column of JSON for a matrix in a panel. This adds its parts."""

    def __init__(self, parts: Shape) -> None:
        super().__init__(parts.question)
        self._parts = parts

    def standing(self) -> Iterator[Path]:
        yield ()
        yield from self._parts.standing()

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if not is_empty(answer):
            cells[path] = answer
            self._parts.read(path, answer, cells)

    def enclosures(self, path: Path, answer: Any, title_count: int) -> Iterator[Enclosure]:
        return self._parts.enclosures(path, answer, title_count)

    def describe(self, path: Path, found: Description) -> Description | None:
        return self._parts.describe(path, found) if path else super().describe(path, found)


class Field(NamedTuple):
    """One key of an object among the answers."""

    id: str
    stored_as: str | None
    key: tuple[str, ...]
    titles: tuple[Wording, ...]
    shape: Shape
    # False for columns that appear only once someone has used them.
    is_standing: bool = True
    # The key of the matrix's row that it holds.
    row: str | None = None


class Record(Shape):
    def __init__(
        self, question: Question | None, fields: Sequence[Field], ignored: Sequence[str] = ()
    ) -> None:
        super().__init__(question)
        self._fields = {field.id: field for field in fields}
        self._readers: dict[str | None, list[Field]] = {name: [] for name in ignored}
        for field in self._fields.values():
            self._readers.setdefault(field.stored_as, []).append(field)

    def standing(self) -> Iterator[Path]:
        for field in self._fields.values():
            if field.is_standing:
                yield from ((field.id, *path) for path in field.shape.standing())

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if type(answer) is not dict:
            return _keep_unlisted(path, answer, cells)
        rest = {}
        for name, value in answer.items():
            if value is None or value == "":
                continue
            if name not in self._readers:
                rest[name] = value
            for field in self._readers.get(name, ()):
                # Text typed for "other" may have taken the place of a stray comment.
                if (inner := (*path, field.id)) in cells:
                    rest[name] = value
                else:
                    field.shape.read(inner, value, cells)
        return _keep_unlisted(path, rest, cells)

    def enclosures(
        self,
        path: Path,
        answer: Any,
        title_count: int,
        repeats: Sequence[Any] = (),
        place: int = 0,
    ) -> Iterator[Enclosure]:
        field = self._fields.get(path[0]) if path and isinstance(path[0], str) else None
        if field is None or type(answer) is not dict:
            return
        if self.question:
            yield Enclosure(self.question, answer, title_count, repeats, place)
        inner = answer.get(field.stored_as)
        yield from field.shape.enclosures(path[1:], inner, title_count + len(field.titles))

    def _describe_own(self, path: Path, found: Description) -> Description | None:
        field = self._fields.get(path[0]) if path and isinstance(path[0], str) else None
        if field is None:
            return None
        found = replace(found, key=found.key + field.key, titles=found.titles + field.titles)
        if field.row is not None:
            found = found.labelling(field.row, is_row=True)
        return field.shape.describe(path[1:], found)


class Repeat(Shape):
    """Numbered rows or panels: `usual` of them always have columns, and `most` can."""

    def __init__(self, question: Question, each: Record, usual: int, most: int) -> None:
        super().__init__(question)
        self._each, self._usual, self._most = each, usual, most

    def standing(self) -> Iterator[Path]:
        for index in range(self._usual):
            yield from ((index, *path) for path in self._each.standing())

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if type(answer) is not list:
            return _keep_unlisted(path, answer, cells)
        for index, repeat in enumerate(answer[: self._most]):
            if repeat is not None:
                self._each.read((*path, index), repeat, cells)
        return _keep_unlisted(path, answer[self._most :], cells)

    def enclosures(self, path: Path, answer: Any, title_count: int) -> Iterator[Enclosure]:
        if path and isinstance(place := path[0], int) and place >= 0:
            yield from self._each.enclosures(
                path[1:], answer[place], title_count + 1, answer, place
            )

    def _describe_own(self, path: Path, found: Description) -> Description | None:
        index = path[0] if path else None
        if not isinstance(index, int) or index < 0:
            return None
        found = replace(found.then(str(index), str(index + 1)), iteration=None)
        return self._each.describe(path[1:], found)


class Loop(Shape):
    """Panels that each stand for a choice, which their property `by` names.

    A panel for a choice that isn't listed, or is taken, is one of the numbered `spares`.
    """

    def __init__(
        self, question: Question, by: str, over: Mapping[str, Choice], each: Record, spares: Repeat
    ) -> None:
        super().__init__(question)
        self._by, self._over, self._each, self._spares = by, over, each, spares
        self._is_named = by == "itemValue"

    def standing(self) -> Iterator[Path]:
        if self._is_named:
            return ((key, *path) for key in self._over for path in self._each.standing())
        return ((key, *path) for path in self._each.standing() for key in self._over)

    def read(self, path: Path, answer: Any, cells: Cells) -> None:
        if type(answer) is not list:
            return _keep_unlisted(path, answer, cells)
        places, spares = self._places(answer)
        for key, place in places.items():
            self._each.read((*path, key), answer[place], cells)
        return self._spares.read((*path, SPARE), [answer[place] for place in spares], cells)

    def enclosures(self, path: Path, answer: Any, title_count: int) -> Iterator[Enclosure]:
        places, spares = self._places(answer if type(answer) is list else [])
        if path and isinstance(key := path[0], str):
            place, rest, title_count = places[key], path[1:], title_count + 1
        elif path[1:] and isinstance(number := path[1], int) and number >= 0:
            place, rest, title_count = spares[number], path[2:], title_count + 2
        else:
            return
        yield from self._each.enclosures(rest, answer[place], title_count, answer, place)

    def _places(self, panels: list[Any]) -> tuple[dict[str, int], list[int]]:
        """Where each choice's panel is, and where the spares are."""
        places: dict[str, int] = {}
        spares = []
        for place, panel in enumerate(panels):
            key = choice_key(panel.get(self._by)) if type(panel) is dict else ""
            if key in self._over and key not in places:
                places[key] = place
            else:
                spares.append(place)
        return places, spares

    def _describe_own(self, path: Path, found: Description) -> Description | None:
        key = path[0] if path else None
        if key == SPARE:
            return self._spares.describe(path[1:], found.then("extra", "Extra"))
        if not isinstance(key, str) or key not in self._over:
            return None
        name = found.key[-1:]
        found = found.then(key, self._over[key].label).labelling(key, is_row=True)
        if found.iteration is not None:
            # As Endatix has it: the choices of all loops, after only the innermost one's name.
            choices = (*found.iteration, key)
            found = replace(found, key=name * self._is_named + choices, iteration=choices)
        return self._each.describe(path[1:], found)
