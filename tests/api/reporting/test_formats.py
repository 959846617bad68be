"""Each format from the API to an independent reader. tests/adapters has their edge cases."""

import json
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from formgate.services import rows
from tests.adapters.readers import read_parquet, read_spss, read_xlsx
from tests.support.api import csv_rows

FRUIT = ["fig", {"value": "pear", "text": "A pear"}]
FORM = {
    "elements": [
        {"type": "text", "name": "zip"},
        {"type": "text", "name": "n", "inputType": "number"},
        {"type": "text", "name": "day", "inputType": "date"},
        {"type": "dropdown", "name": "fruit", "choices": FRUIT},
        {"type": "checkbox", "name": "team", "choices": ["R&D", "Ops"]},
        {"type": "boolean", "name": "ok"},
    ]
}
FIRST = {"zip": "00420", "n": -5, "day": "2026-03-01", "fruit": "pear", "team": ["R&D"], "ok": True}
CELLS = {"zip": "00420", "n": -5, "fruit": "pear", "team__R&D": 1, "team__Ops": 0, "ok": True}


@pytest.fixture
async def form(admin, clock, monkeypatch):
    monkeypatch.setattr(rows, "_MAX_BATCH_ROWS", 2)
    form = await admin.live_form(FORM)
    clock.advance(minutes=1)
    form["ids"] = [(await admin.submit(form, a))["id"] for a in (FIRST, {"zip": "=1+1"}, {})]
    return form


@pytest.fixture
def export(admin, form, tmp_path):
    async def export(format, **options):
        file = await admin.download(await admin.start_export(form, format=format, **options))
        path = tmp_path / file.headers["content-disposition"].split('"')[1]
        path.write_bytes(file.content)
        return path

    return export


async def test_json(export, form):
    first, *others = json.loads((await export("JSON")).read_text())

    assert first == first | CELLS | {"CreatedAt": "2026-03-01T12:01:00Z", "day": "2026-03-01"}
    assert [row["Id"] for row in (first, *others)] == form["ids"]
    assert [(row["zip"], row["team__Ops"]) for row in others] == [("=1+1", None), (None, None)]


async def test_xlsx(export, form):
    ((header, *cells),) = read_xlsx(await export("XLSX", timeZone="Europe/Berlin")).values()

    first, second, _ = found = [dict(zip(header, row, strict=True)) for row in cells]
    assert first == first | CELLS | {"day": date(2026, 3, 1)}
    assert first["CreatedAt"] == datetime.fromisoformat("2026-03-01T13:01")
    assert (second["zip"], [row["Id"] for row in found]) == ("=1+1", form["ids"])


async def test_parquet(export, form):
    frame = read_parquet(await export("PARQUET", timeZone="Europe/Berlin"))

    first = frame.row(0, named=True)
    assert first == first | CELLS | {"day": date(2026, 3, 1)}
    assert first["CreatedAt"] == datetime(2026, 3, 1, 13, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    assert frame["Id"].to_list() == form["ids"]


async def test_spss(export, form):
    path = await export("SPSS")

    coded, labelled = read_spss(path), read_spss(path, "--labels")

    assert list(coded["Id"]) == form["ids"]
    assert [coded[key][0] for key in ("zip", "n", "fruit", "ok")] == ["00420", "-5", "2", "1"]
    assert [labelled[key][0] for key in ("fruit", "ok")] == ["A pear", "Yes"]


async def test_the_codebook_describes_the_columns_of_the_same_export(export, admin, form):
    options = {"headers": "TITLES", "columns": ["fruit", "team"]}

    columns = json.loads((await export("CODEBOOK", **options)).read_text())["columns"]

    assert [column["header"] for column in columns] == list(
        (await admin.export(form, **options))[0]
    )
    assert columns[-3] == {
        **dict.fromkeys(["key", "header", "title", "question"], "fruit"),
        "type": "TEXT",
        "categories": [
            {"value": "fig", "code": 1, "label": "fig"},
            {"value": "pear", "code": 2, "label": "A pear"},
        ],
    }


async def test_the_endatix_profile(export, admin, form):
    first, second, _ = await admin.export(form, profile="ENDATIX")
    codebook = json.loads((await export("CODEBOOK", profile="ENDATIX")).read_text())

    assert list(first)[8:] == [
        "SubmitterId",
        "SubmitterDisplayId",
        "zip",
        "n",
        "day",
        "fruit",
        "team__R&D",
        "team__Ops",
        "ok",
    ]
    assert (first["CreatedAt"], second["team__Ops"]) == ("2026-03-01 12:01:00", "0")
    assert codebook["columns"].keys() == set(list(first)[10:])


@pytest.mark.parametrize(("headers", "fruit"), [("KEYS", "fruit"), ("CRUNCH_ALIASES", "Q4")])
async def test_the_shoji_codebook_fits_its_csv(export, headers, fruit):
    first, *_ = csv_rows((await export("SHOJI_CSV", headers=headers)).read_bytes())
    shoji = json.loads((await export("SHOJI_CODEBOOK", headers=headers)).read_text())

    variables = shoji["body"]["table"]["metadata"]
    aliases = [part["alias"] for v in variables.values() for part in v.get("subvariables", [v])]
    assert sorted(aliases) == sorted(first)
    names = {str(category["id"]): category["name"] for category in variables[fruit]["categories"]}
    assert (names[first[fruit]], first["IsComplete"]) == ("A pear", "1")
