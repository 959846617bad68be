import json

import pytest

from formgate.persistence.data_lists import DataLists
from tests.support.api import codes, questions
from tests.support.races import overlap, pause_after

CSV = 'value,default,de\nat,Austria,Österreich\nci,Côte d\'Ivoire,\n007,"Korea, South",Südkorea\n'
ITEMS = [
    {"value": "at", "labels": {"default": "Austria", "de": "Österreich"}},
    {"value": "ci", "labels": {"default": "Côte d'Ivoire"}},
    {"value": "007", "labels": {"default": "Korea, South", "de": "Südkorea"}},
]
PICK = {"type": "dropdown", "name": "one", "dataList": "countries"}
SEARCH = """query($code: String!, $list: String!, $token: String, $search: ChoiceSearch) {
    listChoices(formCode: $code, list: $list, resumeToken: $token, search: $search) {
        totalCount items { label } } }"""


async def put(admin, data_list, **source):
    selection = "dataList { revision } report { addedCount changedCount removedCount "
    selection += "ignoredColumns }"
    reply = await admin.mutate("importDataList", selection, **data_list, **source)
    data_list |= reply["dataList"] or {}
    return reply


async def put_file(admin, data_list, content, **options):
    return await put(
        admin, data_list, uploadId=(await admin.upload(content)).json()["id"], **options
    )


async def read(admin, data_list, field):
    return (
        await admin.query(
            f"query($id: ID!) {{ dataList(id: $id) {{ {field} }} }}", id=data_list["id"]
        )
    )[field]


@pytest.fixture
async def countries(admin):
    made = await admin.succeed("createDataList", "dataList", "id revision", name="Countries")
    assert codes(await put(admin, made, text=CSV)) == []
    return made


async def test_a_file_as_people_save_it_gives_the_clean_files_items(admin, countries):
    semicolons = (
        "Value; Label ;DE;\r\n"
        "at;Austria;Österreich;\r\n;;;\r\nci ; Côte d'Ivoire\r\n007;Korea, South;Südkorea;"
    )
    files = [
        CSV.encode("utf-8-sig"),
        semicolons.encode("cp1252"),
        f"sep=;\nCountries, as of 2026\n\n{semicolons}".encode(),
        semicolons.replace(";", "\t").encode("utf-16"),
        CSV.replace("default", "en").replace("\n", "\r").encode(),
        json.dumps(ITEMS).encode(),
        CSV.replace("Austria", "Austria\0\0").encode(),
        (await read(admin, countries, "csv")).encode(),
    ]

    for file in files:
        await put(admin, countries, items=[])
        assert codes(await put_file(admin, countries, file)) == [], file
        assert await read(admin, countries, "items") == ITEMS, file

    await put_file(admin, countries, "value\n=1+1\nЛяжь".encode("cp1251"), encoding="windows-1251")
    exported = await read(admin, countries, "csv")
    assert exported == "value,default,de\r\n'=1+1,'=1+1,\r\nЛяжь,Ляжь,\r\n"
    assert not any((await put(admin, countries, text=exported))["report"].values())


async def test_any_error_refuses_the_lot_and_names_its_place(admin, countries):
    for text, expected in (
        ("value,default\na,A\n\nA,B", 'Row 4, "value": "A" repeats row 2.'),
        (
            "value,default\n,A\nb,",
            'Row 2, "value": it is empty.\nRow 3, "default": the label is empty.',
        ),
        ("value,default\na,Korea, South", 'Row 2 has "South" under no heading.'),
        ('value,default\na,"A\nb,B', "Row 2 has a quote"),
        ("value,default\na,#N/A", "Row 2 has #N/A"),
        ("value,default\n,", "no rows below"),
        ("value,de,DE", 'Two columns are for "de"'),
        (f"value\n{'x' * 201}", "over 200 characters"),
        ('[{"value": "a", "lables": {}}]', 'Item 1 has "lables".'),
        ('[{"value": "a"', "not valid JSON"),
        ("value\n" + "\n".join(map(str, range(50_001))), "at most 50,000 items"),
    ):
        (error,) = (await put(admin, countries, text=text))["errors"]
        assert (error["path"], expected in error["message"]) == (["text"], True), error

    assert codes(
        await put(admin, countries, text="value,default,fr\na,A,B", addsLocales=False)
    ) == [("INVALID", "addsLocales")]
    dry = await put(
        admin, countries, text="code,ZIP,name\nat,1,Austria\nfr,2,France", isDryRun=True
    )
    counts = {"addedCount": 1, "changedCount": 1, "removedCount": 2}
    assert dry["report"] == counts | {"ignoredColumns": ["ZIP"]}
    assert await read(admin, countries, "items") == ITEMS
    for change, labels in (
        ({"defaultLocale": "de"}, {"default": "Österreich", "en": "Austria"}),
        ({"locales": []}, {"default": "Österreich"}),
    ):
        countries |= await admin.succeed(
            "updateDataList", "dataList", "revision", **countries, **change
        )
        assert (await read(admin, countries, "items"))[0]["labels"] == labels


