"""Proposes what each column of a file is for, around what the importer has said."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count

from formgate.domain.audience.formats import suggested_type
from formgate.domain.audience.imports import (
    ColumnChoice,
    ColumnRole,
    ImportColumn,
    ImportOptions,
    NewProperty,
)
from formgate.domain.audience.people import Audience, MatchKey
from formgate.domain.audience.properties import (
    CHOICE_MARK,
    MAX_LABEL_LENGTH,
    MAX_NAME_LENGTH,
    RESERVED_NAMES,
    Property,
    PropertyType,
)
from formgate.domain.audience.spellings import Cell, looks_like_address, yes_or_no
from formgate.domain.text import alphabetical, fold

OTHER, OTHER_TEXT = "other", "other_text"
# In the files that Formgate writes, so that those can be imported as they are.
TEST_HEADING = "Is a test person"
STATE_HEADING = "Participant state"
LINK_HEADING = "Personal link"
ROW_HEADING = "Rejected row"
REASON_HEADING = "Rejection reason"

# The likeliest first.
_IDENTIFYING = {
    MatchKey.EMAIL: (
        *("email", "emailaddress", "identifier", "submitter", "mail", "emailadresse", "emails"),
        *("adresseemail", "courriel", "correo", "correoelectronico", "emailadres", "epost"),
    ),
    MatchKey.EXTERNAL_ID: (
        *("externalid", "identifier", "submitter", "participantid", "respondentid", "personid"),
        *("id", "userid", "memberid", "customerid", "employeeid"),
    ),
}
_ABOUT_A_RESPONSE = {
    *("formid", "id", "iscomplete", "createdat", "modifiedat", "startedat", "completedat"),
    *("durationseconds", "formversion", "isflagged", "istest", "phase", "collectionstatus"),
    *("reviewstatus", "submitter", "metadata"),
}
_SHADOWED = "audience_"
_SAMPLES_SHOWN = 3
_PLAIN_NAME = re.compile(r"[a-z][a-zA-Z0-9]*")


def squashed(heading: str) -> str:
    """Without case, accents, spacing or punctuation."""
    return "".join(filter(str.isalnum, alphabetical(heading[:200])))


def names_people(match_key: MatchKey, heading: str) -> bool:
    return squashed(heading) in _IDENTIFYING[match_key]


class Mapping:
    def __init__(
        self,
        audience: Audience,
        options: ImportOptions,
        headers: Sequence[str],
        samples: Sequence[Sequence[Cell]],
        hidden: Collection[int],
    ) -> None:
        """`samples` are each column's first distinct values, and `hidden` are columns' indexes."""
        self._audience = audience
        self._creates = options.create_properties
        self._samples = samples
        self._said = {choice.index: choice for choice in options.columns}
        # Those that the importer hasn't asked for, with the option or one by one.
        self._left_out = {
            index
            for index in hidden
            if not (options.include_hidden_columns or _is_wanted(self._said.get(index)))
        }
        self._keys = ["" if i in self._left_out else squashed(h) for i, h in enumerate(headers)]
        self._is_export = {"formid", "id", "iscomplete"} <= set(self._keys)
        self._new: dict[str, NewProperty] = {}
        self._new_by_prefix: dict[str, NewProperty] = {}
        self._unanswered: list[str] = []
        self.columns = [
            ImportColumn(index, header[:200], [str(cell)[:100] for cell in cells[:_SAMPLES_SHOWN]])
            for index, (header, cells) in enumerate(zip(headers, samples, strict=True))
        ]
        identifier = self._identifier()
        # The names that the importer chose are taken before any is made up.
        for column in sorted(self.columns, key=lambda c: not self.said(c).variable_name):
            column.suggested_type = suggested_type(samples[column.index])
            column.is_hidden = column.index in hidden
            if column is identifier:
                column.role = ColumnRole.IDENTIFIER
            elif column.index in self._left_out:
                column.note = "It is hidden in the workbook."
            else:
                self._place(column)
        self._ask_about_doubles()

    @property
    def new_properties(self) -> list[NewProperty]:
        """In the order of their columns."""
        names = dict.fromkeys((c.variable_name or "").lower() for c in self.columns if c.is_new)
        return [self._new[name] for name in names]

    @property
    def questions(self) -> list[str]:
        return [*self._unanswered, *filter(None, (column.question for column in self.columns))]

    def said(self, column: ImportColumn) -> ColumnChoice:
        return self._said.get(column.index) or ColumnChoice(column.index)

    def _identifier(self) -> ImportColumn | None:
        for column in self.columns:
            if self.said(column).role is ColumnRole.IDENTIFIER:
                return column
        is_address = self._audience.match_key is MatchKey.EMAIL
        free = [c for c in self.columns if not (self.said(c).role or self.said(c).variable_name)]
        filled = [
            column
            for column in free
            if self._samples[column.index] and column.index not in self._left_out
        ]
        # In an export of responses, "Id" is the response's and "email" may be an answer.
        likeliest = _IDENTIFYING[self._audience.match_key]
        if self._is_export:
            likeliest = ("submitter", *(key for key in likeliest if key != "id"))
        groups = [[c for c in filled if self._keys[c.index] == key] for key in likeliest]
        if is_address:
            groups.append([column for column in filled if self._has_addresses(column)])
        found = next(filter(None, groups), [])
        if len(found) == 1:
            return found[0]
        what = "address" if is_address else "external ID"
        self._unanswered.append(f"Which column has each person's {what}?")
        return None

    def _has_addresses(self, column: ImportColumn) -> bool:
        cells = self._samples[column.index]
        return 2 * sum(looks_like_address(str(cell)) for cell in cells) >= len(cells)

    def _place(self, column: ImportColumn) -> None:
        said, key = self.said(column), self._keys[column.index]
        is_wanted = said.role in (ColumnRole.PROPERTY, ColumnRole.CHOICE) or bool(said.type)
        is_ours = key in _OUR_HEADINGS or (self._is_export and key in _ABOUT_A_RESPONSE)
        # In an export, an answer may have taken a property's name.
        heading = column.header.removeprefix(_SHADOWED) if self._is_export else column.header
        is_ours |= self._is_export and squashed(_SHADOWED) + key in self._keys
        if self._is_address(column):
            heading = MatchKey.EMAIL.value
        prefix, mark, choice = (part.strip() for part in heading.partition(CHOICE_MARK))
        owner = self._matching(prefix) if mark and choice else None
        if said.role is ColumnRole.SKIP or (is_ours and not (is_wanted or said.variable_name)):
            return
        if name := (said.variable_name or "").strip():
            known = self._audience.named(name) or self._new.get(name.lower())
            _assign(column, known or self._add(name, column.header, said.type))
        elif owner and owner.type.has_choices:
            _assign_choice(column, owner, choice)
        elif known := self._matching(heading):
            _assign(column, known)
        elif not (is_wanted or (self._creates and column.header)):
            column.note = "No property has this name." if column.samples else None
        elif mark and choice and not said.type and self._are_ticks(prefix):
            _assign_choice(column, self._grown(prefix, choice), choice)
        else:
            name = self._free_name(heading or f"column {column.index + 1}")
            _assign(column, self._add(name, column.header, said.type))

    def _is_address(self, column: ImportColumn) -> bool:
        """The one that campaigns mail to, where people are known by an id."""
        plainest = MatchKey.EMAIL.value
        return (
            self._audience.match_key is not MatchKey.EMAIL
            and names_people(MatchKey.EMAIL, column.header)
            and any(looks_like_address(str(cell)) for cell in self._samples[column.index])
            and (self._keys[column.index] == plainest or plainest not in self._keys)
            and not self._matching(column.header)
        )

    def _matching(self, heading: str) -> Property | None:
        if exact := self._audience.named(heading):
            return exact
        key, known = squashed(heading), self._audience.properties
        by_name = [each for each in known if squashed(each.variable_name) == key]
        found = by_name or [each for each in known if squashed(each.label) == key]
        return found[0] if key and len(found) == 1 else None

    def _are_ticks(self, prefix: str) -> bool:
        """Rather than the rows of a matrix, whose headings have the same shape."""
        return prefix in self._new_by_prefix or all(
            yes_or_no(str(cell)) is not None
            for column in self.columns
            if (parts := column.header.partition(CHOICE_MARK))[0].strip() == prefix
            and parts[2]
            and not _is_remark(parts[2])
            and parts[2].lower() != OTHER_TEXT
            for cell in self._samples[column.index]
        )

    def _grown(self, prefix: str, choice: str) -> NewProperty:
        if prefix not in self._new_by_prefix:
            name = self._free_name(prefix)
            self._new_by_prefix[prefix] = self._add(name, prefix, PropertyType.MULTIPLE_CHOICE)
        new = self._new_by_prefix[prefix]
        if choice.lower() == OTHER_TEXT:
            new.allows_other = True
            new.choices = [each for each in new.choices if each.lower() != OTHER]
        elif not (_is_remark(choice) or (new.allows_other and choice.lower() == OTHER)):
            new.choices.append(choice)
        return new

    def _add(self, name: str, header: str, type: PropertyType | None) -> NewProperty:
        label = " ".join(header.split())[:MAX_LABEL_LENGTH].strip() or name
        new = self._new[name.lower()] = NewProperty(name, label, type or PropertyType.TEXT)
        return new

    def _free_name(self, heading: str) -> str:
        taken = {*RESERVED_NAMES, self._audience.match_key.value, *self._new}
        return next(
            name
            for name in _names_for(heading)
            if name.lower() not in taken and self._audience.named(name) is None
        )

    def _ask_about_doubles(self) -> None:
        first: dict[tuple[str, str], ImportColumn] = {}
        for column in (column for column in self.columns if column.variable_name):
            target = ((column.variable_name or "").lower(), fold(column.choice or ""))
            if (other := first.setdefault(target, column)) is not column:
                column.question = (
                    f"Columns {other.index + 1} and {column.index + 1} are both for "
                    f'"{column.variable_name}". Which one should be skipped?'
                )


_OUR_HEADINGS = {
    squashed(heading)
    for heading in (TEST_HEADING, STATE_HEADING, LINK_HEADING, ROW_HEADING, REASON_HEADING)
}


def _is_wanted(said: ColumnChoice | None) -> bool:
    return bool(
        said and said.role is not ColumnRole.SKIP and (said.role or said.variable_name or said.type)
    )


def _assign(column: ImportColumn, target: Property | NewProperty) -> None:
    column.role, column.variable_name = ColumnRole.PROPERTY, target.variable_name
    column.type, column.is_new = target.type, isinstance(target, NewProperty)


def _assign_choice(column: ImportColumn, owner: Property | NewProperty, written: str) -> None:
    listed = next((choice for choice in owner.choices if fold(choice) == fold(written)), None)
    is_other = written.lower() in (OTHER, OTHER_TEXT)
    is_single = owner.type is PropertyType.SINGLE_CHOICE
    if listed is None and (_is_remark(written) or (is_single and written.lower() == OTHER_TEXT)):
        column.note = f'"{owner.variable_name}" has no place for this.'
        return
    _assign(column, owner)
    column.role = ColumnRole.CHOICE
    column.choice = listed or (written.lower() if is_other else written)


def _is_remark(suffix: str) -> bool:
    """An export's columns beside a question's choices."""
    return suffix.rpartition(CHOICE_MARK)[2].lower() in ("comment", "unlisted")


def _names_for(heading: str) -> Iterator[str]:
    """In lower case, so that it doesn't depend on how a program happened to write the heading."""
    words = [heading] if _PLAIN_NAME.fullmatch(heading) else re.findall(r"[^\W_]+", heading.lower())
    words = words if words and words[0][0].isalpha() else ["column", *words]
    name = "_".join(words)[: MAX_NAME_LENGTH - 5].rstrip("_")
    return chain([name], (f"{name}_{number}" for number in count(2)))
