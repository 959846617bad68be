"""Each row has the label that its respondent saw. A format with one label names the earlier one."""

import json

import pyarrow.parquet as pq
import pytest

from tests.adapters.readers import read_spss, read_xlsx
from tests.support.api import csv_rows

CHOICE = "value label count earlierLabels { label versions count }"
QUESTION = f"name title earlierTitles mean mixesScales nps {{ score }} choices {{ {CHOICE} }}"
ANSWERS = {
    **dict.fromkeys(["one", "stars"], 1),
    "many": [1],
    "order": [1, 2],
    "grid": {"r": 1},
    "homes": [{"one": 1, "many": [1, 2]}],
    "ok": True,
}


def definition(low, high, **more):
    scale = [{"value": 1, "text": low}, {"value": 2, "text": high}]
    one = {"type": "radiogroup", "name": "one", "choices": scale}
    many = {"type": "checkbox", "name": "many", "choices": scale}
    elements = [
        one,
        many,
        {"type": "ranking", "name": "order", "choices": scale},
        {"type": "rating", "name": "stars", "rateValues": scale},
        {"type": "matrix", "name": "grid", "rows": [{"value": "r", "text": low}], "columns": scale},
        {"type": "paneldynamic", "name": "homes", "templateElements": [one, many]},
        {"type": "boolean", "name": "ok", "labelTrue": low, "labelFalse": high},
    ]
    return {"elements": elements, **more}


async def republished(admin, form, definition):
    return await admin.publish(await admin.update_form(form, definition=definition))


async def questions(admin, form, filter=None):
    query = f"""query($id: ID!, $filter: SubmissionFilter) {{ summary(formId: $id, filter: $filter)
        {{ questions {{ {QUESTION} parts {{ {QUESTION} }} }} }} }}"""
    found = await admin.query(query, id=form["id"], filter=filter)
    return {q["name"]: q for root in found["questions"] for q in (root, *root["parts"])}


async def exported(admin, form, format, **options):
    return (await admin.download(await admin.start_export(form, format=format, **options))).content


@pytest.fixture
async def form(admin):
    """Its scale was reversed after the first response."""
    form = await admin.live_form(definition("Bad", "Good"))
    first = form["activeVersion"]["id"]
    await admin.submit(form, ANSWERS)
    form = await republished(admin, form, definition("Good", "Bad"))
    await admin.submit(form, ANSWERS)
    return form | {"first": first}


@pytest.mark.parametrize("profile", ["DEFAULT", "ENDATIX"])
async def test_each_row_has_the_label_that_its_respondent_saw(admin, form, profile):
    rows = await admin.export(form, values="LABELS", profile=profile)

    for key in ("one", "grid__r", "homes__0__one", "ok", *["stars"] * (profile == "DEFAULT")):
        assert [row[key] for row in rows] == ["Bad", "Good"], key


