"""The module's answers to what the core asks of it."""

from collections.abc import Collection, Sequence
from functools import partial

from formgate.auth.tokens import Tokens, named_issuer, named_person
from formgate.domain.audience.people import Audience, MatchKey, Participant, ParticipantState
from formgate.domain.documents import Document
from formgate.domain.emails import normal_email
from formgate.domain.ids import NO_ID
from formgate.domain.statuses import Phase
from formgate.domain.submissions import Submission
from formgate.domain.submitters import Person, Submitter
from formgate.persistence.work import TenantWork
from formgate.services.audience.columns import WithAudience
from formgate.services.audience.roster import audience_of
from formgate.services.directory import Directory, Invitee
from formgate.services.exports.profile import Profile

_ENDINGS = {Phase.CLOSED: ParticipantState.CLOSED, Phase.COMPLETED: ParticipantState.COMPLETED}


class AudienceDirectory(Directory):
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def require(self) -> None:
        return None

    async def person(
        self, work: TenantWork, form_id: int, name: str, *, is_test: bool = False
    ) -> Person | None:
        # Under either key, so that a form without an audience costs one statement.
        found = await work.participants.by_identifier(form_id, {name, normal_email(name)})
        if not found:
            return None
        audience = await audience_of(work, form_id)
        person = found.get(audience.match_key.matching(name) or "")
        counts = person is not None and (is_test or not person.is_test)
        return await _as_person(work, audience, person) if person and counts else None

    async def invitee(self, work: TenantWork, form_id: int, token: str) -> Invitee | None:
        if (holder := await self._holder(work, form_id, token, to_change=True)) is None:
            return None
        person = await _as_person(work, await audience_of(work, form_id), holder)
        return Invitee(person, partial(self._tokens.personal_token, holder, named_issuer(token)))

    async def accepts(self, work: TenantWork, form_id: int, token: str) -> bool:
        return await self._holder(work, form_id, token, to_change=False) is not None

    async def variable_names(self, work: TenantWork, form_id: int) -> Collection[str]:
        audience = await work.audiences.get(form_id)
        return audience.variable_names if audience else ()

    async def shared_names(self, work: TenantWork, form_id: int) -> Collection[str]:
        audience = await work.audiences.get(form_id)
        return [p.variable_name for p in audience.properties if p.is_shared] if audience else ()

    async def with_columns(self, work: TenantWork, form_id: int, profile: Profile) -> Profile:
        return WithAudience(profile, await audience_of(work, form_id))

    async def prepare_erasure(self, work: TenantWork, form_id: int, ids: Collection[int]) -> None:
        await work.participants.lock_respondents(form_id, ids)

    async def note_erasure(
        self, work: TenantWork, form_id: int, erased: Sequence[Submission]
    ) -> None:
        """Or retention would have those who answered reminded again. One from the trash was
        taken back before, so its person may answer anew."""
        counted = [s for s in erased if not s.is_test and s.deleted_at is None]
        for phase, state in _ENDINGS.items():
            if keys := [s.person_key for s in counted if s.person_key and s.phase is phase]:
                await work.participants.mark_ended(form_id, keys, state)

    async def _holder(
        self, work: TenantWork, form_id: int, token: str, *, to_change: bool
    ) -> Participant | None:
        person_id, submission_id = named_person(token) or (NO_ID, NO_ID)
        person = await work.participants.get(person_id, to_change=to_change)
        if person is None or person.form_id != form_id or person.link_issued_at is None:
            return None
        is_theirs = self._tokens.accepts(
            token, lambda key: key.personal_token(person, named_issuer(token), submission_id)
        )
        return person if is_theirs else None


async def _as_person(work: TenantWork, audience: Audience, person: Participant) -> Person:
    submitter, values = await submitter_for(work, audience, person), audience.values(person)
    return Person(submitter, Document.of(values), person.is_test, bool(person.ended_as))


async def submitter_for(work: TenantWork, audience: Audience, person: Participant) -> Submitter:
    """A member is the same submitter by their link as when they are signed in."""
    is_address = audience.match_key is MatchKey.EMAIL
    member = await work.users.with_email(person.identifier) if is_address else None
    return Submitter.of(member) if member else Submitter(person.identifier, is_exact=not is_address)
