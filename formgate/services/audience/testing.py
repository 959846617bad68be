"""Test submissions as a person. They leave that person's link and their one response alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.auth.tokens import Tokens, named_link_id
from formgate.domain.audience.people import Audience, Participant, ParticipantFilter
from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError, InvalidError, LimitExceededError, NotFoundError
from formgate.domain.ids import NO_ID
from formgate.domain.permissions import Permission
from formgate.domain.submission_links import SubmissionLink
from formgate.domain.submissions import Submission
from formgate.domain.submitters import Person, Personalization, Submitter
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.issuers import Issuers
from formgate.services.audience.roster import (
    changing,
    check_count,
    existing_person,
    named_people,
)
from formgate.services.forms import existing
from formgate.services.urls import Urls

MAX_TEST_LINKS = 500
_LIFETIME = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class TestLink:
    audience: Audience
    person: Participant
    link: SubmissionLink
    token: str
    url: str


class TestingService:
    def __init__(
        self, db: Database, issuers: Issuers, tokens: Tokens, urls: Urls, clock: Clock
    ) -> None:
        self._db = db
        self._issuers = issuers
        self._tokens = tokens
        self._urls = urls
        self._clock = clock

    async def open_as(self, caller: Caller, form_id: int, person_id: int) -> TestLink:
        require_for_forms(caller, FormAction.TEST_AS_PERSON)
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            found = await work.participants.by_id(form_id, [person_id])
            person = existing_person(found.get(person_id), "participantId")
            return (await self._open(work, caller, audience, [person]))[0]

    async def create_links(
        self, caller: Caller, form_id: int, ids: Sequence[int] | None
    ) -> list[TestLink]:
        """They are for handing out, so never with a real person's values."""
        require_for_forms(caller, FormAction.TEST_AS_PERSON)
        check_count(ids or (), MAX_TEST_LINKS)
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            if ids is None:
                where = ParticipantFilter(is_test=True)
                people = await work.participants.after(audience, where, "", MAX_TEST_LINKS + 1)
            else:
                people = await named_people(work, form_id, ids)
            if len(people) > MAX_TEST_LINKS:
                raise LimitExceededError(f"Make at most {MAX_TEST_LINKS} test links at once.")
            for index, person in enumerate(people):
                if not person.is_test:
                    message = f"{person.identifier} is a real person."
                    raise InvalidError(message, ["participantIds", index])
            return await self._open(
                work, caller, audience, list({p.id: p for p in people}.values())
            )

    async def start_over(self, caller: Caller, form_id: int, token: str) -> TestLink:
        """By its token, so that nobody discards another's test."""
        require_for_forms(caller, FormAction.TEST_AS_PERSON)
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            old = await self._test_of(work, token)
            if old is None or old.form_id != form_id or old.submitter is None:
                raise NotFoundError("No test as a person has this token.", ["token"])
            found = await work.participants.by_identifier(form_id, [old.submitter])
            person = existing_person(found.get(old.submitter), "token")
            old.delete(caller.editor, self._clock())
            await work.submissions.save(old)
            return (await self._open(work, caller, audience, [person]))[0]

    async def _test_of(self, work: TenantWork, token: str) -> Submission | None:
        link = await work.submission_links.get(named_link_id(token) or NO_ID)
        if not (link and link.can_edit and link.is_live(self._clock())):
            return None
        if not self._tokens.accepts(token, lambda key: key.submission_link_token(link)):
            return None
        found = await work.submissions.get_for_update(link.submission_id)
        return found if found and found.personalization is Personalization.TEST else None

    async def _open(
        self, work: TenantWork, caller: Caller, audience: Audience, people: list[Participant]
    ) -> list[TestLink]:
        form, now = existing(await work.forms.get(audience.form_id), "formId"), self._clock()
        if form.active_version_id is None or not form.is_enabled:
            raise ConflictError("Publish and enable the form first.", ["formId"])
        await self._issuers.require_stored(work, caller, frozenset({Permission.FORMS_EDIT}))
        opened = []
        for person in people:
            new = Submission(self._db.new_id(), form.id, form.active_version_id, now, now, True)
            values = Document.of(audience.values(person))
            new.personalize(Person(Submitter(person.identifier), values), Personalization.TEST)
            link = SubmissionLink(
                id=self._db.new_id(),
                submission_id=new.id,
                can_edit=True,
                can_export=False,
                note="Test link",
                created_at=now,
                expires_at=now + _LIFETIME,
                issuer=caller.issuer,
                is_for_test=True,
            )
            await work.submissions.add(new)
            await work.submission_links.add(link)
            token = self._tokens.submission_link_token(link)
            url = self._urls.submission_link(form.code, token)
            opened.append(TestLink(audience, person, link, token, url))
        return opened
