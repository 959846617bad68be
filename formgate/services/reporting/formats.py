"""The export formats and profiles beyond the core's CSV."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from formgate.adapters.sheets import Sheet, Writer, csv
from formgate.domain.errors import InvalidError
from formgate.domain.exports import ExportFormat, ExportHeaders, ExportOptions, ExportProfile
from formgate.services.exports import CSV_TYPE, Exporter
from formgate.services.exports.attempt import Attempt
from formgate.services.exports.labelling import Labelling
from formgate.services.exports.profile import DefaultProfile, Profile
from formgate.services.exports.set_aside import set_aside_key
from formgate.services.reporting.endatix import EndatixProfile, endatix_table
from formgate.services.reporting.flat_rows import stored_rows
from formgate.surveyjs.columns import Category, Column, in_locale
from formgate.surveyjs.endatix import CrunchTable

_JSON_TYPE = "application/json"
_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# The module that writes it, the library that may be missing, the file's ending and its type.
_FILES = {
    ExportFormat.JSON: ("json", "msgspec", ".json", _JSON_TYPE),
    ExportFormat.XLSX: ("xlsx", "msgspec", ".xlsx", _XLSX_TYPE),
    ExportFormat.PARQUET: ("parquet", "pyarrow", ".parquet", "application/vnd.apache.parquet"),
    ExportFormat.SPSS: ("spss", "pyreadstat", ".sav", "application/x-spss-sav"),
}


def exporter(options: ExportOptions) -> Exporter:
    if options.format is ExportFormat.CODEBOOK:
        return Exporter("-codebook.json", _JSON_TYPE, _write_codebook)
    if options.format is ExportFormat.SHOJI_CODEBOOK:
        return Exporter("-shoji.json", _JSON_TYPE, _write_shoji)
    if options.format not in _FILES:
        writer = partial(csv.write, for_spreadsheets=not options.raw)
        return Exporter(".csv", CSV_TYPE, partial(_write_rows, writer))

    module, library, suffix, media_type = _FILES[options.format]
    if find_spec(library) is None:
        message = f"This server lacks {library}. Install it with: pip install 'formgate[exports]'"
        raise InvalidError(message, ["format"])

    def write(sheet: Sheet, path: Path) -> list[str]:
        # Imported late, and in the writer's thread: these libraries are large.
        late: Writer = import_module(f"formgate.adapters.sheets.{module}").write
        return late(sheet, path)

    return Exporter(suffix, media_type, partial(_write_rows, write))


async def _profile(attempt: Attempt) -> Profile:
    options, form = attempt.options, attempt.form
    if options.format is ExportFormat.SHOJI_CSV:
        crunch = await asyncio.to_thread(CrunchTable, await endatix_table(attempt.tables, form))
        header = crunch.header(aliased=_is_aliased(options))
        return EndatixProfile(form, crunch.columns, crunch.row, options, header)
    if options.profile is ExportProfile.ENDATIX:
        endatix = await endatix_table(attempt.tables, form)
        return EndatixProfile(form, endatix.columns, endatix.row, options)
    return DefaultProfile(attempt.tables, form, stored_rows)


async def _write_rows(writer: Writer, attempt: Attempt, path: Path) -> None:
    await attempt.write_rows(await _profile(attempt), writer, path)


async def _write_codebook(attempt: Attempt, path: Path) -> None:
    if attempt.options.profile is ExportProfile.ENDATIX:
        return await _save((await endatix_table(attempt.tables, attempt.form)).codebook, path)
    codebook = await attempt.with_sheet(await _profile(attempt), _codebook)
    attempt.row_count = None
    return await _save(lambda: codebook, path)


def _codebook(sheet: Sheet, columns: list[Column], labelling: Labelling) -> dict[str, Any]:
    def described(category: Category) -> dict[str, Any]:
        label = in_locale(category.label, labelling.locale)
        entry = {"value": category.value, "code": category.code, "label": label}
        earlier = labelling.earlier(category.label, category.history)
        named = [{"label": text, "versions": versions} for text, versions in earlier.items()]
        return entry | ({"earlierLabels": named} if named else {})

    return {
        "form": sheet.title,
        "columns": [
            {
                "key": column.key,
                "header": heading.name,
                "title": heading.label,
                "question": column.root or None,
                "type": heading.type.value,
                "categories": list(map(described, column.categories)),
            }
            for column, heading in zip(columns, sheet.headings, strict=True)
        ],
    }


async def _write_shoji(attempt: Attempt, path: Path) -> None:
    table, options = await endatix_table(attempt.tables, attempt.form), attempt.options
    locale = await attempt.locale()

    def codebook() -> dict[str, Any]:
        crunch, aliased = CrunchTable(table), _is_aliased(options)
        shoji = crunch.shoji(attempt.form.name, locale=locale, aliased=aliased)
        if options.include_set_aside_answers:
            key, variables = set_aside_key(crunch.header(aliased=aliased)), shoji["body"]["table"]
            variables["metadata"][key] = {"type": "text", "alias": key, "name": key}
            variables["order"].append(key)
        return shoji

    await _save(codebook, path)


def _is_aliased(options: ExportOptions) -> bool:
    return options.headers is ExportHeaders.CRUNCH_ALIASES


async def _save(make: Callable[[], dict[str, Any]], path: Path) -> None:
    await asyncio.to_thread(
        lambda: path.write_bytes(msgspec.json.format(msgspec.json.encode(make())) + b"\n")
    )
