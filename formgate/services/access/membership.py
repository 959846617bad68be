"""The rows that come and go with a user. Whoever calls these holds the tenant's access lock."""

from collections.abc import Sequence
from datetime import datetime

from formgate.auth.callers import actor_of
from formgate.domain.account_links import Purpose
from formgate.domain.audit import Action, difference
from formgate.domain.roles import Role, role_names
from formgate.domain.sessions import Origin
from formgate.domain.users import User
from formgate.persistence.work import TenantWork


async def enrol(
    work: TenantWork, user: User, roles: Sequence[Role], origin: Origin, how: str
) -> None:
    await work.users.add(user)
    await work.users.set_roles(user, roles)
    await work.links.remove_sent_to(user.email)
    detail = f"{how} {difference((), role_names(roles))}".strip()
    await work.audit.add_about(actor_of(user, origin), Action.JOINED, user, detail)


async def shut_out(work: TenantWork, user: User) -> None:
    """Their invitations go too: one to a second address of theirs would let them back in."""
    await work.sessions.remove_all(user.id)
    await work.links.remove_made_by(user.id, *Purpose)


async def delete(work: TenantWork, user: User, erased_at: datetime | None = None) -> None:
    """What they made for the tenant, such as forms and webhooks, stays."""
    await shut_out(work, user)
    await work.api_keys.remove_all(user.id)
    await work.identities.unlink(user.id, erased_at)
    await work.views.delete_private(user.id)
    for form_id in await work.notifications.forms_mailing(user.email):
        settings = await work.notifications.get_for_update(form_id)
        settings.drop_recipient(user.email)
        await work.notifications.save(settings)
    await work.users.delete(user)
