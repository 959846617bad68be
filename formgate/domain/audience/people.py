"""A person on one form, and the rules by which their values are read and written."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from functools import cached_property
from typing import Any

from formgate.domain.audience.properties import Property, PropertyType, Value, is_empty
from formgate.domain.documents import EMPTY, Document
from formgate.domain.emails import checked_email
from formgate.domain.errors import InvalidError

_MAX_ID_LENGTH = 200


class MatchKey(Enum):
    """What says that two entries are one person. Its value is the name of its property."""

    EMAIL = "email"
    EXTERNAL_ID = "external_id"

    def identifier(self, given: str, path: Sequence[str | int] = ("identifier",)) -> str:
        """An address ignores case. An id doesn't: some systems give out ids that differ by it."""
        if self is MatchKey.EMAIL:
            address = checked_email(given, path)
            if "." not in address.partition("@")[2]:
                raise InvalidError("This is not an email address.", path)
            return address
        if not 0 < len(given.strip()) <= _MAX_ID_LENGTH or not given.strip().isprintable():
            raise InvalidError(f"An id is one line of 1 to {_MAX_ID_LENGTH} characters.", path)
        return given.strip()

    def matching(self, given: str) -> str | None:
        """None for what can't be anyone's."""
        with suppress(InvalidError):
            return self.identifier(given)
        return None


class ParticipantState(Enum):
    """A person is in the last of these that holds."""

    NOT_INVITED = "NOT_INVITED"
    UNDELIVERABLE = "UNDELIVERABLE"
    SENT = "SENT"
    OPENED = "OPENED"
    OPTED_OUT = "OPTED_OUT"
    CLOSED = "CLOSED"
    COMPLETED = "COMPLETED"


class ParticipantSortField(Enum):
    IDENTIFIER = "IDENTIFIER"
    CREATED_AT = "CREATED_AT"


@dataclass(frozen=True, slots=True)
class ParticipantFilter:
    search: str = ""
    is_test: bool | None = None
    # Those who lack a value for any of these variables.
    not_filled_in: tuple[str, ...] = ()
    # Empty selects all.
    states: tuple[ParticipantState, ...] = ()
    campaign_id: int | None = None


@dataclass(frozen=True, slots=True)
class Participant:
    id: int
    form_id: int
    identifier: str
    # It never changes.
    is_test: bool
    created_at: datetime
    # By each property's key, and only those that are filled in.
    stored: Document = EMPTY
    link_salt: str = field(default_factory=lambda: secrets.token_hex(16))
    link_generation: int = 1
    # None while they have no link that works.
    link_issued_at: datetime | None = None
    # How their response had ended, once it is erased. It is still their one response.
    ended_as: ParticipantState | None = None


@dataclass(frozen=True, slots=True)
class Standing:
    """How far a person has come."""

    state: ParticipantState
    submission_id: int | None
    is_opted_out: bool


@dataclass(frozen=True)
class Audience:
    """One form's properties, under its tenant's match key."""

    form_id: int
    match_key: MatchKey
    properties: Sequence[Property]

    @cached_property
    def _by_name(self) -> dict[str, Property]:
        return {each.variable_name.lower(): each for each in self.properties}

    def named(self, name: str) -> Property | None:
        """Whatever its case, as SurveyJS finds a variable."""
        return self._by_name.get(name.lower())

    @cached_property
    def key_property(self) -> Property | None:
        """It shows the identifier, and stores nothing."""
        return self._text_named(self.match_key.value)

    @cached_property
    def address_property(self) -> Property | None:
        """Where the identifier is no address."""
        return None if self.match_key is MatchKey.EMAIL else self._text_named(MatchKey.EMAIL.value)

    @property
    def has_addresses(self) -> bool:
        return self.match_key is MatchKey.EMAIL or bool(self.address_property)

    @property
    def variable_names(self) -> list[str]:
        return [each.variable_name for each in self.properties]

    def values(self, person: Participant) -> dict[str, Value]:
        """By variable name."""
        stored = person.stored.value
        if self.key_property:
            stored = stored | {self.key_property.key: person.identifier}
        return {p.variable_name: stored[p.key] for p in self.properties if p.key in stored}

    def address(self, person: Participant) -> str | None:
        """Where their mail goes."""
        if self.match_key is MatchKey.EMAIL:
            return person.identifier
        holder = self.address_property
        return MatchKey.EMAIL.matching(person.stored.value.get(holder.key, "")) if holder else None

    def has_moved(self, before: Participant, after: Participant) -> bool:
        """Whether a link that was sent to them as they were may have reached someone else."""
        old = self.address(before)
        return before.identifier != after.identifier or old not in (None, self.address(after))

    def written(
        self, person: Participant, given: Mapping[str, Any], path: Sequence[str | int] = ()
    ) -> Participant:
        """As they are with these values. An empty one clears, and an unknown name is ignored."""
        stored = dict(person.stored.value)
        for name, value in given.items():
            if (target := self.named(name)) is None:
                continue
            try:
                if target is self.key_property:
                    self.check_identifier(target, person.identifier, value)
                # One that stays as it is needn't meet a rule that has changed since.
                elif not _is_same(value, stored.get(target.key)):
                    stored[target.key] = target.value_of(value)
                    if target is self.address_property and not is_empty(value):
                        MatchKey.EMAIL.identifier(str(value))
            except InvalidError as error:
                raise InvalidError(error.message, [*path, name]) from None
        kept = (p.key for p in self.properties if stored.get(p.key) is not None)
        return replace(person, stored=Document.of({key: stored[key] for key in kept}))

    def check_identifier(self, target: Property, identifier: str, value: Any) -> None:
        if not is_empty(value) and self.match_key.matching(str(value)) != identifier:
            raise InvalidError(f"{target.label} is this person's identifier, and no value.")

    def _text_named(self, name: str) -> Property | None:
        found = self.named(name)
        return found if found and found.type is PropertyType.TEXT else None


def address_key(address: str) -> str:
    """An opt-out outlives the person's entry, so it doesn't hold the address itself."""
    return hashlib.sha256(address.encode()).hexdigest()[:32]


def checked_values(values: Any, path: Sequence[str | int]) -> dict[str, Any]:
    if type(values) is not dict:
        raise InvalidError("Values are a JSON object, keyed by variable name.", path)
    if len({name.lower() for name in values}) < len(values):
        raise InvalidError("A variable is there twice, in another letter case.", path)
    return values


def _is_same(given: Any, stored: Any) -> bool:
    return type(given) is type(stored) and given == stored
