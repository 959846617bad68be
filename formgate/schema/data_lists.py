from dataclasses import asdict
from datetime import datetime

import strawberry
from msgspec import UNSET, UnsetType
from strawberry.scalars import JSON

from formgate.auth.form_rules import EditAction, check_data_list
from formgate.auth.rules import allowed
from formgate.domain import data_lists
from formgate.domain.list_layouts import Layout, LayoutChoice
from formgate.schema.changes import KEEPS, given, not_cleared, optional_id
from formgate.schema.choices import ChoiceSearch, ListChoice, ListChoices
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.forms import Form
from formgate.schema.payloads import Payload
from formgate.services.library.data_lists import Imported, ListImport

_HOLDS = "`value`, `default` for the label, or the locale of further labels."
_SAMPLE_SIZE = 20


@strawberry.type(description="Choices that forms share.")
class DataList:
    id: strawberry.ID
    key: str = strawberry.field(
        description="A dropdown or a tag box names it in `dataList`. It never changes."
    )
    name: str
    description: str | None
    is_active: bool = strawberry.field(description="If not, respondents can't search it.")
    default_locale: str = strawberry.field(description="The language of the `default` labels.")
    locales: list[str] = strawberry.field(description="The further ones.")
    item_count: int
    revision: int
    modified_at: datetime
    entity: strawberry.Private[data_lists.DataList]

    @strawberry.field
    async def choices(self, info: Info, search: ChoiceSearch | None = None) -> ListChoices:
        search, tenant_id = search or ChoiceSearch(), info.context.caller.tenant_id
        lists = info.context.services.data_lists
        return search.page_of(await lists.search(tenant_id, self.entity, search.search()))

    @field("All of them, in their own order, as `importDataList` takes them.")
    async def items(self, info: Info) -> JSON:
        lists = info.context.services.data_lists
        return JSON(await lists.items(info.context.caller.tenant_id, self.entity))

    @field("The same as CSV. Save it with a byte-order mark for Excel.")
    async def csv(self, info: Info) -> str:
        lists = info.context.services.data_lists
        return await lists.as_csv(info.context.caller.tenant_id, self.entity)

    @field(
        "Those whose draft or active version names it, or a version that is still being answered."
    )
    async def forms(self, info: Info) -> list[Form]:
        found = await info.context.services.data_lists.users(info.context.caller, self.key)
        return list(map(Form.of, found))

    @field(ALLOWED)
    def allowed_actions(self, info: Info) -> list[EditAction]:
        return allowed(EditAction, check_data_list, info.context.caller, self.entity)

    @staticmethod
    def of(data_list: data_lists.DataList) -> "DataList":
        return DataList(
            id=strawberry.ID(str(data_list.id)),
            key=data_list.key,
            name=data_list.name,
            description=data_list.description,
            is_active=data_list.is_active,
            default_locale=data_list.default_locale,
            locales=list(data_list.locales),
            item_count=data_list.item_count,
            revision=data_list.revision,
            modified_at=data_list.modified_at,
            entity=data_list,
        )


@strawberry.type
class DataListPayload(Payload):
    data_list: DataList | None = None


@strawberry.type(description="What an import does to a list, by its items' values.")
class ListImportReport:
    item_count: int
    added_count: int
    changed_count: int
    removed_count: int
    ignored_columns: list[str] = strawberry.field(description="Neither the value nor a label.")
    sample: list[ListChoice] = strawberry.field(description=f"The first {_SAMPLE_SIZE}, as read.")


@strawberry.type
class ListFileColumn:
    index: int = strawberry.field(description="From 0.")
    heading: str
    samples: list[str]
    holds: str | None = strawberry.field(description=f"{_HOLDS} Null is passed over.")


