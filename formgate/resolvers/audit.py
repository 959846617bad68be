import strawberry

from formgate.schema.audit import AuditAction, AuditEntry, AuditFilter, audit_filter
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.schema.paging import Page, PageInput, page_of, page_request


@strawberry.type
class Query:
    @strawberry.field
    def audit_actions(self, info: Info) -> list[AuditAction]:
        actions = info.context.access.audit.actions(info.context.caller)
        return [AuditAction(name=name.value, description=text) for name, text in actions.items()]

    @field("Newest first. `search` is text in the subject, the detail or the actor's addresses.")
    async def audit_log(
        self,
        info: Info,
        search: str | None = None,
        filter: AuditFilter | None = None,
        page: PageInput | None = None,
    ) -> Page[AuditEntry]:
        found = await info.context.access.audit.page(
            info.context.caller, audit_filter(search, filter), page_request(page)
        )
        return page_of(found, AuditEntry.of)
