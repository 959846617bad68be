from collections.abc import AsyncGenerator

from formgate.adapters.files import FileStore, StoredFile
from formgate.auth.callers import Caller, Permission
from formgate.auth.tokens import Tokens
from formgate.domain.clock import Clock
from formgate.domain.errors import ConflictError, NotFoundError
from formgate.domain.jobs import Job, JobFile, JobKind, JobStatus, job_folder, job_notice
from formgate.persistence.database import Database
from formgate.services.live import Live

# Whoever may start a kind of job may also watch it, cancel it and take its file.
_PERMISSION = {
    JobKind.EXPORT: Permission.SUBMISSIONS_EXPORT,
    JobKind.REBUILD_FLAT_ROWS: Permission.FORMS_EDIT,
}


class JobService:
    def __init__(
        self, db: Database, files: FileStore, live: Live, tokens: Tokens, clock: Clock, url: str
    ) -> None:
        self._db = db
        self._files = files
        self._live = live
        self._tokens = tokens
        self._clock = clock
        self._public_url = url

    async def get(self, caller: Caller, job_id: int) -> Job | None:
        caller.require_user()
        job = await self._unexpired(caller.tenant_id, job_id)
        if job:
            caller.require(_PERMISSION[job.kind])
        return job

    async def cancel(self, caller: Caller, job_id: int) -> Job:
        job = _existing(await self.get(caller, job_id))
        async with self._db.write(caller.tenant_id) as work:
            await work.jobs.cancel(job.id)
            job = _existing(await work.jobs.get(job.id))
        if job.status is not JobStatus.CANCELED:
            raise ConflictError("The job has already finished.", ["id"])
        return job

    async def watch(self, caller: Caller, job_id: int) -> AsyncGenerator[Job, None]:
        with self._live.follow(caller, job_notice(job_id).topic) as changes:
            last_state = None
            while True:
                job = _existing(await self.get(caller, job_id))
                state = (job.status, job.progress, job.attempt_count)
                if state != last_state:
                    last_state = state
                    yield job
                if job.is_finished:
                    return
                await changes()

    def download_url(self, job: Job) -> str | None:
        """Only for a job that `get` has shown to the caller: the link itself needs no sign-in."""
        if job.file is None:
            return None
        token, _ = self._tokens.download.issue(job.tenant_id, job.id)
        return f"{self._public_url}/downloads/{token}"

    async def download(self, token: str) -> tuple[JobFile, StoredFile] | None:
        grant = self._tokens.download.verify(token)
        if grant is None:
            return None
        job = await self._unexpired(grant.tenant_id, grant.subject_id)
        if job is None or job.file is None:
            return None
        stored = await self._files.read(job.file.key)
        return (job.file, stored) if stored else None

    async def remove_expired(self) -> None:
        async with self._db.platform(write=False) as platform:
            tickets = await platform.expired_jobs(self._clock())
        for ticket in tickets:
            # The files go first: without the row, nothing would come back for them.
            await self._files.remove(job_folder(ticket.tenant_id, ticket.job_id))
            async with self._db.write(ticket.tenant_id) as work:
                await work.jobs.delete(ticket.job_id)

    async def _unexpired(self, tenant_id: int, job_id: int) -> Job | None:
        async with self._db.read(tenant_id) as work:
            job = await work.jobs.get(job_id)
        return job if job and job.expires_at > self._clock() else None


def _existing(job: Job | None) -> Job:
    if job is None:
        raise NotFoundError("There is no such job.", ["id"])
    return job
