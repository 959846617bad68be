import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.changes import not_cleared
from formgate.schema.choices import ChoiceSearch, ListChoices
from formgate.schema.context import Info
from formgate.schema.data_lists import (
    CreateDataListInput,
    DataList,
    DataListPayload,
    DeleteDataListInput,
    ImportDataListInput,
    ImportDataListPayload,
    ListFileLayout,
    UpdateDataListInput,
)
from formgate.schema.fields import field, mutation
from formgate.schema.payloads import DeletePayload, UserError
from formgate.services.library.data_lists import RefusedFileError


@strawberry.type
class Query:
    @field("All of them, by name.")
    async def data_lists(self, info: Info) -> list[DataList]:
        return list(
            map(DataList.of, await info.context.services.data_lists.all(info.context.caller))
        )

    @strawberry.field
    async def data_list(self, info: Info, id: strawberry.ID) -> DataList | None:
        found = await info.context.services.data_lists.get(info.context.caller, parse_id(id))
        return DataList.of(found) if found else None

    @field(
        "From an active list that the form names, for whoever may open it or has a token. "
        "Null for any other list. Public."
    )
    async def list_choices(
        self,
        info: Info,
        form_code: str,
        list: str,
        resume_token: str | None = None,
        search: ChoiceSearch | None = None,
    ) -> ListChoices | None:
        services, search = info.context.services, search or ChoiceSearch()
        found = await services.public_forms.data_list(
            info.context.caller, form_code, resume_token, list
        )
        return found and search.page_of(await services.data_lists.search(*found, search.search()))


@strawberry.type
class Mutation:
    @mutation("It starts empty.")
    async def create_data_list(self, info: Info, input: CreateDataListInput) -> DataListPayload:
        created = await info.context.services.data_lists.create(
            info.context.caller, input.key, input.changes(input.name)
        )
        return DataListPayload(data_list=DataList.of(created))

    @mutation("It takes effect at once, in every form that names it.")
    async def update_data_list(self, info: Info, input: UpdateDataListInput) -> DataListPayload:
        changes = input.changes(not_cleared(input.name, "name"))
        updated = await info.context.services.data_lists.update(
            info.context.caller, parse_id(input.id), input.revision, changes
        )
        return DataListPayload(data_list=DataList.of(updated))

    @mutation("Replaces all of its items. Any error refuses the lot, and names its row and column.")
    async def import_data_list(
        self, info: Info, input: ImportDataListInput
    ) -> ImportDataListPayload:
        try:
            imported = await info.context.services.data_lists.import_items(
                info.context.caller, parse_id(input.id), input.revision, input.request()
            )
        except RefusedFileError as error:
            layout = ListFileLayout.of(error.layout)
            return ImportDataListPayload(layout=layout, errors=[UserError.of(error)])
        return ImportDataListPayload.of(imported)

    @mutation("A `CONFLICT` while it has `forms`.")
    async def delete_data_list(self, info: Info, input: DeleteDataListInput) -> DeletePayload:
        await info.context.services.data_lists.delete(info.context.caller, parse_id(input.id))
        return DeletePayload(deleted_id=input.id)