async def test_a_file_with_any_header_or_none_gets_a_choice_of_columns(admin, countries):
    async def tried(text, **input):
        selection = "layout { headerRow isGuessed columns { index heading samples holds } } "
        selection += "report { sample { value label } } dataList { revision }"
        reply = await admin.mutate("importDataList", selection, **countries, text=text, **input)
        countries.update(reply["dataList"] or {})
        items = reply["report"] and [tuple(each.values()) for each in reply["report"]["sample"]]
        return reply, items

    towns = [("Łódź", "Łódź"), ("Kraków", "Kraków")]
    states = [("AL", "Alabama"), ("ID", "Idaho"), ("IL", "Illinois")]
    for text, header_row, expected in (
        ("City\nŁódź\nKraków", 1, towns),
        ("Our offices\n\nCity\nŁódź\nKraków", 3, towns),
        ("Łódź\r\n\r\nKraków", 0, towns),
        ("city_name\nŁódź\nKraków", 1, towns),
        ("Mexico City\nŁódź\nKraków", 0, [("Mexico City", "Mexico City"), *towns]),
        ("Where we work\n\nCity;Country\nŁódź;Poland\nKraków;Poland", 3, towns),
        ("AL,Alabama\nID,Idaho\nIL,Illinois", 0, states),
        ("Kürzel\tBundesstaat\nAL\tAlabama\nID\tIdaho\nIL\tIllinois", 1, states),
        ("value,Country\nat,Austria", 1, [("at", "Austria")]),
        (
            "Peru\nKorea, South\nChad",
            0,
            [(name, name) for name in ("Peru", "Korea, South", "Chad")],
        ),
    ):
        proposed, items = await tried(text, isDryRun=True)
        layout = proposed["layout"]
        assert (layout["isGuessed"], layout["headerRow"], items) == (True, header_row, expected)
        unasked, _ = await tried(text)
        assert (codes(unasked), unasked["layout"]) == ([("INVALID", "columns")], layout)
    assert await read(admin, countries, "items") == ITEMS

    file = "Land;Country;ISO\nÖsterreich;Austria;at\nÖsterreich;Austria again;au"
    refused, _ = await tried(file, isDryRun=True)
    assert [each["heading"] for each in refused["layout"]["columns"]] == ["Land", "Country", "ISO"]
    columns = [{"index": i, "holds": holds} for i, holds in enumerate(("DE", "default", "value"))]
    assert codes((await tried(file, columns=columns[:2]))[0]) == [("INVALID", "text")]
    await tried(file, headerRow=1, columns=columns)
    assert (await read(admin, countries, "items"))[0] == ITEMS[0]


async def test_respondents_search_only_their_forms_lists(admin, anyone, countries):
    form, other = await admin.live_form({"elements": [PICK]}), await admin.live_form()

    async def labels(form=form, token=None, **search):
        found = await anyone.query(
            SEARCH, code=form["code"], list="countries", token=token, search=search
        )
        return found and [item["label"] for item in found["items"]]

    assert await labels(locale="de-AT") == ["Côte d'Ivoire", "Österreich", "Südkorea"]
    assert (
        await labels(locale="xx", skip=1, take=1) == await labels(text="COTE") == ["Côte d'Ivoire"]
    )
    assert await labels(text="süd") == await labels(text="south", match="STARTS_WITH") == []
    assert (
        await labels(text="süd", alsoIn=["de"]) == await labels(values=["007"]) == ["Korea, South"]
    )
    assert await labels(text="AT", match="EXACT") == ["Austria"]
    assert await labels(other) is None
    token = (await anyone.open(form))["response"]["resumeToken"]
    await admin.update_form(form, isPublic=False)
    assert (await labels(), len(await labels(token=token))) == (None, 3)
    await admin.mutate("updateDataList", **countries, isActive=False)
    assert await labels(token=token) is None


