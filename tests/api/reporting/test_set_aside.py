"""What checking dropped or changed is exported on request, in every format."""

import io
import json
import zipfile

import pytest

from formgate.services import batches
from tests.adapters.readers import read_parquet, read_spss, read_xlsx
from tests.support.api import csv_rows

ASKED = {"includeSetAsideAnswers": True}
HIDDEN = {"visibleIf": "{gift} = true"}
ORDER = {
    "elements": [
        {"type": "boolean", "name": "gift"},
        {"type": "rating", "name": "boxes", "valueName": "n", "showCommentArea": True} | HIDDEN,
        {"type": "file", "name": "card"} | HIDDEN,
    ]
}
CARD = [{"name": "card.txt", "type": "text/plain", "content": "data:;base64,aGk="}]
LOST = {"n": 4, "n-Comment": 'Zoë, "big"', "card": CARD, "stray": "=1+1"}


@pytest.fixture
async def form(admin):
    form = await admin.live_form(ORDER)
    form["id_of_first"] = (await admin.submit(form, {"gift": False} | LOST))["id"]
    await admin.submit(form, {"gift": True, "n": 2})
    return form


@pytest.fixture
def export(admin, form, tmp_path):
    async def export(format, **options):
        file = await admin.download(await admin.start_export(form, format=format, **options))
        path = tmp_path / file.headers["content-disposition"].split('"')[1]
        path.write_bytes(file.content)
        return path

    return export


def parsed(cells):
    return [json.loads(cell) if cell and cell.strip() else None for cell in cells]


async def test_the_column_is_added_only_on_request(admin, form, monkeypatch):
    monkeypatch.setattr(batches, "_CHARACTERS", 100)
    usual, asked = await admin.export(form), await admin.export(form, **ASKED)

    assert parsed(row.pop("SetAsideAnswers") for row in asked) == [LOST, None]
    assert asked == usual


async def test_every_table_has_it(export):
    def column(rows):
        return [row["SetAsideAnswers"] for row in rows]

    ((header, *cells),) = read_xlsx(await export("XLSX", **ASKED)).values()
    texts = [
        column(dict(zip(header, row, strict=True)) for row in cells),
        column(csv_rows((await export("SHOJI_CSV", **ASKED)).read_bytes())),
        column(csv_rows((await export("CSV", profile="ENDATIX", **ASKED)).read_bytes())),
        read_parquet(await export("PARQUET", **ASKED))["SetAsideAnswers"],
        read_spss(await export("SPSS", **ASKED))["SetAsideAnswers"],
    ]

    assert list(map(parsed, texts)) == [[LOST, None]] * 5
    assert column(json.loads((await export("JSON", **ASKED)).read_text())) == [LOST, None]
    codebook = json.loads((await export("CODEBOOK", **ASKED)).read_text())
    assert codebook["columns"][-1]["key"] == "SetAsideAnswers"
    shoji = json.loads((await export("SHOJI_CODEBOOK", **ASKED)).read_text())["body"]["table"]
    assert shoji["metadata"][shoji["order"][-1]]["alias"] == "SetAsideAnswers"


async def test_it_keeps_to_the_questions_that_were_chosen(admin, form):
    for columns, keys in [(["boxes"], ["n", "n-Comment"]), (["unlisted"], ["stray"]), ([], [])]:
        first, _ = await admin.export(form, columns=columns, **ASKED)
        assert json.loads(first["SetAsideAnswers"] or "{}") == {key: LOST[key] for key in keys}


async def test_an_archive_has_their_files_on_request(export, form):
    async def files(**options):
        content = (await export("FILES", **options)).read_bytes()
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {r["Path"]: archive.read(r["Path"]) for r in csv_rows(archive.read("files.csv"))}

    assert await files() == await files(columns=["boxes"], **ASKED) == {}
    assert await files(**ASKED) == {f"set-aside-files/{form['id_of_first']}/card/card.txt": b"hi"}


async def test_a_question_of_that_name_keeps_its_column(admin):
    form = await admin.live_form({"elements": [{"type": "text", "name": "SetAsideAnswers"}]})
    await admin.submit(form, {"SetAsideAnswers": "mine", "stray": 1})

    (row,) = await admin.export(form, **ASKED)

    assert (row["SetAsideAnswers"], row["SetAsideAnswers_2"]) == ("mine", '{"stray":1}')
