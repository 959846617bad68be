from collections import Counter

import strawberry
from msgspec import UNSET

from formgate.domain.audience import properties
from formgate.domain.audience.people import MatchKey, ParticipantState
from formgate.domain.audience.properties import PropertyType
from formgate.schema.changes import KEEPS_ONLY, not_cleared, wire_id
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.payloads import Payload
from formgate.services.audience import properties as service

_SHARED = "Whoever holds a person's link is sent it, even if the form doesn't name it."

strawberry.enum(MatchKey, description="What identifies a person. Only an address ignores case.")
strawberry.enum(
    PropertyType,
    description="As JSON, a `DATE` is `2026-10-05`, a `DATE_TIME` is `2026-10-05T09:30` with "
    "optional seconds and offset, and a `MULTIPLE_CHOICE` is a list.",
)
strawberry.enum(
    ParticipantState,
    description="A person is in the last of these that holds. `CLOSED` is a response that ended "
    "without completing, such as by a screen-out or a quota.",
)


@strawberry.type
class AudienceSettings:
    match_key: MatchKey
    is_locked: bool = strawberry.field(description="While any form has people.")

    @staticmethod
    def of(settings: service.AudienceSettings) -> "AudienceSettings":
        return AudienceSettings(match_key=settings.match_key, is_locked=settings.is_locked)


@strawberry.type(description="Something known of each person. The form reads it as a variable.")
class AudienceProperty:
    id: strawberry.ID
    variable_name: str
    label: str
    type: PropertyType
    choices: list[str]
    allows_other: bool = strawberry.field(description="Whether it takes what isn't a choice.")
    is_shared: bool = strawberry.field(description=_SHARED)
    filled_real_count: int = strawberry.field(description="How many real people have a value.")
    filled_test_count: int

    @staticmethod
    def of(held: properties.Property) -> "AudienceProperty":
        return AudienceProperty(
            id=strawberry.ID(str(held.id)),
            variable_name=held.variable_name,
            label=held.label,
            type=held.type,
            choices=list(held.choices),
            allows_other=held.allows_other,
            is_shared=held.is_shared,
            filled_real_count=held.filled_real,
            filled_test_count=held.filled_test,
        )


@strawberry.type
class StateCount:
    state: ParticipantState
    count: int


def state_counts(counts: Counter[ParticipantState]) -> list[StateCount]:
    return [StateCount(state=state, count=counts[state]) for state in ParticipantState]


@strawberry.type(description="The people whom one form is for.")
class Audience:
    form_id: strawberry.ID
    match_key: MatchKey
    properties: list[AudienceProperty] = strawberry.field(description="Oldest first.")
    key_property_id: strawberry.ID | None = strawberry.field(
        description="The text property that is named like the match key, and shows identifiers."
    )
    has_addresses: bool = strawberry.field(
        description="Under `EXTERNAL_ID`, mail needs a text property named `email`."
    )
    real_count: int
    test_count: int

    @field("Of the real people, with every state. It reads each of them.")
    async def state_counts(self, info: Info) -> list[StateCount]:
        service = info.context.services.audience.properties
        return state_counts(await service.states(info.context.caller, int(self.form_id)))

    @staticmethod
    def of(overview: service.Overview) -> "Audience":
        audience, key = overview.audience, overview.audience.key_property
        return Audience(
            form_id=strawberry.ID(str(audience.form_id)),
            match_key=audience.match_key,
            properties=list(map(AudienceProperty.of, overview.properties)),
            key_property_id=wire_id(key.id if key else None),
            has_addresses=audience.has_addresses,
            real_count=overview.real_count,
            test_count=overview.test_count,
        )


@strawberry.type
class AudienceSettingsPayload(Payload):
    settings: AudienceSettings | None = None


@strawberry.type
class AudiencePropertyPayload(Payload):
    property: AudienceProperty | None = None


@strawberry.input
class SetMatchKeyInput:
    match_key: MatchKey


@strawberry.input
class CreateAudiencePropertyInput:
    form_id: strawberry.ID
    variable_name: str = strawberry.field(description="Neither it nor the type can change later.")
    type: PropertyType = PropertyType.TEXT
    label: str | None = strawberry.field(default=None, description="Default: the variable name.")
    choices: list[str] | None = None
    allows_other: bool = False
    is_shared: bool = strawberry.field(default=False, description=_SHARED)

    def details(self) -> properties.PropertyChanges:
        choices = tuple(self.choices or ())
        return properties.PropertyChanges(
            self.label or "", choices, self.allows_other, self.is_shared
        )


@strawberry.input(description=KEEPS_ONLY)
class UpdateAudiencePropertyInput:
    id: strawberry.ID
    label: strawberry.Maybe[str | None]
    choices: strawberry.Maybe[list[str] | None]
    allows_other: strawberry.Maybe[bool | None]
    is_shared: strawberry.Maybe[bool | None]

    def changes(self) -> properties.PropertyChanges:
        choices = not_cleared(self.choices, "choices")
        return properties.PropertyChanges(
            not_cleared(self.label, "label"),
            UNSET if choices is UNSET else tuple(choices),
            not_cleared(self.allows_other, "allowsOther"),
            not_cleared(self.is_shared, "isShared"),
        )


@strawberry.input
class DeleteAudiencePropertyInput:
    id: strawberry.ID
