"""Links to one submission, for people without an account."""

from collections.abc import Collection

from formgate.auth.callers import Caller
from formgate.auth.form_rules import SubmissionAction, permissions_for_link, require_for_submissions
from formgate.auth.tokens import Tokens
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import LimitExceededError, NotFoundError
from formgate.domain.submission_links import MAX_LINKS, LinkGrant, SubmissionLink, checked_life
from formgate.domain.text import checked_description
from formgate.persistence.database import Database
from formgate.services.access.issuers import Issuers
from formgate.services.forms import existing
from formgate.services.submissions import existing_submission
from formgate.services.urls import Urls


class SubmissionLinkService:
    def __init__(
        self, db: Database, issuers: Issuers, tokens: Tokens, urls: Urls, clock: Clock
    ) -> None:
        self._db = db
        self._issuers = issuers
        self._tokens = tokens
        self._urls = urls
        self._clock = clock

    async def of_submission(self, caller: Caller, submission_id: int) -> list[SubmissionLink]:
        """Newest first."""
        require_for_submissions(caller, SubmissionAction.VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await self._issuers.links_to(work, submission_id)

    def is_live(self, link: SubmissionLink) -> bool:
        return link.is_live(self._clock())

    async def create(
        self,
        caller: Caller,
        submission_id: int,
        grants: Collection[LinkGrant],
        minutes: int,
        note: str | None,
    ) -> tuple[SubmissionLink, str, str]:
        """With its token and its address."""
        _require_holding(caller, grants)
        now, may = self._clock(), (LinkGrant.EDIT in grants, LinkGrant.EXPORT in grants)
        ends, note = now + checked_life(minutes), checked_description(note, "note")
        link = SubmissionLink(
            self._db.new_id(), submission_id, *may, note, now, ends, caller.issuer
        )
        async with self._db.write(caller.tenant_id) as work:
            found = await work.submissions.get_for_update(submission_id)
            form = existing(
                await work.forms.get(existing_submission(found, "submissionId").form_id)
            )
            await self._issuers.require_stored(work, caller, permissions_for_link(link))
            others = await self._issuers.links_to(work, submission_id)
            if sum(other.is_live(now) for other in others) >= MAX_LINKS:
                raise LimitExceededError(
                    f"A response can have {MAX_LINKS} links. Revoke one first."
                )
            await work.submission_links.add(link)
            detail = (
                f"To {', '.join(grant.value.lower() for grant in link.grants)} {submission_id}."
            )
            await work.audit.add(
                caller.actor, Action.LINK_CREATED, submission_id, form.name, detail
            )
        token = self._tokens.submission_link_token(link)
        return link, token, self._urls.submission_link(form.code, token)

    async def revoke(self, caller: Caller, link_id: int) -> SubmissionLink:
        require_for_submissions(caller, SubmissionAction.VIEW)
        async with self._db.write(caller.tenant_id) as work:
            link = await work.submission_links.get(link_id)
            # A save by this link then has either ended, or will find it revoked.
            held = (
                await work.submissions.by_id([link.submission_id], to_change=True) if link else []
            )
            form = await work.forms.get(held[0].form_id) if held else None
            if link is None or form is None:
                raise NotFoundError("There is no such link.", ["id"])
            _require_holding(caller, link.grants)
            if link.revoked_at is None:
                link.revoked_at = self._clock()
                await work.submission_links.save(link)
                await work.audit.add(caller.actor, Action.LINK_REVOKED, held[0].id, form.name)
        return link


def _require_holding(caller: Caller, grants: Collection[LinkGrant]) -> None:
    for grant in (LinkGrant.VIEW, *grants):
        require_for_submissions(caller, SubmissionAction[grant.name])
