"""What people save so as not to choose it again: views of the grid, and export settings."""

from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

from formgate.domain.errors import ConflictError, LimitExceededError
from formgate.domain.exports import ExportFormat, ExportHeaders, ExportOptions, ExportValues
from formgate.domain.paging import Sort
from formgate.domain.selections import SubmissionFilter, SubmissionSortField
from formgate.domain.text import checked_name

Settings = TypeVar("Settings")

# Of presets in a tenant, and of views with one owner on a form. They are listed without paging.
MAX_SAVED = 100
MAX_VIEW_COLUMNS = 200
# The owner of a shared view. Not NULL, which SQL Server allows only once in a unique index.
EVERYONE = 0


@dataclass(frozen=True, slots=True)
class Saved(Generic[Settings]):
    id: int
    name: str
    revision: int
    settings: Settings

    def changed(self, revision: int, name: str | None, settings: Settings | None) -> Self:
        if revision != self.revision:
            raise ConflictError("Someone has changed this since you read it.", ["revision"])
        name = self.name if name is None else checked_name(name)
        changed = replace(self, name=name, settings=settings or self.settings)
        return self if repr(changed) == repr(self) else replace(changed, revision=revision + 1)


@dataclass(frozen=True, slots=True)
class ViewSettings:
    where: SubmissionFilter
    # As it was typed: the filter has it folded.
    search: str | None
    sort: Sort[SubmissionSortField]
    columns: tuple[str, ...] | None

    def __post_init__(self) -> None:
        if len(self.columns or ()) > MAX_VIEW_COLUMNS:
            raise LimitExceededError(f"A view has at most {MAX_VIEW_COLUMNS} columns.")


@dataclass(frozen=True, slots=True)
class View(Saved[ViewSettings]):
    form_id: int
    owner_id: int


@dataclass(frozen=True, slots=True)
class Preset(Saved[ExportOptions]):
    @property
    def is_default(self) -> bool:
        """Whether the tenant started with it, and nobody has changed it."""
        return self.revision == 1 and DEFAULT_PRESETS.get(self.name) == self.settings


DEFAULT_PRESETS = {
    "Excel, with titles and labels": ExportOptions(
        ExportFormat.XLSX, headers=ExportHeaders.TITLES, values=ExportValues.LABELS
    ),
    "CSV for spreadsheets": ExportOptions(ExportFormat.CSV),
    "CSV for programs": ExportOptions(ExportFormat.CSV, raw=True),
    "SPSS": ExportOptions(ExportFormat.SPSS),
    "Codebook": ExportOptions(ExportFormat.CODEBOOK),
}
