import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.changes import given, not_cleared
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.payloads import DeletePayload
from formgate.schema.roles import (
    CreateRoleInput,
    DeleteRoleInput,
    Permission,
    Role,
    RolePayload,
    UpdateRoleInput,
)


@strawberry.type
class Query:
    @field("The catalogue.")
    def permissions(self, info: Info) -> list[Permission]:
        catalogue = info.context.access.roles.catalogue(info.context.caller)
        return [Permission.of(*entry) for entry in catalogue.items()]

    @field("The system roles, and then the tenant's own, oldest first.")
    async def roles(self, info: Info) -> list[Role]:
        return list(map(Role.of, await info.context.access.roles.all(info.context.caller)))


@strawberry.type
class Mutation:
    @mutation("Only with permissions that the caller holds.")
    async def create_role(self, info: Info, input: CreateRoleInput) -> RolePayload:
        use = await info.context.access.roles.create(
            info.context.caller, input.name, input.description, input.permissions
        )
        return RolePayload(role=Role.of(use))

    @mutation("It holds from each holder's next request.")
    async def update_role(self, info: Info, input: UpdateRoleInput) -> RolePayload:
        use = await info.context.access.roles.update(
            info.context.caller,
            parse_id(input.id),
            input.revision,
            not_cleared(input.name, "name"),
            given(input.description),
            not_cleared(input.permissions, "permissions"),
        )
        return RolePayload(role=Role.of(use))

    @mutation("One that is in use is a `CONFLICT`.")
    async def delete_role(self, info: Info, input: DeleteRoleInput) -> DeletePayload:
        await info.context.access.roles.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
