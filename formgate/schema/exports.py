import strawberry

from formgate.domain.ids import parse_id
from formgate.schema.submissions import SubmissionFilter, submission_filter
from formgate.services.exports import ExportFormat, ExportRequest

strawberry.enum(ExportFormat)


@strawberry.input(description="Exports what `submissions` lists for the same search and filter.")
class StartExportInput:
    form_id: strawberry.ID
    format: ExportFormat
    search: str | None = None
    filter: SubmissionFilter | None = None
    raw: bool = strawberry.field(
        default=False,
        description="For programs: no byte-order mark, and no apostrophe before text that a "
        "spreadsheet would take for a formula.",
    )

    def request(self) -> ExportRequest:
        where = submission_filter(self.search, self.filter)
        return ExportRequest(parse_id(self.form_id), self.format, where, self.raw)
