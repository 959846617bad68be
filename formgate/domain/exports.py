import re
from dataclasses import dataclass
from enum import Enum

from formgate.domain.clock import time_zone
from formgate.domain.errors import InvalidError
from formgate.domain.selections import SubmissionFilter


class ExportFormat(Enum):
    CSV = "CSV"
    XLSX = "XLSX"
    JSON = "JSON"
    PARQUET = "PARQUET"
    SPSS = "SPSS"
    CODEBOOK = "CODEBOOK"
    SHOJI_CSV = "SHOJI_CSV"
    SHOJI_CODEBOOK = "SHOJI_CODEBOOK"
    FILES = "FILES"


class ExportProfile(Enum):
    DEFAULT = "DEFAULT"
    ENDATIX = "ENDATIX"


class ExportHeaders(Enum):
    KEYS = "KEYS"
    TITLES = "TITLES"
    CRUNCH_ALIASES = "CRUNCH_ALIASES"


class ExportValues(Enum):
    VALUES = "VALUES"
    LABELS = "LABELS"
    CODES = "CODES"


SHOJI_FORMATS = (ExportFormat.SHOJI_CSV, ExportFormat.SHOJI_CODEBOOK)


@dataclass(frozen=True, slots=True)
class ExportOptions:
    """Stored in jobs and presets, so a new field needs a default."""

    format: ExportFormat
    profile: ExportProfile = ExportProfile.DEFAULT
    headers: ExportHeaders = ExportHeaders.KEYS
    values: ExportValues = ExportValues.VALUES
    locale: str | None = None
    time_zone: str = "UTC"
    raw: bool = False
    flatten_line_breaks: bool = False
    include_audience: bool = False
    include_set_aside_answers: bool = False

    def __post_init__(self) -> None:
        checked_locale(self.locale)
        time_zone(self.time_zone)
        is_own_table = self.format not in (*SHOJI_FORMATS, ExportFormat.FILES)
        if self.include_audience and not (is_own_table and self.profile is ExportProfile.DEFAULT):
            message = "Only a table with the default columns has the audience's values."
            raise InvalidError(message, ["includeAudience"])
        if self.format not in SHOJI_FORMATS:
            if self.headers is ExportHeaders.CRUNCH_ALIASES:
                raise InvalidError("Only the Shoji formats have Crunch aliases.", ["headers"])
        elif self.headers is ExportHeaders.TITLES or self.values is not ExportValues.VALUES:
            field = "headers" if self.headers is ExportHeaders.TITLES else "values"
            raise InvalidError("A Shoji file has its titles and labels in its codebook.", [field])


@dataclass(frozen=True, slots=True)
class ExportRequest:
    form_id: int
    where: SubmissionFilter
    options: ExportOptions
    # The top-level questions to keep. None is all.
    columns: tuple[str, ...] | None = None


def checked_locale(locale: str | None) -> str | None:
    if locale and not re.fullmatch("[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8}){0,3}", locale):
        raise InvalidError("A locale is a language code, such as de or pt-BR.", ["locale"])
    return locale
