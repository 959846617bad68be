import strawberry

from formgate.domain.statuses import BUILT_IN, Status
from formgate.schema.payloads import Payload
from formgate.schema.states import Phase


@strawberry.type(description="Says more than its phase, by which rules and events go.")
class CollectionStatus:
    code: str
    label: str
    phase: Phase
    is_built_in: bool

    @staticmethod
    def of(status: Status) -> "CollectionStatus":
        return CollectionStatus(
            code=status.code, label=status.label, phase=status.phase, is_built_in=status in BUILT_IN
        )


@strawberry.type
class CollectionStatusPayload(Payload):
    status: CollectionStatus | None = None


@strawberry.input
class CreateCollectionStatusInput:
    code: str = strawberry.field(description="Such as `no_answer`.")
    label: str
    phase: Phase


@strawberry.input
class DeleteCollectionStatusInput:
    code: str
