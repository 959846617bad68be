"""Personal links. A token is worked out from its person's row whenever it is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from formgate.auth.callers import Caller
from formgate.auth.tokens import Tokens
from formgate.domain.audience.people import Audience, Participant
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import InvalidError
from formgate.domain.forms import Form
from formgate.domain.issuers import Issuer
from formgate.domain.permissions import Permission
from formgate.persistence.database import Database
from formgate.services.access.issuers import Issuers
from formgate.services.audience.roster import (
    audit,
    changing,
    counted,
    named_people,
    require_managing,
    require_sending_links,
)
from formgate.services.forms import existing
from formgate.services.urls import Urls


@dataclass(frozen=True, slots=True)
class IssuedLink:
    person: Participant
    token: str
    url: str


class PersonalLinks:
    def __init__(
        self, db: Database, issuers: Issuers, tokens: Tokens, urls: Urls, clock: Clock
    ) -> None:
        self._db = db
        self._issuers = issuers
        self._tokens = tokens
        self._urls = urls
        self._clock = clock

    def of(self, form: Form, person: Participant, issuer: Issuer | None) -> IssuedLink:
        token = self._tokens.personal_token(person, issuer)
        return IssuedLink(person, token, self._urls.personal_link(form.code, token))

    async def require_issuing(self, caller: Caller) -> None:
        require_sending_links(caller)
        async with self._db.read(caller.tenant_id) as work:
            await self._issuers.require_stored(
                work, caller, frozenset({Permission.SUBMISSIONS_VIEW})
            )

    async def issue(
        self, caller: Caller, form_id: int, ids: Sequence[int]
    ) -> tuple[Audience, list[IssuedLink]]:
        await self.require_issuing(caller)
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            for index, person in enumerate(await named_people(work, form_id, ids)):
                if person.is_test:
                    message = f"{person.identifier} is a test person, so make them a test link."
                    raise InvalidError(message, ["participantIds", index])
            await work.participants.issue_links(ids, self._clock())
            people = await named_people(work, form_id, list(dict.fromkeys(ids)))
            if people:
                detail = counted(len(people))
                await audit(work, caller, Action.PERSONAL_LINKS_ISSUED, form_id, detail)
            form = existing(await work.forms.get(form_id), "formId")
        return audience, [self.of(form, person, caller.issuer) for person in people]

    async def revoke(self, caller: Caller, form_id: int, ids: Sequence[int]) -> int:
        """How many had one."""
        require_managing(caller)
        async with changing(self._db, caller.tenant_id, form_id) as (work, _):
            linked = {p.id for p in await named_people(work, form_id, ids) if p.link_issued_at}
            if linked:
                await work.participants.revoke_links(linked)
                detail = counted(len(linked))
                await audit(work, caller, Action.PERSONAL_LINKS_REVOKED, form_id, detail)
        return len(linked)
