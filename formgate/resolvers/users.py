import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.context import Info
from formgate.schema.fields import field, mutation
from formgate.schema.paging import Page, PageInput, page_of, page_request
from formgate.schema.payloads import DeletePayload
from formgate.schema.users import (
    LockUserInput,
    RemoveUserInput,
    SetUserRolesInput,
    UnlinkUserInput,
    UnlockUserInput,
    User,
    UserFilter,
    UserPayload,
    UserSort,
    user_filter,
    user_sort,
)


@strawberry.type
class Query:
    @strawberry.field
    async def user(self, info: Info, id: strawberry.ID) -> User | None:
        member = await info.context.access.users.get(info.context.caller, parse_id(id))
        return User.of(member) if member else None

    @field("The tenant's members, by name unless sorted. `search` is text in a name or address.")
    async def users(
        self,
        info: Info,
        search: str | None = None,
        filter: UserFilter | None = None,
        sort: UserSort | None = None,
        page: PageInput | None = None,
    ) -> Page[User]:
        found = await info.context.access.users.page(
            info.context.caller, user_filter(search, filter), user_sort(sort), page_request(page)
        )
        return page_of(found, User.of)


@strawberry.type
class Mutation:
    @mutation("It holds from their next request.")
    async def set_user_roles(self, info: Info, input: SetUserRolesInput) -> UserPayload:
        seen = input.expected_role_ids
        member = await info.context.access.users.set_roles(
            info.context.caller,
            parse_id(input.id),
            list(map(parse_id, input.role_ids)),
            None if seen is None else set(map(parse_id, seen)),
        )
        return UserPayload(user=User.of(member))

    @mutation("Ends their sessions and invitations, and bars their keys until they are unlocked.")
    async def lock_user(self, info: Info, input: LockUserInput) -> UserPayload:
        member = await info.context.access.users.lock(info.context.caller, parse_id(input.id))
        return UserPayload(user=User.of(member))

    @mutation("Undoes `lockUser`, and a lockout for wrong passwords.")
    async def unlock_user(self, info: Info, input: UnlockUserInput) -> UserPayload:
        member = await info.context.access.users.unlock(info.context.caller, parse_id(input.id))
        return UserPayload(user=User.of(member))

    @mutation("Forgets their provider's subject and roles. Their next single sign-on links anew.")
    async def unlink_user(self, info: Info, input: UnlinkUserInput) -> UserPayload:
        member = await info.context.access.users.unlink(info.context.caller, parse_id(input.id))
        return UserPayload(user=User.of(member))

    @mutation(
        "Deletes their account and keys, cancels the invitations that they sent, and ends their "
        "links to responses. Their forms, and their audit entries, stay."
    )
    async def remove_user(self, info: Info, input: RemoveUserInput) -> DeletePayload:
        await info.context.access.users.remove(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
