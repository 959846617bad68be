from dataclasses import asdict
from datetime import datetime

import strawberry

from formgate.domain.audience import imports
from formgate.domain.audience.imports import (
    ColumnFormat,
    ColumnRole,
    ImportAction,
    ImportStatus,
    WhenAbsent,
)
from formgate.domain.audience.properties import PropertyType
from formgate.schema.context import Info
from formgate.schema.fields import ALLOWED, field
from formgate.schema.jobs import Job
from formgate.schema.payloads import Payload
from formgate.services.audience.imports import ImportState

strawberry.enum(
    ImportStatus,
    description="`FAILED`: the file couldn't be read. `STOPPED`: the write can be resumed. "
    "`ABORTED`: the match key changed.",
)
strawberry.enum(ImportAction)
strawberry.enum(ColumnRole, description="A `CHOICE` column, `variable__choice`, holds ticks.")
strawberry.enum(ColumnFormat)
strawberry.enum(WhenAbsent, description="What becomes of a value that a person has already.")

_EMPTY_CELLS = "For a property that the file has, where a row leaves it empty."
_MISSING_PROPERTIES = "For a property that the file doesn't have."


@strawberry.type(description="A column of the file, and how it was read.")
class ImportColumn:
    index: int = strawberry.field(description="From 0.")
    header: str
    samples: list[str]
    role: ColumnRole
    variable_name: str | None
    choice: str | None
    type: PropertyType | None
    is_new: bool = strawberry.field(description="Confirming creates its property.")
    suggested_type: PropertyType = strawberry.field(description="By its first values.")
    format: ColumnFormat | None = strawberry.field(description="Null where it makes no difference.")
    note: str | None
    question: str | None = strawberry.field(description="Answer it by revising the import.")
    is_hidden: bool = strawberry.field(
        description="In the workbook. It is skipped unless asked for."
    )


@strawberry.type
class ImportRejection:
    row: int = strawberry.field(description="As a spreadsheet numbers it.")
    identifier: str
    reason: str


@strawberry.type(description="What the importer has said of one column.")
class ColumnChoice:
    index: int
    role: ColumnRole | None
    variable_name: str | None
    type: PropertyType | None
    format: ColumnFormat | None


@strawberry.type(description="As they were given.")
class ImportOptions:
    create_properties: bool
    is_test: bool
    empty_cells: WhenAbsent
    missing_properties: WhenAbsent
    encoding: str | None
    sheet: str | None
    header_row: int | None
    columns: list[ColumnChoice]
    include_hidden_rows: bool
    include_hidden_columns: bool


@strawberry.type
class ParticipantImport:
    id: strawberry.ID
    form_id: strawberry.ID
    file_name: str
    created_at: datetime
    status: ImportStatus
    job: Job = strawberry.field(description="Of the current phase: the check, then the write.")
    options: ImportOptions
    sheets: list[str] = strawberry.field(description="Those of a workbook.")
    sheet: str | None = strawberry.field(description="The one that was read.")
    header_row: int | None = strawberry.field(
        description="Rows above it are left out. 0 if the file has no header."
    )
    doubtful_text: str | None = strawberry.field(
        description="Some words of a CSV that was taken for Windows-1252, as a file in any other "
        "code page can be. If they are misspelt, revise the import with its `encoding`."
    )
    hidden_row_count: int = strawberry.field(
        description="Of a workbook, by a filter or by hand. They are left out unless asked for."
    )
    hidden_column_count: int
    columns: list[ImportColumn]
    questions: list[str] = strawberry.field(description="All of them, while `NEEDS_ANSWERS`.")
    accepted_count: int
    rejected_count: int
    new_count: int = strawberry.field(description="Of the accepted, by the check: not on the form.")
    added_count: int = strawberry.field(description="By the write so far.")
    updated_count: int
    unchanged_count: int
    rejections: list[ImportRejection] = strawberry.field(
        description="The first 100, and as many that the write refused since a property changed."
    )
    allowed_actions: list[ImportAction] = strawberry.field(description=ALLOWED)
    state: strawberry.Private[ImportState]

    @field("CSV of every row that the check rejected, which can be mended and imported.")
    def rejections_url(self, info: Info) -> str | None:
        job = self.state.check_job
        return info.context.services.jobs.download_url(info.context.caller, job) if job else None

    @staticmethod
    def of(state: ImportState) -> "ParticipantImport":
        record, report = state.record, state.record.report
        options = asdict(record.options)
        options["columns"] = [ColumnChoice(**choice) for choice in options["columns"]]
        return ParticipantImport(
            id=strawberry.ID(str(record.id)),
            form_id=strawberry.ID(str(record.form_id)),
            file_name=record.file_name,
            created_at=record.created_at,
            status=state.status,
            job=Job.of(state.job),
            options=ImportOptions(**options),
            sheets=report.sheets,
            sheet=report.sheet,
            header_row=report.header_row,
            doubtful_text=report.doubtful_text,
            hidden_row_count=report.hidden_rows,
            hidden_column_count=sum(column.is_hidden for column in report.columns),
            columns=[ImportColumn(**asdict(column)) for column in report.columns],
            questions=report.questions,
            accepted_count=report.staged - report.outdated,
            rejected_count=report.refused + report.outdated,
            new_count=report.new,
            added_count=report.added,
            updated_count=report.updated,
            unchanged_count=report.unchanged,
            rejections=[ImportRejection(**asdict(each)) for each in report.rejections],
            allowed_actions=state.status.actions,
            state=state,
        )


