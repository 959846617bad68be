"""A form's people as CSV. It is made while it is sent, so that no file ever holds their links."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from formgate.adapters.sheets.csv import line
from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, form_actions
from formgate.auth.tokens import DOWNLOAD_LIFETIME, PeopleDownload, Tokens
from formgate.domain.audience.mapping import LINK_HEADING, STATE_HEADING, TEST_HEADING
from formgate.domain.audience.people import Audience, Participant, ParticipantFilter, Standing
from formgate.domain.audience.properties import PropertyType
from formgate.domain.audit import Action
from formgate.domain.clock import Clock
from formgate.domain.errors import UnauthenticatedError
from formgate.domain.forms import Form
from formgate.domain.issuers import Issuer
from formgate.domain.sessions import Origin
from formgate.persistence.database import Database
from formgate.services.access.callers import Callers
from formgate.services.audience.columns import cells_of, columns_for
from formgate.services.audience.links import PersonalLinks
from formgate.services.audience.roster import (
    BATCH_SIZE,
    audit,
    changing,
    check_filter,
    require_managing,
)
from formgate.services.exports import CSV_TYPE, file_name
from formgate.services.uploads.reading import Offered
from formgate.services.urls import Urls


class PeopleDownloads:
    def __init__(
        self,
        db: Database,
        callers: Callers,
        personal_links: PersonalLinks,
        tokens: Tokens,
        urls: Urls,
        clock: Clock,
    ) -> None:
        self._db = db
        self._callers = callers
        self._personal_links = personal_links
        self._tokens = tokens
        self._urls = urls
        self._clock = clock

    async def prepare(
        self, caller: Caller, form_id: int, where: ParticipantFilter, *, with_links: bool
    ) -> str:
        """Gives its address. Links are issued now, so that the download changes nothing."""
        require_managing(caller)
        if with_links:
            await self._personal_links.require_issuing(caller)
        if caller.credential is None:
            raise UnauthenticatedError("Sign in first.")
        async with changing(self._db, caller.tenant_id, form_id) as (work, audience):
            check_filter(audience, where)
            detail = "With their personal links." if with_links else ""
            await audit(work, caller, Action.PEOPLE_EXPORTED, form_id, detail)
        if with_links and not where.is_test:
            await self._issue_links(caller.tenant_id, form_id, replace(where, is_test=False))
        wanted = PeopleDownload(caller.credential, form_id, where, with_links)
        return self._urls.people(
            self._tokens.people.issue(wanted, self._clock() + DOWNLOAD_LIFETIME)
        )

    async def offer(self, token: str, origin: Origin) -> Offered | None:
        if (grant := self._tokens.people.verify(token)) is None:
            return None
        wanted, expires_at = grant
        caller = await self._callers.holding(wanted.credential, expires_at, origin)
        needed = FormAction.SEND_PERSONAL_LINKS if wanted.with_links else FormAction.MANAGE_AUDIENCE
        if caller is None or needed not in form_actions(caller):
            return None
        async with self._db.read(caller.tenant_id) as work:
            form = await work.forms.get(wanted.form_id)
            audience = await work.audiences.get(wanted.form_id)
        if form is None or audience is None:
            return None
        name = file_name(f"{form.name} people", self._clock(), ".csv")
        return Offered(name, CSV_TYPE, None, self._chunks(form, audience, wanted, caller.issuer))

    async def _issue_links(self, tenant_id: int, form_id: int, where: ParticipantFilter) -> None:
        last = ""
        while True:
            async with changing(self._db, tenant_id, form_id) as (work, audience):
                people = await work.participants.after(audience, where, last, BATCH_SIZE)
                await work.participants.issue_links([p.id for p in people], self._clock())
            if len(people) < BATCH_SIZE:
                return
            last = people[-1].identifier

    async def _chunks(
        self, form: Form, audience: Audience, wanted: PeopleDownload, issuer: Issuer
    ) -> AsyncIterator[bytes]:
        # The header comes first, so it has room for choices that are no longer listed.
        columns = [
            column
            for each in audience.properties
            if each is not audience.key_property
            for column in columns_for(each, has_others=each.type is PropertyType.MULTIPLE_CHOICE)
        ]

        def line_of(person: Participant, standing: Standing) -> str:
            cells = [person.identifier, *cells_of(columns, audience.values(person))]
            cells += [person.is_test, standing.state.value]
            if wanted.with_links:
                link = self._personal_links.of(form, person, issuer)
                cells.append(person.link_issued_at and link.url)
            return line(cells)

        def text(people: list[Participant], standings: dict[int, Standing]) -> bytes:
            return "".join(
                line_of(p, standings[p.id]) for p in people if p.id in standings
            ).encode()

        headings = [audience.match_key.value, *(column.key for column, _ in columns), TEST_HEADING]
        headings += [STATE_HEADING, *[LINK_HEADING] * wanted.with_links]
        yield line(headings).encode("utf-8-sig")
        last = ""
        while True:
            async with self._db.read(form.tenant_id) as work:
                await work.participants.expect_batches()
                people = await work.participants.after(audience, wanted.where, last, BATCH_SIZE)
                standings = await work.participants.standings([p.id for p in people])
            yield await asyncio.to_thread(text, people, standings)
            if len(people) < BATCH_SIZE:
                return
            last = people[-1].identifier