async def test_the_checker_holds_answers_to_the_list_as_it_is_now(admin, anyone, countries):
    several = PICK | {"type": "tagbox", "name": "several", "showNoneItem": True}
    rows = {
        "type": "matrixdynamic",
        "name": "rows",
        "columns": [{"name": "c", "dataList": "countries"}],
    }
    form = await admin.live_form({"elements": [PICK, several, rows]})

    async def refused(**answers):
        return [path[2:] for path in codes(await anyone.save(form, answers, complete=True))]

    assert (
        await refused(one="007", several=["at", "ci"], rows=[{"c": "at"}])
        == await refused(several=["none"])
        == []
    )
    assert await refused(one="Austria", several=["at", "fr"], rows=[{"c": "AT"}]) == [
        ("one",),
        ("several",),
        ("rows", "0", "c"),
    ]
    done = await admin.submit(form, {"one": "at"})
    await put(admin, countries, items=["fr"])
    assert (await refused(one="at"), await refused(one="fr")) == ([("one",)], [])
    edit = {"id": done["id"], "revision": 1, "answers": {"one": "at", "several": ["fr"]}}
    assert codes(await admin.mutate("updateSubmission", **edit)) == []


@pytest.mark.whole
async def test_exports_and_summaries_have_the_lists_labels(admin, countries):
    form = await admin.live_form({"elements": [PICK, PICK | {"type": "tagbox", "name": "several"}]})
    await admin.submit(form, {"one": "007", "several": ["at", "ci"]})

    (values,), (labels,) = (
        await admin.export(form),
        await admin.export(form, values="LABELS", locale="de"),
    )

    assert (values["one"], values["several"]) == ("007", '["at","ci"]')
    assert (labels["one"], labels["several"]) == ("Südkorea", '["Österreich","Côte d\'Ivoire"]')
    query = (
        "query($id: ID!) { summary(formId: $id) { questions { choices { label count } mean } } }"
    )
    one, several = (await admin.query(query, id=form["id"]))["questions"]
    assert one == {"choices": [{"label": "Korea, South", "count": 1}], "mean": None}
    assert [choice["label"] for choice in several["choices"]] == ["Austria", "Côte d'Ivoire"]


async def test_a_list_in_use_cant_be_deleted(admin, countries):
    async def deletion():
        return codes(await admin.mutate("deleteDataList", id=countries["id"]))

    form = await admin.create_form({"elements": [PICK]}, isPublic=True)
    assert await deletion() == [("CONFLICT", "id")]
    form = await admin.update_form(await admin.publish(form), definition=questions("a"))
    assert await deletion() == [("CONFLICT", "id")]
    begun = await admin.submit(form, {"one": "at"}, complete=False)
    form = await admin.publish(form)
    assert await deletion() == [("CONFLICT", "id")]
    await admin.save(form, {"one": "at"}, resumeToken=begun["resumeToken"], complete=True)
    assert await deletion() == []

    await admin.update_form(form, definition={"elements": [PICK]})
    assert codes(await admin.mutate("publishForm", id=form["id"])) == [
        ("INVALID", "definition", "elements", "0", "dataList")
    ]


async def test_a_list_that_is_being_deleted_isnt_published(admin, countries, monkeypatch):
    form = await admin.create_form()

    async def publish():
        await admin.update_form(form, definition={"elements": [PICK]})
        return codes(await admin.mutate("publishForm", id=form["id"]))

    deleting = admin.mutate("deleteDataList", id=countries["id"])

    deleted, published = await overlap(
        deleting, publish(), *pause_after(monkeypatch, DataLists, "users")
    )

    assert (codes(deleted), published[0][0]) == ([], "INVALID")
