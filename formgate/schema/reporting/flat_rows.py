import strawberry

from formgate.schema.states import IntegrationState


@strawberry.type
class IntegrationCount:
    state: IntegrationState
    count: int


@strawberry.input
class RebuildFlatRowsInput:
    form_id: strawberry.ID