@strawberry.type
class ParticipantImportPayload(Payload):
    participant_import: ParticipantImport | None = None


@strawberry.input(description="The server proposes whatever is left out.")
class ColumnChoiceInput:
    index: int = strawberry.field(description="From 0.")
    role: ColumnRole | None = None
    variable_name: str | None = strawberry.field(
        default=None, description="Of a property, which is created if there is none."
    )
    type: PropertyType | None = strawberry.field(
        default=None,
        description="For a new property. Default: `TEXT`. Choices are taken from the column.",
    )
    format: ColumnFormat | None = None


@strawberry.input
class _OptionsInput:
    create_properties: bool = strawberry.field(
        default=False, description="A column that maps to no property gets one."
    )
    is_test: bool = strawberry.field(
        default=False, description="Adds test people, and changes nobody who is on the form."
    )
    empty_cells: WhenAbsent = strawberry.field(default=WhenAbsent.KEEP, description=_EMPTY_CELLS)
    missing_properties: WhenAbsent = strawberry.field(
        default=WhenAbsent.KEEP, description=_MISSING_PROPERTIES
    )
    encoding: str | None = strawberry.field(
        default=None, description="For CSV that isn't in UTF-8, UTF-16 or Windows-1252."
    )
    sheet: str | None = strawberry.field(
        default=None, description="Default: the first with a heading for identifiers."
    )
    header_row: int | None = strawberry.field(
        default=None, description="1 to 30, or 0 for none. By default it is looked for."
    )
    columns: list[ColumnChoiceInput] | None = None
    include_hidden_rows: bool = strawberry.field(default=False, description="Of a workbook.")
    include_hidden_columns: bool = strawberry.field(
        default=False, description="All of them. One that `columns` gives a use is read anyway."
    )

    def options(self) -> imports.ImportOptions:
        return imports.ImportOptions(
            create_properties=self.create_properties,
            is_test=self.is_test,
            empty_cells=self.empty_cells,
            missing_properties=self.missing_properties,
            encoding=self.encoding or None,
            sheet=self.sheet or None,
            header_row=self.header_row,
            columns=tuple(imports.ColumnChoice(**vars(each)) for each in self.columns or ()),
            include_hidden_rows=self.include_hidden_rows,
            include_hidden_columns=self.include_hidden_columns,
        )


@strawberry.input
class StartParticipantImportInput(_OptionsInput):
    form_id: strawberry.ID
    upload_id: strawberry.ID = strawberry.field(description="From `POST /uploads`: CSV or XLSX.")


@strawberry.input(description="It replaces all of the options.")
class ReviseParticipantImportInput(_OptionsInput):
    id: strawberry.ID


@strawberry.input
class ConfirmParticipantImportInput:
    id: strawberry.ID


@strawberry.input
class ResumeParticipantImportInput:
    id: strawberry.ID


@strawberry.input
class CancelParticipantImportInput:
    id: strawberry.ID
