"""Lists uploads, and gives them out."""

from collections.abc import AsyncIterable, Collection
from dataclasses import dataclass, replace

from formgate.adapters.files import FileStore
from formgate.adapters.zips import zipped
from formgate.auth.callers import Caller
from formgate.auth.form_rules import SubmissionAction, require_for_submissions
from formgate.auth.tokens import DOWNLOAD_LIFETIME, FileGrant, Tokens
from formgate.domain.clock import Clock
from formgate.domain.documents import EMPTY
from formgate.domain.errors import LimitExceededError, NotFoundError
from formgate.domain.permissions import Permission
from formgate.domain.sessions import Origin
from formgate.domain.submissions import Submission
from formgate.domain.uploads import Upload, megabytes, upload_key
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.access.callers import Callers
from formgate.services.access.issuers import Issuers
from formgate.services.uploads.archives import Archives
from formgate.services.uploads.references import named_in
from formgate.services.urls import Urls


@dataclass(frozen=True, slots=True)
class Offered:
    name: str
    media_type: str
    size: int | None
    chunks: AsyncIterable[bytes]


class UploadService:
    def __init__(
        self,
        db: Database,
        files: FileStore,
        archives: Archives,
        callers: Callers,
        issuers: Issuers,
        tokens: Tokens,
        clock: Clock,
        urls: Urls,
    ) -> None:
        self._db = db
        self._files = files
        self._archives = archives
        self._callers = callers
        self._issuers = issuers
        self._tokens = tokens
        self._clock = clock
        self._urls = urls

    async def get(self, caller: Caller, upload_id: int) -> Upload | None:
        require_for_submissions(caller, SubmissionAction.VIEW)
        async with self._db.read(caller.tenant_id) as work:
            upload = await work.uploads.get(upload_id)
            if upload is None or not (upload.is_stored and upload.submission_id):
                return None
            submission = await work.submissions.get(upload.submission_id, or_deleted=True)
        return upload if submission else None

    async def of_submissions(self, caller: Caller, ids: Collection[int]) -> dict[int, list[Upload]]:
        require_for_submissions(caller, SubmissionAction.VIEW)
        async with self._db.read(caller.tenant_id) as work:
            return await work.uploads.of_submissions(ids)

    async def of_response(self, tenant_id: int, submission: Submission) -> list[Upload]:
        """For someone who has been shown its answers."""
        async with self._db.read(tenant_id) as work:
            return named_in(await work.uploads.of_submission(submission.id), submission.answers)

    async def own_content(self, caller: Caller, upload_id: int, most: int) -> bytes:
        """Of a file that the caller brought for an import."""
        async with self._db.read(caller.tenant_id) as work:
            await own_upload(work, caller, upload_id, most)
        if (stored := await self._files.read(upload_key(caller.tenant_id, upload_id))) is None:
            raise no_such_upload()
        return b"".join([chunk async for chunk in stored.chunks])

    def url(self, upload: Upload) -> str:
        return self._urls.upload(upload)

    def download_url(self, grant: FileGrant) -> str:
        token = self._tokens.file.issue(grant, self._clock() + DOWNLOAD_LIFETIME)
        return self._urls.file(token)

    async def by_link(self, token: str) -> Offered | None:
        if (verified := self._tokens.file.verify(token)) is None:
            return None
        grant, expires_at = verified
        if grant.credential:
            caller = await self._callers.holding(grant.credential, expires_at, Origin())
            needed = (
                Permission.SUBMISSIONS_VIEW if grant.upload_id else Permission.SUBMISSIONS_EXPORT
            )
            if not (caller and caller.can(needed)):
                return None
        return await self.offer(grant)

    async def offer(self, grant: FileGrant) -> Offered | None:
        async with self._db.read(grant.tenant_id) as work:
            link = await self._issuers.link(work, grant.link_id) if grant.link_id else None
            submission = await work.submissions.get(grant.submission_id, or_deleted=not link)
            upload = await work.uploads.get(grant.upload_id) if grant.upload_id else None
        if submission is None or (link and not link.is_live(self._clock())):
            return None
        if grant.upload_id is None:
            # A respondent may have withdrawn what was set aside, so only staff get it.
            shown = replace(submission, set_aside_answers=EMPTY) if link else submission
            archive = zipped(self._archives.of_one(grant.tenant_id, shown))
            return Offered(f"response-{submission.id}.zip", "application/zip", None, archive)
        if upload is None or not upload.is_stored:
            return None
        stored = await self._files.read(upload_key(grant.tenant_id, upload.id))
        return (
            Offered(upload.name, upload.media_type, stored.size, stored.chunks) if stored else None
        )


async def own_upload(work: TenantWork, caller: Caller, upload_id: int, most: int) -> Upload:
    upload = await work.uploads.get(upload_id)
    if not (upload and upload.is_stored and upload.owner_id == caller.user_id):
        raise no_such_upload()
    if upload.size > most:
        raise LimitExceededError(f"This file may have {megabytes(most)}.")
    return upload


def no_such_upload() -> NotFoundError:
    return NotFoundError("You have no such upload. One is kept for a day.", ["uploadId"])
