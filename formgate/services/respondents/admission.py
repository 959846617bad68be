"""Who may begin a response, and which one a token opens. The form's code says which tenant."""

from dataclasses import dataclass, replace
from datetime import datetime

from formgate.auth.callers import Caller
from formgate.auth.form_rules import FormAction, require_for_forms
from formgate.auth.tokens import Tokens, named_issuer, named_link_id, named_person, named_submission
from formgate.domain.clock import Clock
from formgate.domain.errors import (
    ClosedError,
    ExpiredError,
    NotFoundError,
)
from formgate.domain.forms import Availability, Form
from formgate.domain.history import Editor, EditorKind
from formgate.domain.permissions import Permission
from formgate.domain.statuses import Phase
from formgate.domain.submission_links import SubmissionLink
from formgate.domain.submissions import Lifetimes, Submission
from formgate.domain.submitters import Personalization, Submitter
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.issuers import Issuers
from formgate.services.directory import Directory
from formgate.services.submissions.one_per_person import sole_id

_ANSWERED = "You have answered this form already."


class VenueChangedError(Exception):
    """The form must be read again."""


@dataclass(frozen=True, slots=True)
class Venue:
    form: Form
    lifetimes: Lifetimes
    # It is as an earlier request saw it, and counts only once the write has confirmed it.
    is_remembered: bool = False

    async def confirm(self, work: TenantWork) -> None:
        held = await work.forms.hold(self.form.id)
        now = held and (held.form.revision, held.form.lifetimes(held.tenant))
        if now != (self.form.revision, self.lifetimes):
            raise VenueChangedError


@dataclass(frozen=True, slots=True)
class Holding:
    """A submission, and by what right someone has it."""

    submission: Submission
    link: SubmissionLink | None = None
    # Of a token that has expired. It can't read the answers, only replace them.
    expired_generation: int | None = None
    is_new: bool = False
    # Of a personal link's holder, who never learns the resume token.
    personal_token: str | None = None
    # Of a personal link whose issuer may no longer read answers, and may still have the link.
    is_write_only: bool = False

    def concealed(self) -> "Holding":
        """As it may be shown where the stored answers aren't the ones that were just sent."""
        if self.is_write_only and (self.submission.answers.value or self.submission.phase.is_final):
            return replace(self, expired_generation=self.submission.token_generation)
        return self

    @property
    def is_expired(self) -> bool:
        return self.expired_generation is not None

    @property
    def link_id(self) -> int | None:
        return self.link.id if self.link else None

    @property
    def editor(self) -> Editor:
        return Editor(EditorKind.LINK if self.link else EditorKind.RESPONDENT, self.link_id)

    def may_amend(self, venue: Venue, now: datetime) -> bool:
        """Whether they may change it although it is complete."""
        if self.submission.phase is not Phase.COMPLETED or self.is_expired or self.is_write_only:
            return False
        if self.link:
            return self.link.can_edit
        is_open = venue.form.availability(now) is Availability.OPEN
        return venue.lifetimes.outlasts_completion and is_open

    def may_write(self, venue: Venue, now: datetime) -> bool:
        if self.submission.phase.is_final:
            return self.may_amend(venue, now)
        return self.link.can_edit if self.link else not self.is_expired


