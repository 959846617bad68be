"""Gives each question of a definition its shape."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from formgate.domain.errors import InvalidError
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.columns import CellType, Wording, locale_of, wording
from formgate.surveyjs.custom_types import COMPOSITE
from formgate.surveyjs.definitions import (
    COMMENT_SUFFIX,
    CONTAINERS,
    LOOP_KEYS,
    TOTALS_SUFFIX,
    WITHOUT_ANSWER,
    Element,
    item_text,
)
from formgate.surveyjs.masks import mask_of
from formgate.surveyjs.table.questions import (
    Choice,
    Question,
    QuestionKind,
    cell_type_of,
    choices_of,
    has_other,
    has_outside_choices,
    kind_of,
    listed,
)
from formgate.surveyjs.table.scales import scale_of
from formgate.surveyjs.table.shapes import (
    AlsoWhole,
    Amount,
    Field,
    Files,
    Loop,
    Pick,
    Picks,
    Record,
    Repeat,
    Shape,
)

MAX_COLUMNS = 100_000
TOO_WIDE = f"This form needs over {MAX_COLUMNS:,} columns, which is more than a table can have."
# A matrix of 100 rows with 10 lists of countries in each has half of this.
MAX_CHOICES = 500_000
# survey-core lets a respondent add no more.
_MOST_REPEATS = 1000
_WITH_CHOICES = (QuestionKind.CHOICE, QuestionKind.CHOICES, QuestionKind.RANKING)


@dataclass(frozen=True, slots=True)
class _Around:
    """What a question is inside of."""

    parent: Question | None = None
    is_repeated: bool = False
    # In a matrix or a plain dynamic panel each question has one column, as in Endatix.
    spreads: bool = True


class Builder:
    def __init__(self, definition: Element, usual_repeats: int) -> None:
        self._usual_repeats = usual_repeats
        self._form = Source(definition)
        self._top_level: set[str] = set()
        self._by_name: dict[str, Source] = {}
        self._choice_count = 0
        self.questions: dict[str, Question] = {}
        self.locale = locale_of(definition)

    def response(self) -> Record:
        sources = list(_answerable(self._form))
        self._top_level = {source.name for source in sources}
        fields = self._fields(sources, _Around())
        stored = {field.stored_as for field in fields}
        for source in self._form.objects("calculatedValues"):
            name = source.text("name")
            if name.strip() and name not in stored:
                stored.add(name)
                question = self._add(name.strip(), wording(None, name), name, _Around())
                # SurveyJS's default is false, but Endatix has the column, and scripts expect it.
                is_stored = source.flag("includeIntoResult", default=True)
                fields.append(_field(question, name.strip(), Shape(question), is_stored))
        return Record(None, fields)

    def pages(self) -> dict[str, Wording]:
        """Their titles, by the names that SurveyJS gives them."""
        pages = enumerate(self._form.objects("pages") or [Source({})], 1)
        named = ((page.name or f"page{number}", page.get("title")) for number, page in pages)
        return {name: wording(title, name) for name, title in named}

    def _fields(self, sources: list[Source], around: _Around) -> list[Field]:
        sources = _without_twins(sources)
        for source in sources:
            self._by_name.setdefault(source.name, source)
        wrapping = {_stored_as(s): s for s in sources if s.text("valuePropertyName")}
        shared = {_stored_as(s) for s in sources if s.type_name == "paneldynamic"}

        def block(source: Source) -> int:
            if source.type_name != "paneldynamic":
                return 0
            return 1 if source.entries("loopSource") else 2 * (_stored_as(source) in wrapping)

        fields = []
        for source in sorted(sources, key=block):
            kind, stored_as = kind_of(source), _stored_as(source)
            question = self._question(source, kind, around)
            if block(source):
                shape: Shape = self._loop(source, question, wrapping.get(stored_as))
            elif kind is QuestionKind.GROUP:
                shape = self._group(source, question, around)
                if not around.spreads and source.type_name != "paneldynamic":
                    shape = AlsoWhole(shape)
            else:
                shape = _simple(source, question, around, is_shared=stored_as in shared)
            fields.append(_field(question, source.name, shape, stored_as=stored_as))
            fields += self._beside(source, question, around)
        return fields

    def _question(self, source: Source, kind: QuestionKind, around: _Around) -> Question:
        title = wording(source.get("title"), source.name)
        choices = self._choices(source) if kind in _WITH_CHOICES else {}
        question = self._add(source.name, title, _stored_as(source), around)
        wrapper = source.text("valuePropertyName") if kind is QuestionKind.CHOICES else ""
        origins = self._origins(source) if kind in _WITH_CHOICES else []
        labelled = origins[-1] if origins else source
        question = self.questions[question.name] = replace(
            question,
            kind=kind,
            type_name=source.type_name,
            choices=choices,
            data_list=labelled.text("dataList") if kind in _WITH_CHOICES else "",
            scale=scale_of(source, choices) if kind is QuestionKind.CHOICE else None,
            mask=mask_of(source.json) if source.type_name == "text" else None,
            cell_type=cell_type_of(source, kind, choices),
            stored_at=question.stored_at + (wrapper,) * bool(wrapper),
        )
        return question

    def _add(self, name: str, title: Wording, stored_as: str, around: _Around) -> Question:
        parent = around.parent
        name = wanted = f"{parent.name}__{name}" if parent else name
        copy = 1
        # A part gives way whatever the order, so that a name means the same in every version.
        while name in self.questions or (parent and name in self._top_level):
            copy += 1
            name = f"{wanted}_{copy}"
        if len(self.questions) >= MAX_COLUMNS:
            raise InvalidError(TOO_WIDE, ["definition"])
        self.questions[name] = Question(
            name=name,
            titles=(*parent.titles, title) if parent else (title,),
            kind=QuestionKind.OTHER,
            stored_at=(*parent.stored_at, stored_as) if parent else (stored_as,),
            parent=parent.name if parent else None,
            is_repeated=around.is_repeated,
            locale=self.locale,
        )
        return self.questions[name]

    def _origins(self, source: Source) -> list[Source]:
        """The questions that its choices are carried from, the nearest first."""
        origins: dict[str, Source] = {}
        origin = source
        while (name := origin.text("choicesFromQuestion")) and name not in origins:
            origin = self._by_name.get(name.removeprefix("panel.").removeprefix("row."), origin)
            origins[name] = origin
        return [origin for origin in origins.values() if origin is not source]

    def _choices(self, source: Source) -> dict[str, Choice]:
        origins = self._origins(source)
        choices = choices_of(source, listed(origins[-1], "choices") if origins else {})
        with_other = next(filter(has_other, origins), None)
        if with_other and (other := choices_of(with_other, {}).get("other")):
            choices.setdefault("other", other)
        self._choice_count += len(choices) + len(origins)
        if self._choice_count > MAX_CHOICES:
            raise InvalidError(
                f"A form has at most {MAX_CHOICES:,} choices, counting them again for each row of "
                "a matrix and each question that carries them. Put long lists in a data list.",
                ["definition"],
            )
        return choices

    def _beside(self, source: Source, question: Question, around: _Around) -> Iterator[Field]:
        """What SurveyJS stores under keys of their own: comments, other-text and totals."""
        stored_as, name = _stored_as(source), source.name
        comment = stored_as + COMMENT_SUFFIX
        has_area = source.flag("showCommentArea", "hasComment")

        def part(key: str, title: str, stored_as: str, kind: QuestionKind) -> Question:
            added = self._add(
                key, wording(None, title), stored_as, replace(around, parent=question)
            )
            stored_at = (*(around.parent.stored_at if around.parent else ()), stored_as)
            added = replace(added, kind=kind, cell_type=CellType.TEXT, stored_at=stored_at)
            self.questions[added.name] = added
            return added

        def field(key: str, read_from: str | None, shape: Shape, is_standing: bool) -> Field:
            titles = shape.question.titles[-2:] if shape.question else ()
            return Field(f"{name}\n{key}", read_from, (name, key), titles, shape, is_standing)

        if has_other(source):
            own = source.get("storeOthersAsComment")
            decider = self._form if own in (None, "default") else source
            is_inline = has_area or not decider.flag("storeOthersAsComment", default=True)
            text = part("other_text", "Other", comment, QuestionKind.TEXT)
            if is_inline:
                values = tuple(key for key in question.choices if key != "other")
                self.questions[question.name] = replace(question, listed_beside_other=values)
                self.questions[text.name] = replace(
                    text, stored_at=question.stored_at, listed_beside_other=(*values, "other")
                )
            is_standing = around.spreads and source.type_name != "ranking"
            yield field("other_text", None if has_area else comment, Shape(text), is_standing)
        if has_area:
            text = part("comment", "Comment", comment, QuestionKind.TEXT)
            yield field("comment", comment, Shape(text), around.spreads)
        totalled = [c for c in source.objects("columns") if c.get("totalType", "totalExpression")]
        if totalled:
            group = part("total", "Total", stored_as + TOTALS_SUFFIX, QuestionKind.GROUP)
            sums = [Source({"name": c.name, "title": c.get("title")}) for c in totalled]
            totals = Record(group, self._fields(sums, replace(around, parent=group)))
            yield field("total", stored_as + TOTALS_SUFFIX, totals, False)

    def _group(self, source: Source, question: Question, around: _Around) -> Shape:
        name, inside = source.type_name, _Around(question, around.is_repeated, spreads=False)
        if name in ("paneldynamic", "matrixdynamic"):
            is_panel = name == "paneldynamic"
            children = list(_answerable(source)) if is_panel else _cells(source)
            each = Record(question, self._fields(children, replace(inside, is_repeated=True)))
            limits = ("maxPanelCount",) if is_panel else ("maxRowCount", "rowCount")
            usual = min(source.count(*limits, default=self._usual_repeats), self._usual_repeats)
            # Ten of each at every level would multiply.
            is_inner = around.parent is not None and (is_panel or not around.spreads)
            return Repeat(question, each, 0 if is_inner else usual, _MOST_REPEATS)
        if name == COMPOSITE:
            parts = list(_answerable(source))
            return Record(question, self._fields(parts, replace(around, parent=question)))
        if name == "multipletext":
            items = [Source(item.json | {"type": "text"}) for item in _named(source, "items")]
            return Record(question, self._fields(items, inside))
        fields, rows = [], listed(source, "rows")
        question = self.questions[question.name] = replace(question, rows=rows)
        for key, row in rows.items():
            as_row = {"name": key, "valueName": item_text(row.value), "title": row.label}
            if name == "matrix":
                picker = "checkbox" if source.text("cellType") == "checkbox" else "radiogroup"
                as_row |= {"type": picker, "choices": source.get("columns")}
                (field,) = self._fields([Source(as_row)], inside)
            else:
                part = self._question(Source(as_row), QuestionKind.GROUP, inside)
                cells = self._fields(_cells(source), replace(inside, parent=part))
                field = _field(part, key, Record(part, cells))
            fields.append(field._replace(row=key))
        return Record(question, fields)

    def _loop(self, source: Source, question: Question, driver: Source | None) -> Loop:
        """Endatix's `loopSource`, or a dynamic panel that shares a checkbox's value."""
        names = [item_text(name) for name, _ in source.entries("loopSource")]
        drivers = [self._by_name.get(name) for name in names] or [driver]
        over: dict[str, Choice] = {}
        for found in filter(None, drivers):
            choices = self._choices(found).items()
            over |= {key: c for key, c in choices if key not in over and key != "none"}
        question = self.questions[question.name] = replace(question, rows=over)
        by = "itemValue" if names or not driver else driver.text("valuePropertyName")
        inside = _Around(question, is_repeated=True, spreads=bool(names))
        fields = self._fields(list(_answerable(source)), inside)
        item = self._question(Source({"name": by, "type": "text"}), QuestionKind.TEXT, inside)
        spare = Record(question, [_field(item, by, Shape(item)), *fields], ["loopIndex"])
        each = Record(question, fields, LOOP_KEYS if names else [by])
        return Loop(question, by, over, each, Repeat(question, spare, 0, _MOST_REPEATS))


def _simple(source: Source, question: Question, around: _Around, *, is_shared: bool) -> Shape:
    is_typed = has_other(source) and not has_outside_choices(source)
    other_text = f"{source.name}\nother_text" if is_typed else None
    if question.kind is QuestionKind.CHOICE:
        return Pick(question, other_text)
    if question.kind is QuestionKind.NUMBER:
        return Amount(question)
    has_columns = around.spreads and not source.text("dataList")
    if has_columns and question.kind in (QuestionKind.CHOICES, QuestionKind.RANKING):
        return Picks(question, other_text, source.text("valuePropertyName"), is_shared)
    is_file = around.spreads and question.kind is QuestionKind.FILE
    return Files(question) if is_file else Shape(question)


def _field(
    question: Question, name: str, shape: Shape, is_standing: bool = True, stored_as: str = ""
) -> Field:
    stored_as = stored_as or question.stored_at[-1]
    return Field(name, stored_as, (name,), question.titles[-1:], shape, is_standing)


def _stored_as(source: Source) -> str:
    return source.text("valueName") or source.name


def _answerable(container: Source) -> Iterator[Source]:
    """Looks through pages and static panels, and at the questions that a choice reveals."""
    for page in container.objects("pages"):
        yield from _answerable(page)
    for source in container.objects("templateElements", "elements", "questions"):
        if source.type_name in CONTAINERS:
            yield from _answerable(source)
        elif source.name and source.type_name not in WITHOUT_ANSWER:
            yield source
            for choice in source.objects("choices"):
                yield from _answerable(choice)


def _without_twins(sources: list[Source]) -> list[Source]:
    """Questions with one name and one answer are one, with the choices of both."""
    found: dict[str, list[Source]] = {}
    # Namesakes with answers of their own are numbered.
    names: dict[tuple[str, str], str] = {}
    copies: Counter[str] = Counter()
    for source in sources:
        own, stored_as = source.name, _stored_as(source)
        while (own, stored_as) not in names:
            copies[own] += 1
            name = own if copies[own] == 1 else f"{own}_{copies[own]}"
            holder = found[name][0] if name in found else source
            names.setdefault((own, _stored_as(holder)), name)
        found.setdefault(names[own, stored_as], []).append(source)
    return [_as_one(name, twins) for name, twins in found.items()]


def _as_one(name: str, twins: list[Source]) -> Source:
    merged = twins[0].json | {"name": name, "valueName": _stored_as(twins[0])}
    if twins[1:]:
        merged["choices"] = [entry for twin in twins for entry, _ in twin.entries("choices")]
    return Source(merged)


def _named(source: Source, name: str) -> list[Source]:
    entries = (entry for entry, _ in source.entries(name))
    items = [Source(entry if type(entry) is dict else {"name": entry}) for entry in entries]
    return [item for item in items if item.name]


def _cells(matrix: Source) -> list[Source]:
    """The questions in each row of a matrix."""
    cells = []
    for column in _named(matrix, "columns"):
        choices = column.get("choices") or matrix.get("choices")
        cells.append(Source(column.json | {"type": matrix.cell_type(column), "choices": choices}))
    return [*cells, *_answerable(Source({"elements": matrix.get("detailElements")}))]
