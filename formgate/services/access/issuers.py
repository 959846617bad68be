"""Reads what the issuers of links may do now, so that a link never allows more than they may."""

from collections.abc import Iterable

from formgate.auth.callers import Caller, CredentialKind
from formgate.auth.form_rules import permissions_for_link
from formgate.domain.clock import Clock
from formgate.domain.errors import ForbiddenError
from formgate.domain.issuers import Issuer, IssuerKind
from formgate.domain.permissions import TENANT_PERMISSIONS, Permission, Permissions
from formgate.domain.submission_links import SubmissionLink
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork


class Issuers:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def may_read_answers(self, work: TenantWork, issuer: Issuer) -> bool:
        return Permission.SUBMISSIONS_VIEW in await self._permissions(work, issuer)

    async def link(self, work: TenantWork, link_id: int) -> SubmissionLink | None:
        link = await work.submission_links.get(link_id)
        await self._mark_orphans(work, [link] if link else [])
        return link

    async def links_to(self, work: TenantWork, submission_id: int) -> list[SubmissionLink]:
        links = await work.submission_links.of_submission(submission_id)
        await self._mark_orphans(work, links)
        return links

    async def require_stored(self, work: TenantWork, caller: Caller, needed: Permissions) -> None:
        """Refuse a link that would never work: a provider's token can have roles of its own."""
        is_by_token = caller.credential and caller.credential.kind is CredentialKind.PROVIDER_TOKEN
        if is_by_token and not needed <= await self._permissions(work, caller.issuer):
            raise ForbiddenError(
                "A link lasts only while your account has this access, and only your token has "
                "it. Sign in to the Hub once, or have the account given such a role."
            )

    async def _mark_orphans(self, work: TenantWork, links: Iterable[SubmissionLink]) -> None:
        held: dict[Issuer, Permissions] = {}
        for link in links:
            if link.issuer and link.is_live(self._clock()):
                if link.issuer not in held:
                    held[link.issuer] = await self._permissions(work, link.issuer)
                link.is_orphaned = not permissions_for_link(link) <= held[link.issuer]

    async def _permissions(self, work: TenantWork, issuer: Issuer) -> Permissions:
        if issuer.kind is IssuerKind.VISITOR:
            # Their row is in another tenant, which `work` can't see.
            async with self._db.platform(write=False) as platform:
                admins = (await platform.tenants.platform_admin_ids()).values()
            return TENANT_PERMISSIONS if any(issuer.id in ids for ids in admins) else frozenset()
        if issuer.kind is IssuerKind.MEMBER:
            member = await work.users.member(issuer.id)
            return member.permissions if member and not member.user.is_locked else frozenset()
        if (found := await work.api_keys.with_holder(issuer.id)) is None:
            return frozenset()
        key, owner = found
        works = key.works(self._clock()) and not owner.user.is_locked
        return key.permissions & owner.permissions if works else frozenset()