async def test_typed_formats_label_each_row_too(admin, form, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(await exported(admin, form, "XLSX", values="LABELS"))
    rows = json.loads(await exported(admin, form, "JSON", values="LABELS"))

    ((header, *cells),) = read_xlsx(path).values()
    assert [row[header.index("one")] for row in cells] == ["Bad", "Good"]
    assert [row["homes__0__many"] for row in rows] == [["Bad", "Good"], ["Good", "Bad"]]


@pytest.mark.parametrize("profile", ["DEFAULT", "ENDATIX"])
async def test_a_header_names_the_earlier_label_of_its_choice_or_row(admin, form, profile):
    first, _ = await admin.export(form, headers="TITLES", profile=profile)

    assert {"many - Good (v1: Bad)", "order - Bad (v1: Good)", "grid - Good (v1: Bad)"} <= {*first}


@pytest.mark.parametrize("profile", ["DEFAULT", "ENDATIX"])
async def test_spss_has_one_code_whose_label_names_the_earlier_one(admin, form, tmp_path, profile):
    (path := tmp_path / "a.sav").write_bytes(await exported(admin, form, "SPSS", profile=profile))

    assert list(read_spss(path)["one"]) == ["1", "1"]
    assert list(read_spss(path, "--labels")["one"]) == ["Good (v1: Bad)"] * 2


async def test_a_long_label_leaves_room_for_the_earlier_one(admin, tmp_path):
    form = await admin.live_form(definition("Bad", "Good"))
    await admin.submit(form, ANSWERS)
    await republished(admin, form, definition("x" * 200, "Good"))

    (sav := tmp_path / "a.sav").write_bytes(await exported(admin, form, "SPSS"))
    (parquet := tmp_path / "a.parquet").write_bytes(
        await exported(admin, form, "PARQUET", values="CODES")
    )

    assert read_spss(sav, "--labels")["one"][0] == "x" * 110 + " (v1: Bad)"
    labels = pq.read_schema(parquet).field("one").metadata[b"value_labels"]
    assert json.loads(labels) == {"1": "x" * 200 + " (v1: Bad)", "2": "Good"}


async def test_codebooks_name_the_earlier_label(admin, form):
    own = json.loads(await exported(admin, form, "CODEBOOK"))
    neutral = json.loads(await exported(admin, form, "CODEBOOK", profile="ENDATIX"))
    shoji = json.loads(await exported(admin, form, "SHOJI_CODEBOOK"))["body"]["table"]["metadata"]

    assert next(c for c in own["columns"] if c["key"] == "one")["categories"][0] == {
        "value": 1,
        "code": 1,
        "label": "Good",
        "earlierLabels": [{"label": "Bad", "versions": [1]}],
    }
    assert neutral["columns"]["many__1"]["earlierLabels"] == [
        {"value": "1", "text": {"default": "Bad"}, "versions": [1]}
    ]
    assert shoji["one"]["categories"][0]["name"] == "Good (v1: Bad)"
    assert shoji["many"]["subvariables"][0]["name"] == "Good (v1: Bad)"


@pytest.mark.parametrize("values", [(5, 4), (0, 1), (0.5, 99), ("x", "y")])
async def test_a_shoji_matrix_holds_the_ids_of_its_categories(admin, values):
    columns = [{"value": v, "text": text} for v, text in zip(values, ("Bad", "Good"), strict=True)]
    matrix = {"type": "matrix", "name": "m", "rows": ["r", "s"], "columns": columns}
    form = await admin.live_form({"elements": [matrix]})
    await admin.submit(form, {"m": dict(zip("rs", values, strict=True))})

    (row,) = csv_rows(await exported(admin, form, "SHOJI_CSV"))
    shoji = json.loads(await exported(admin, form, "SHOJI_CODEBOOK"))["body"]["table"]["metadata"]

    names = {str(category["id"]): category["name"] for category in shoji["m"]["categories"]}
    assert [names[row[key]] for key in ("m--r", "m--s")] == ["Bad", "Good"]


async def test_an_export_of_values_says_that_labels_changed(admin, form):
    job = await admin.finished(await admin.start_export(form, columns=["one"]))

    found = await admin.query("query($id: ID!) { job(id: $id) { file { notes } } }", id=job["id"])
    assert any(
        "Labels changed between versions of the form in: one." in n for n in found["file"]["notes"]
    )


async def test_a_summary_counts_the_picks_made_under_each_label(admin, form):
    found = await questions(admin, form)
    query = f"""query($id: ID!) {{ crosstab(formId: $id, rows: "one", columns: "many") {{
        rows {{ {CHOICE} }} columns {{ {CHOICE} }} }} }}"""
    crossed = await admin.query(query, id=form["id"])

    earlier = [{"label": "Bad", "versions": [1], "count": 1}]
    expected = {"value": 1, "label": "Good", "count": 2, "earlierLabels": earlier}
    for name in ("one", "many", "order", "stars", "grid__r", "homes__one", "homes__many"):
        assert found[name]["choices"][0] == expected, name
    assert crossed["rows"][0] == crossed["columns"][0] == expected
    assert found["grid__r"]["earlierTitles"] == ["Bad"]


async def test_a_reversed_scale_has_a_mean_only_within_a_version(admin, form):
    both = (await questions(admin, form))["stars"]
    first = (await questions(admin, form, {"versionId": form["first"]}))["stars"]

    assert (both["mean"], both["mixesScales"]) == (None, True)
    assert (first["mean"], first["mixesScales"]) == (1, False)


async def test_a_label_that_no_respondent_saw_is_not_named(admin):
    form = await admin.live_form(definition("Bda", "Good"))
    form = await republished(admin, form, definition("Bad", "Good"))
    await admin.submit(form, ANSWERS)

    assert "many - Bad" in (await admin.export(form, headers="TITLES"))[0]
    assert (await questions(admin, form))["one"]["choices"][0]["earlierLabels"] == []


async def test_a_translation_that_is_added_later_is_no_relabelling(admin):
    form = await admin.live_form(definition("Bad", "Good"))
    await admin.submit(form, ANSWERS)
    await republished(admin, form, definition({"default": "Bad", "de": "Schlecht"}, "Good"))

    (row,) = await admin.export(form, headers="TITLES", values="LABELS", locale="de")

    assert (row["one"], row["many - Schlecht"]) == ("Schlecht", "1")


async def test_text_that_was_typed_takes_no_label_from_a_later_choice(admin):
    form = await admin.live_form({"elements": [{"type": "text", "name": "one"}]})
    await admin.submit(form, {"one": "1"})
    await admin.submit(await republished(admin, form, definition("Bad", "Good")), {"one": 1})

    assert [row["one"] for row in await admin.export(form, values="LABELS")] == ["1", "Bad"]


async def test_titles_and_labels_are_in_the_forms_own_language(admin):
    bad = {"default": "Bad", "de": "Schlecht"}
    form = await admin.live_form(definition(bad, "Good", locale="de"))
    await admin.submit(form, ANSWERS)
    worded = {"headers": "TITLES", "values": "LABELS"}
    query = "query($id: ID!) { questions(formId: $id) { title choices { label } } }"

    for profile in ("DEFAULT", "ENDATIX"):
        (row,) = csv_rows(await exported(admin, form, "CSV", profile=profile, **worded))
        assert row["grid - Schlecht"] == "Schlecht"
    for format in ("CODEBOOK", "SHOJI_CODEBOOK"):
        codebook = await exported(admin, form, format)
        assert (b"Schlecht" in codebook, b"Bad" in codebook) == (True, False)
    assert (await admin.export(form, locale="en", **worded))[0]["grid - Bad"] == "Bad"
    row = (await questions(admin, form))["grid__r"]
    assert (row["title"], row["choices"][0]["label"]) == ("grid - Schlecht", "Schlecht")
    assert (await admin.query(query, id=form["id"]))[0]["choices"][0]["label"] == "Schlecht"


async def test_an_answer_from_a_data_list_keeps_the_label_that_it_had(admin, clock):
    rooms = await admin.succeed("createDataList", "dataList", "id revision", name="Rooms")

    async def import_items(text):
        clock.advance(seconds=1)
        rooms.update(
            await admin.succeed("importDataList", "dataList", "revision", **rooms, text=text)
        )

    await import_items("value,label\n1,Attic\n2,Cellar")
    picks = [{"type": t, "name": t, "dataList": "rooms"} for t in ("dropdown", "tagbox")]
    form = await admin.live_form({"elements": picks})
    await admin.submit(form, {"dropdown": "1", "tagbox": ["1", "2"]})
    await import_items("value,label,de\n1,Garden,Garten")
    await admin.submit(form, {"dropdown": "1", "tagbox": ["1"]})

    rows = json.loads(await exported(admin, form, "JSON", values="LABELS"))
    found = await questions(admin, form)
    query = f"""query($id: ID!) {{ crosstab(formId: $id, rows: "dropdown", columns: "tagbox") {{
        rows {{ {CHOICE} }} }} }}"""

    assert [(row["dropdown"], row["tagbox"]) for row in rows] == [
        ("Attic", ["Attic", "Cellar"]),
        ("Garden", ["Garden"]),
    ]
    earlier = [{"label": "Attic", "versions": [], "count": 1}]
    garden = {"value": "1", "label": "Garden", "count": 2, "earlierLabels": earlier}
    cellar = {"value": "2", "label": "Cellar", "count": 1, "earlierLabels": []}
    assert (found["dropdown"]["choices"], found["tagbox"]["choices"]) == (
        [garden],
        [garden, cellar],
    )
    assert (await admin.query(query, id=form["id"]))["rows"] == [garden]
