"""What a respondent may read of a form."""

from functools import partial

from formgate.adapters.captcha import Captcha
from formgate.auth.callers import Caller
from formgate.domain.clock import Clock
from formgate.domain.data_lists import DataList
from formgate.domain.documents import Document
from formgate.domain.errors import NotFoundError
from formgate.domain.forms import Availability, Form
from formgate.persistence.database import Database
from formgate.persistence.work import TenantWork
from formgate.services.compiled import Compiled
from formgate.services.directory import Directory
from formgate.services.respondents.admission import Admission, version_to_answer
from formgate.services.respondents.requests import Published
from formgate.surveyjs.variables import variables_read_by


class PublicForms:
    def __init__(
        self,
        db: Database,
        admission: Admission,
        directory: Directory,
        captcha: Captcha | None,
        clock: Clock,
    ) -> None:
        self._db = db
        self._admission = admission
        self._directory = directory
        self._variables_read = Compiled(variables_read_by)
        self._captcha = captcha
        self._clock = clock

    async def published(self, caller: Caller, form_code: str) -> Published | None:
        found = await self._find(caller, form_code)
        is_open = found and found.form.availability(self._clock()) is Availability.OPEN
        return found if is_open else None

    async def availability(self, caller: Caller, code: str) -> tuple[Form, Availability] | None:
        if (found := await self._find(caller, code)) is None:
            return None
        form, state = found.form, found.form.availability(self._clock())
        async with self._db.read(form.tenant_id) as work:
            is_full = any(q.stops_everyone for q in await work.quotas.of_form(form.id))
        return form, Availability.FULL if is_full and state is Availability.OPEN else state

    async def definition(self, published: Published) -> Document:
        async with self._db.read(published.form.tenant_id) as work:
            return await work.versions.definition(published.version_id)

    async def variables(self, published: Published, frozen: Document) -> Document:
        """Those of a person's values that the version reads, or that staff have shared."""
        if not frozen.value:
            return frozen
        load = partial(self.definition, published)
        sent = await self._variables_read.get(published.version_id, load)
        async with self._db.read(published.form.tenant_id) as work:
            shared = await self._directory.shared_names(work, published.form.id)
        sent |= {name.lower() for name in shared}
        return Document.of({k: value for k, value in frozen.value.items() if k.lower() in sent})

    async def theme(self, form: Form) -> Document | None:
        if form.theme_id is None:
            return None
        async with self._db.read(form.tenant_id) as work:
            return (await work.library.contents([form.theme_id])).get(form.theme_id)

    @property
    def has_captcha(self) -> bool:
        return self._captcha is not None

    def captcha(self, caller: Caller, form: Form) -> Captcha | None:
        """The one that this caller must pass."""
        is_member = caller.tenant_id == form.tenant_id
        return self._captcha if form.requires_captcha and not is_member else None

    async def data_list(
        self, caller: Caller, form_code: str, token: str | None, key: str
    ) -> tuple[int, DataList] | None:
        """With its tenant's id. Only a list that the respondent's own version names."""
        try:
            form = (await self._admission.find(form_code)).form
            async with self._db.read(form.tenant_id) as work:
                version_id = await self._version_id(work, caller, form, token)
                is_named = await work.data_lists.is_named_by(key, form.id, version_id)
                found = (await work.data_lists.by_key([key])).get(key) if is_named else None
        except NotFoundError:
            return None
        return (form.tenant_id, found) if found and found.is_active else None

    async def _version_id(
        self, work: TenantWork, caller: Caller, form: Form, token: str | None
    ) -> int:
        admit = self._admission
        if token is None:
            holding = await admit.begin(work, caller, form, None, is_test=False, to_change=False)
        else:
            holding = await admit.resume(work, caller, form, token, to_change=False)
        if holding.is_expired:
            version_to_answer(caller, form)
        return holding.submission.version_id

    async def _find(self, caller: Caller, form_code: str) -> Published | None:
        try:
            form = (await self._admission.find(form_code)).form
            return Published(form, version_to_answer(caller, form))
        except NotFoundError:
            return None