class Admission:
    def __init__(
        self, db: Database, tokens: Tokens, issuers: Issuers, directory: Directory, clock: Clock
    ) -> None:
        self._db = db
        self._issuers = issuers
        self._directory = directory
        self._tokens = tokens
        self._clock = clock

    async def find(self, form_code: str) -> Venue:
        async with self._db.lookup() as lookup:
            found = await lookup.form(form_code.strip().lower())
        if found is None:
            raise unavailable()
        form, tenant = found
        return Venue(form, form.lifetimes(tenant))

    async def begin(
        self,
        work: TenantWork,
        caller: Caller,
        form: Form,
        version_id: int | None,
        *,
        is_test: bool,
        to_change: bool,
    ) -> Holding:
        """Or their one response, where the form allows no second."""
        form = await _held(work, form) if to_change else form
        active_version_id, now = version_to_answer(caller, form), self._clock()
        if is_test:
            require_for_forms(caller, FormAction.TEST)
            if caller.tenant_id != form.tenant_id:
                raise unavailable()
        if version_id is not None and version_id != active_version_id:
            version = (await work.versions.by_id([version_id])).get(version_id)
            if version is None or version.form_id != form.id:
                raise NotFoundError("This form has no such version.", ["versionId"])
        new = Submission(
            self._db.new_id(), form.id, version_id or active_version_id, now, now, is_test
        )
        # A public form is anonymous, whoever happens to be signed in.
        if is_test or not form.is_public:
            new.assign(Submitter.of(caller.require_user()), is_limited=form.limit_one_per_person)
        name = None if is_test else new.submitter
        person = await self._directory.person(work, form.id, name) if name else None
        if person:
            new.personalize(person, Personalization.SIGNED_IN)
        own = await _own(work, new, to_change)
        if own is None and person and person.has_ended:
            raise ClosedError(_ANSWERED, ["formCode"])
        holding = Holding(own) if own else Holding(new, is_new=True)
        self._check_hours(form, holding)
        return holding

    async def redeem(self, work: TenantWork, form: Form, link_token: str) -> Holding:
        """The one response of the link's person. It is all the authority needed."""
        form, now = await _held(work, form), self._clock()
        invitee = await self._directory.invitee(work, form.id, link_token)
        if not form.is_enabled or form.active_version_id is None:
            raise unavailable()
        if invitee is None:
            raise NotFoundError("This link is not valid, or was withdrawn.", ["linkToken"])
        new = Submission(self._db.new_id(), form.id, form.active_version_id, now, now)
        new.personalize(invitee.person, Personalization.LINK)
        own = await _own(work, new, to_change=True)
        if own is None and invitee.person.has_ended:
            raise ClosedError(_ANSWERED, ["linkToken"])
        if own and not (own.personalization or own.phase.is_final):
            own.personalize(invitee.person, Personalization.LINK)
        holding = await self._personal(work, own or new, invitee.token_for((own or new).id))
        self._check_hours(form, holding)
        return replace(holding, is_new=own is None)

    async def resume(
        self, work: TenantWork, caller: Caller, form: Form, token: str, *, to_change: bool
    ) -> Holding:
        """The token is all the authority needed, on a private form too."""
        if not form.is_enabled:
            raise unavailable()
        if (link_id := named_link_id(token)) is not None:
            return await self._by_link(work, form, link_id, token, to_change)
        if named := named_person(token):
            return await self._by_person(work, form, named[1], token, to_change)
        submission_id, generation = named_submission(token)
        submission = await _get(work, submission_id, to_change)
        if (
            submission is None
            or submission.form_id != form.id
            or not self._tokens.accepts(token, lambda key: key.resume_token(submission, generation))
        ):
            raise _no_response()
        member_id = submission.submitter_id
        is_own = member_id == caller.user_id and caller.tenant_id == form.tenant_id
        if member_id and not is_own:
            member = (await work.users.by_id([member_id])).get(member_id)
            if member is None or member.is_locked:
                raise _no_response()
        holding = Holding(submission) if is_own else self.holding_of(submission, generation)
        self._check_hours(form, holding)
        return holding

    def holding_of(self, submission: Submission, generation: int) -> Holding:
        is_replaced = generation != submission.token_generation
        is_expired = is_replaced or submission.has_expired_token(self._clock())
        return Holding(submission, expired_generation=generation if is_expired else None)

    def token_of(self, holding: Holding) -> str:
        if holding.personal_token:
            return holding.personal_token
        if holding.link:
            return self._tokens.submission_link_token(holding.link)
        generation = holding.expired_generation or holding.submission.token_generation
        return self._tokens.resume_token(holding.submission, generation)

    async def _personal(self, work: TenantWork, submission: Submission, token: str) -> Holding:
        """It doesn't expire before the end. After it, a forwarded mail shows no answers."""
        holding, issuer = Holding(submission), named_issuer(token)
        if submission.phase.is_final:
            holding = self.holding_of(submission, submission.token_generation)
        may_read = issuer is None or await self._issuers.may_read_answers(work, issuer)
        return replace(holding, personal_token=token, is_write_only=not may_read)

    async def _by_person(
        self, work: TenantWork, form: Form, submission_id: int, token: str, to_change: bool
    ) -> Holding:
        is_theirs = await self._directory.accepts(work, form.id, token)
        submission = await _get(work, submission_id, to_change) if is_theirs else None
        if submission is None:
            raise _no_response()
        holding = await self._personal(work, submission, token)
        self._check_hours(form, holding)
        return holding

    async def _by_link(
        self, work: TenantWork, form: Form, link_id: int, token: str, to_change: bool
    ) -> Holding:
        named = await work.submission_links.get(link_id)
        if not (
            named and self._tokens.accepts(token, lambda key: key.submission_link_token(named))
        ):
            raise _no_response()
        submission = await _get(work, named.submission_id, to_change)
        # Again, since revoking holds the submission's row and may have been waited for.
        link = await self._issuers.link(work, link_id)
        if submission is None or link is None or submission.form_id != form.id:
            raise _no_response()
        if not link.is_live(self._clock()):
            raise ExpiredError("This link has expired or was withdrawn.", ["resumeToken"])
        return Holding(submission, link)

    def _check_hours(self, form: Form, holding: Holding) -> None:
        state, submission = form.availability(self._clock()), holding.submission
        if state is Availability.OPEN or submission.is_test or submission.phase.is_final:
            return
        is_early = state is Availability.NOT_YET_OPEN
        raise ClosedError(
            f"This form {'is not open yet' if is_early else 'has closed'}.", ["formCode"]
        )


async def _held(work: TenantWork, form: Form) -> Form:
    """As it is now, and will stay until a submission has been added."""
    if (held := await work.forms.hold(form.id)) is None:
        raise unavailable()
    return held.form


async def _own(work: TenantWork, new: Submission, to_change: bool) -> Submission | None:
    own_id = await sole_id(work, new, to_change=to_change)
    own = await _get(work, own_id, to_change) if own_id else None
    # It may have been marked as a test while its row was waited for.
    return None if own is None or own.is_test else own


async def _get(work: TenantWork, submission_id: int, to_change: bool) -> Submission | None:
    get = work.submissions.get_for_update if to_change else work.submissions.get
    return await get(submission_id)


def version_to_answer(caller: Caller, form: Form) -> int:
    """The active version, if this caller may start answering it."""
    if not form.is_enabled or form.active_version_id is None:
        raise unavailable()
    if not form.is_public:
        if caller.token_refused:
            caller.require_user()
        if caller.tenant_id != form.tenant_id or not caller.can(Permission.SUBMISSIONS_CREATE):
            raise unavailable()
    return form.active_version_id


def unavailable() -> NotFoundError:
    """One answer for a form that is missing, unpublished, disabled or private."""
    return NotFoundError("This form is not available.", ["formCode"])


def expired() -> ExpiredError:
    return ExpiredError("This response was left for too long to be resumed.", ["resumeToken"])


def _no_response() -> NotFoundError:
    return NotFoundError("No response to this form has this token.", ["resumeToken"])
