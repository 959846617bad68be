"""What someone who answers a form can do. The form's code says which tenant it is."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from formgate.auth.callers import Caller
from formgate.auth.rules import FormAction, require_for_forms
from formgate.auth.tokens import Tokens, hash_secret, resumed_submission_id, same_secret
from formgate.domain.clock import Clock
from formgate.domain.documents import Document
from formgate.domain.errors import (
    ClosedError,
    ConflictError,
    InvalidError,
    NotFoundError,
    QuotaFullError,
    UserError,
)
from formgate.domain.forms import Form
from formgate.domain.permissions import Permission
from formgate.domain.submissions import (
    IDEMPOTENCY_KEY_LENGTHS,
    AnswerProblem,
    Judgement,
    Phase,
    Progress,
    Save,
    Submission,
)
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.checking import Checking
from formgate.services.quotas.conditions import Conditions
from formgate.services.quotas.places import Claim, QuotasChangedError

_Get = Callable[[int], Awaitable[Submission | None]]


@dataclass(frozen=True, slots=True)
class Published:
    """A version of a form that this respondent has been allowed to see."""

    form: Form
    version_id: int


@dataclass(frozen=True, slots=True)
class Reply:
    published: Published
    submission_id: int
    resume_token: str
    variables: Document
    progress: Progress
    # Why a save changed nothing, or didn't complete. The rest of the reply is the stored state.
    errors: tuple[UserError, ...] = ()


@dataclass(frozen=True, slots=True)
class SaveRequest:
    form_code: str
    save: Save
    resume_token: str | None
    version_id: int | None
    idempotency_key: str | None
    is_test: bool = False

    def __post_init__(self) -> None:
        key = self.idempotency_key
        if key is not None and len(key) not in IDEMPOTENCY_KEY_LENGTHS:
            raise InvalidError(
                "An idempotency key has 32 to 200 random characters. A UUID will do.",
                ["idempotencyKey"],
            )

    @property
    def key_hash(self) -> str | None:
        return self.idempotency_key and hash_secret(self.idempotency_key)

    @property
    def digest(self) -> str:
        save = self.save
        content = [save.answers.digest, save.current_page, save.complete, save.sequence]
        return Document.of([self.resume_token, self.version_id, self.is_test, *content]).digest


class RespondentService:
    def __init__(
        self, db: Database, checking: Checking, conditions: Conditions, tokens: Tokens, clock: Clock
    ) -> None:
        self._db = db
        self._checking = checking
        self._conditions = conditions
        self._tokens = tokens
        self._clock = clock

    async def published(self, caller: Caller, form_code: str) -> Published | None:
        try:
            form = await self._find(form_code)
            return Published(form, _version_to_answer(caller, form))
        except NotFoundError:
            return None

    async def definition(self, published: Published) -> Document:
        async with self._db.read(published.form.tenant_id) as work:
            return (await work.versions.definitions([published.version_id]))[published.version_id]

    async def open(
        self, caller: Caller, form_code: str, resume_token: str | None, *, is_test: bool = False
    ) -> Reply:
        form = await self._find(form_code)
        async with self._db.write(form.tenant_id) as work:
            if resume_token is None:
                submission = await self._begin(work, caller, form, None, is_test)
            else:
                submission = await self._resume(work.submissions.get_for_update, form, resume_token)
            submission.open(self._clock())
            await (work.submissions.save if resume_token else work.submissions.add)(submission)
        return self._reply(form, submission, submission.progress)

    async def save(self, caller: Caller, request: SaveRequest) -> Reply:
        form = await self._find(request.form_code)
        if not request.save.complete:
            return await self._store(caller, form, request, None, None)
        while True:
            with suppress(QuotasChangedError):
                return await self._complete(caller, form, request)

    async def _complete(self, caller: Caller, form: Form, request: SaveRequest) -> Reply:
        # The check holds no connection or lock. It reads only what a submission never changes.
        async with self._db.read(form.tenant_id) as work:
            if replay := await self._replay(work, form, request):
                return replay
            submission = await self._target(work, work.submissions.get, caller, form, request)
            quotas = await work.quotas.of_form(form.id)
        judgement, claim = await self._checking.judge(form, submission, request.save.answers), None
        if not (judgement.objections or submission.is_test):
            met = await self._conditions.met(
                form.tenant_id, quotas, submission, judgement.cleaned, self._clock()
            )
            claim = Claim(form.id, quotas, met)
        return await self._store(caller, form, request, judgement, claim)

    async def _store(
        self,
        caller: Caller,
        form: Form,
        request: SaveRequest,
        judgement: Judgement | None,
        claim: Claim | None,
    ) -> Reply:
        async with self._db.write(form.tenant_id) as work:
            if claim:
                await claim.hold(work)
            if key_hash := request.key_hash:
                await work.lock(f"receipt:{form.id}:{key_hash}")
                if replay := await self._replay(work, form, request):
                    return replay

            submissions, now = work.submissions, self._clock()
            submission = await self._target(work, submissions.get_for_update, caller, form, request)
            claim = None if submission.phase.is_final else claim
            is_over = claim is not None and not await claim.has_room(work)
            try:
                objections = submission.save(request.save, judgement, now, is_over_quota=is_over)
            except (ConflictError, ClosedError) as error:
                return self._reply(form, submission, submission.progress, error)
            if claim and not is_over:
                await claim.take(work)
            await (submissions.save if request.resume_token else submissions.add)(submission)
            if key_hash:
                receipt = submission.receipt(request.digest, objections)
                await work.receipts.add(form.id, key_hash, receipt, now)
        progress = submission.progress
        return self._reply(form, submission, progress, *_errors(progress, objections))

    async def _find(self, form_code: str) -> Form:
        async with self._db.lookup() as lookup:
            form = await lookup.form(form_code.strip().lower())
        if form is None:
            raise _unavailable()
        return form

    async def _target(
        self, work: TenantWork, get: _Get, caller: Caller, form: Form, request: SaveRequest
    ) -> Submission:
        if request.resume_token is None:
            return await self._begin(work, caller, form, request.version_id, request.is_test)
        return await self._resume(get, form, request.resume_token)

    async def _begin(
        self, work: TenantWork, caller: Caller, form: Form, version_id: int | None, is_test: bool
    ) -> Submission:
        active_version_id = _version_to_answer(caller, form)
        if is_test:
            require_for_forms(caller, FormAction.TEST)
            if caller.tenant_id != form.tenant_id:
                raise _unavailable()
        if version_id is None:
            version_id = active_version_id
        elif version_id != active_version_id:
            version = (await work.versions.by_id([version_id])).get(version_id)
            if version is None or version.form_id != form.id:
                raise NotFoundError("This form has no such version.", ["versionId"])
        return Submission.begin(
            self._db.new_id(), form.id, version_id, self._clock(), is_test=is_test
        )

    async def _resume(self, get: _Get, form: Form, resume_token: str) -> Submission:
        """The token is all the authority needed, on a private form too."""
        if not form.is_enabled:
            raise _unavailable()
        submission = await get(resumed_submission_id(resume_token))
        if (
            submission is None
            or submission.form_id != form.id
            or not same_secret(resume_token, self._tokens.resume_token(submission))
        ):
            raise NotFoundError("No response to this form has this token.", ["resumeToken"])
        return submission

    async def _replay(self, work: TenantWork, form: Form, request: SaveRequest) -> Reply | None:
        receipt = await work.receipts.get(form.id, request.key_hash) if request.key_hash else None
        if receipt is None:
            return None
        if receipt.input_digest != request.digest:
            raise ConflictError(
                "This idempotency key was used for a different save. Use a new key for each one.",
                ["idempotencyKey"],
            )
        submission = await work.submissions.get(receipt.submission_id)
        if submission is None:
            raise _unavailable()
        answers = submission.answers if receipt.phase.is_final else request.save.answers
        progress = Progress(receipt.phase, answers, receipt.current_page, receipt.sequence)
        return self._reply(form, submission, progress, *_errors(progress, receipt.objections))

    def _reply(
        self, form: Form, submission: Submission, progress: Progress, *errors: UserError
    ) -> Reply:
        return Reply(
            published=Published(form, submission.version_id),
            submission_id=submission.id,
            resume_token=self._tokens.resume_token(submission),
            variables=submission.variables,
            progress=progress,
            errors=errors,
        )


def _version_to_answer(caller: Caller, form: Form) -> int:
    """The active version, if this caller may start answering it."""
    if not form.is_enabled or form.active_version_id is None:
        raise _unavailable()
    if not form.is_public:
        if caller.token_refused:
            caller.require_user()
        if caller.tenant_id != form.tenant_id or not caller.can(Permission.SUBMISSIONS_CREATE):
            raise _unavailable()
    return form.active_version_id


def _errors(progress: Progress, objections: tuple[AnswerProblem, ...]) -> list[UserError]:
    """Of a save that was stored."""
    if progress.phase is Phase.CLOSED:
        return [QuotaFullError()]
    return [InvalidError(problem.message, ["answers", *problem.path]) for problem in objections]


def _unavailable() -> NotFoundError:
    """One answer for a form that is missing, unpublished, disabled or private."""
    return NotFoundError("This form is not available.", ["formCode"])
