from dataclasses import fields

import strawberry

from formgate.domain import exports
from formgate.domain.exports import ExportFormat, ExportHeaders, ExportProfile, ExportValues
from formgate.domain.ids import parse_id
from formgate.schema.selections import SubmissionFilter, submission_filter

strawberry.enum(
    ExportFormat,
    description="`CODEBOOK` describes the columns, as JSON. The two Shoji formats go together into "
    "Crunch, and always have Endatix's columns. `FILES` is a ZIP of the attached files.",
)
strawberry.enum(
    ExportProfile, description="`DEFAULT` drops nothing. `ENDATIX` has that product's results."
)
strawberry.enum(ExportHeaders, description="`CRUNCH_ALIASES` is for the Shoji formats.")
strawberry.enum(
    ExportValues,
    description="What a choice's cell holds. `CODES` are numbers that stay the same in every "
    "version. SPSS files always have codes, with their labels.",
)


@strawberry.input
class ExportOptionsInput:
    format: ExportFormat
    profile: ExportProfile = ExportProfile.DEFAULT
    headers: ExportHeaders = ExportHeaders.KEYS
    values: ExportValues = ExportValues.VALUES
    locale: str | None = strawberry.field(default=None, description="For titles and labels.")
    time_zone: str = strawberry.field(
        default="UTC", description="Such as `Europe/Berlin`. Answers that are dates don't move."
    )
    raw: bool = strawberry.field(
        default=False,
        description="A CSV for programs: no byte-order mark, and no apostrophe before text that a "
        "spreadsheet would take for a formula.",
    )
    flatten_line_breaks: bool = strawberry.field(default=False, description="Into spaces.")
    include_audience: bool = strawberry.field(
        default=False,
        description="A column for each audience property, with the value frozen on the response.",
    )
    include_set_aside_answers: bool = strawberry.field(
        default=False,
        description="A `SetAsideAnswers` column with what checking dropped or changed, as JSON. "
        "`FILES` gets the files among them.",
    )

    def options(self) -> exports.ExportOptions:
        return exports.ExportOptions(
            *(getattr(self, f.name) for f in fields(exports.ExportOptions))
        )


@strawberry.type
class ExportOptions:
    format: ExportFormat
    profile: ExportProfile
    headers: ExportHeaders
    values: ExportValues
    locale: str | None
    time_zone: str
    raw: bool
    flatten_line_breaks: bool
    include_audience: bool
    include_set_aside_answers: bool

    @staticmethod
    def of(options: exports.ExportOptions) -> "ExportOptions":
        return ExportOptions(**{f.name: getattr(options, f.name) for f in fields(options)})


@strawberry.input
class ExportScope:
    form_id: strawberry.ID
    search: str | None = None
    filter: SubmissionFilter | None = None
    columns: list[str] | None = strawberry.field(
        default=None,
        description="The top-level questions to keep. Columns about the submission always stay.",
    )

    def request(self, options: exports.ExportOptions) -> exports.ExportRequest:
        where = submission_filter(self.search, self.filter)
        columns = None if self.columns is None else tuple(self.columns)
        return exports.ExportRequest(parse_id(self.form_id), where, options, columns)


@strawberry.input(
    description="Exports the completed responses that the search and filter select. A filter with "
    "`phases` or `collectionStatuses` gets those that it names."
)
class StartExportInput(ExportScope, ExportOptionsInput):
    pass