@strawberry.type(description="How a CSV was read.")
class ListFileLayout:
    header_row: int = strawberry.field(description="The items are below it. 0 if there is none.")
    columns: list[ListFileColumn]
    is_guessed: bool = strawberry.field(
        description="The headings didn't say. To import it so, send this back as `headerRow` and "
        "`columns`."
    )

    @staticmethod
    def of(layout: Layout | None) -> "ListFileLayout | None":
        if layout is None:
            return None
        return ListFileLayout(
            header_row=layout.header_row,
            columns=[ListFileColumn(**asdict(column)) for column in layout.columns],
            is_guessed=layout.is_guessed,
        )


@strawberry.type
class ImportDataListPayload(DataListPayload):
    report: ListImportReport | None = None
    layout: ListFileLayout | None = strawberry.field(
        default=None, description="Of a CSV, also where its rows were refused."
    )

    @staticmethod
    def of(imported: Imported) -> "ImportDataListPayload":
        columns = imported.layout.columns if imported.layout else []
        report = ListImportReport(
            item_count=len(imported.items),
            added_count=imported.added_count,
            changed_count=imported.changed_count,
            removed_count=imported.removed_count,
            ignored_columns=[each.heading for each in columns if each.heading and not each.holds],
            sample=list(map(ListChoice.of, imported.items[:_SAMPLE_SIZE])),
        )
        return ImportDataListPayload(
            data_list=DataList.of(imported.data_list),
            report=report,
            layout=ListFileLayout.of(imported.layout),
        )


@strawberry.input
class DataListFields:
    description: strawberry.Maybe[str | None]
    is_active: strawberry.Maybe[bool | None]
    default_locale: strawberry.Maybe[str | None]
    locales: strawberry.Maybe[list[str] | None] = strawberry.field(
        description="Leaving one out strips its labels."
    )

    def changes(self, name: str | UnsetType) -> data_lists.ListChanges:
        return data_lists.ListChanges(
            name=name,
            description=given(self.description),
            is_active=not_cleared(self.is_active, "isActive"),
            default_locale=not_cleared(self.default_locale, "defaultLocale"),
            locales=UNSET if self.locales is None else tuple(self.locales.value or ()),
        )


@strawberry.input
class CreateDataListInput(DataListFields):
    name: str
    key: str | None = strawberry.field(default=None, description="By default from the name.")


@strawberry.input(description=KEEPS)
class UpdateDataListInput(DataListFields):
    id: strawberry.ID
    revision: int
    name: strawberry.Maybe[str | None]


@strawberry.input
class ListFileColumnInput:
    index: int = strawberry.field(description="From 0.")
    holds: str = strawberry.field(description=_HOLDS)


@strawberry.input(description="With one of `items`, `text` and `uploadId`.")
class ImportDataListInput:
    id: strawberry.ID
    revision: int
    items: JSON | None = strawberry.field(
        default=None, description='`[{"value": "de", "labels": {"default": "Germany"}}]`'
    )
    text: str | None = strawberry.field(
        default=None,
        description="That JSON, or CSV. A header such as `value,default,fr` needs no `columns`.",
    )
    upload_id: strawberry.ID | None = strawberry.field(
        default=None, description="A file of either kind, from `POST /uploads`."
    )
    encoding: str | None = strawberry.field(
        default=None,
        description="For a file that is neither Unicode nor Western, such as `cp1251`.",
    )
    header_row: int | None = strawberry.field(
        default=None, description="Of a CSV: 1 to 30, or 0 for none. By default it is looked for."
    )
    columns: list[ListFileColumnInput] | None = strawberry.field(
        default=None, description="The columns of a CSV to read. By default its headings say."
    )
    adds_locales: bool = strawberry.field(
        default=True, description="If not, a new one is an error."
    )
    is_dry_run: bool = strawberry.field(default=False, description="Gives only the report.")

    def request(self) -> ListImport:
        source = (self.items, self.text, optional_id(self.upload_id))
        columns = None if self.columns is None else {c.index: c.holds for c in self.columns}
        layout = LayoutChoice.checked(self.header_row, columns)
        return ListImport(*source, self.encoding, self.adds_locales, self.is_dry_run, layout)


@strawberry.input
class DeleteDataListInput:
    id: strawberry.ID
