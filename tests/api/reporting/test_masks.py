"""Answers to masked questions count as the numbers and dates that they stand for."""

import json
from datetime import date

import pytest
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from formgate.domain.answer_index import index_answers
from formgate.domain.documents import Document
from formgate.persistence import migrations, tables
from formgate.persistence.row_security import open_to_migrations
from tests.adapters.readers import read_parquet, read_spss, read_xlsx
from tests.api.test_answer_filters import who
from tests.support.api import eventually


def masked(name, mask_type, *, saves=True, **settings):
    settings = settings | {"saveMaskedValue": saves}
    return {"type": "text", "name": name, "maskType": mask_type, "maskSettings": settings}


def form_with_masks(*, saves=True):
    cost = masked("cost", "currency", saves=saves, prefix="$")
    euros = {"suffix": " €", "decimalSeparator": ",", "thousandsSeparator": "."}
    return {
        "elements": [
            {"type": "text", "name": "who"},
            masked("n", "numeric", saves=saves),
            masked("eur", "currency", saves=saves, **euros) | {"valueName": "price"},
            masked("born", "datetime", saves=saves, pattern="dd/mm/yyyy"),
            masked("at", "datetime", saves=saves, pattern="hh:MM TT"),
            masked("phone", "pattern", saves=saves, pattern="(999) 999-9999"),
            {"type": "matrixdynamic", "name": "rows", "columns": [cost | {"cellType": "text"}]},
            {"type": "paneldynamic", "name": "panels", "templateElements": [cost]},
            {"type": "multipletext", "name": "boxes", "items": [cost]},
        ]
    }


def costing(cost):
    return {"rows": [{"cost": cost}], "panels": [{"cost": cost}], "boxes": {"cost": cost}}


ANN = {"who": "ann", "n": "4,500", "price": "4.125 €", "born": "25/03/1990", "at": "01:30 PM"}
ANN |= {"phone": "(555) 010-0001"} | costing("$1,200.5")
BO = {"who": "bo", "n": "500", "price": "-5,5 €", "born": "01/12/2001", "at": "09:00 AM"}
BO |= {"phone": "(020) 010-0002"} | costing("$30")
CONDITIONS = [
    (("n", "GREATER_THAN", 1000), "ann"),
    (("n", "EQUALS", 4500), "ann"),
    (("n", "EQUALS", "4,500"), "ann"),
    (("n", "ANY_OF", [4.5, 500]), "bo"),
    (("eur", "EQUALS", "4.125 €"), "ann"),
    (("eur", "EQUALS", 4.125), ""),
    (("eur", "LESS_THAN", -5), "bo"),
    (("born", "LESS_THAN", "2000-01-01"), "ann"),
    (("born", "AT_LEAST", "01/12/2001"), "bo"),
    (("born", "EQUALS", "25/03/1990"), "ann"),
    (("born", "EQUALS", "2001-12"), "bo"),
    (("born", "NOT_EQUALS", "1990-03-25"), "bo"),
    (("born", "CONTAINS", "1990"), "ann"),
    (("at", "GREATER_THAN", "12:00"), "ann"),
    (("phone", "EQUALS", "5550100001"), "ann"),
    (("phone", "EQUALS", "(020) 010-0002"), "bo"),
    (("phone", "CONTAINS", "(555)"), "ann"),
    *(((f"{name}__cost", "AT_LEAST", 1200.5), "ann") for name in ("rows", "panels", "boxes")),
]


@pytest.fixture
async def form(admin):
    form = await admin.live_form(form_with_masks())
    for answers in (ANN, BO):
        await admin.submit(form, answers)
    return form


async def questions(admin, form):
    query = """query($id: ID!) { summary(formId: $id) { questions {
        name mean earliest latest recentTexts parts { name mean } } } }"""
    found = await admin.query(query, id=form["id"])
    return {q["name"]: q for root in found["questions"] for q in (root, *root["parts"])}


async def assert_read_by_value(admin, form):
    for condition, expected in CONDITIONS:
        assert await who(admin, form, condition) == expected, condition
    for name, expected in {"n": "bo ann", "born": "ann bo", "at": "bo ann"}.items():
        assert await who(admin, form, sort={"by": "ANSWER", "question": name}) == expected, name
    for search in ("4,500", "4500", "25/03/1990"):
        assert await who(admin, form, search=search) == "ann", search
    found = await questions(admin, form)
    assert (found["n"]["mean"], found["eur"]["mean"]) == (2500, 2059.75)
    assert {found[f"{name}__cost"]["mean"] for name in ("rows", "panels", "boxes")} == {615.25}
    assert (found["born"]["earliest"], found["born"]["latest"]) == ("1990-03-25", "2001-12-01")
    assert (found["at"]["earliest"], found["at"]["latest"]) == ("09:00", "13:30")
    assert found["phone"]["recentTexts"] == ["(020) 010-0002", "(555) 010-0001"]


async def test_filters_sorts_and_summaries_read_the_value(admin, form):
    await assert_read_by_value(admin, form)

    stored = await admin.submissions(form, "items { answers }")
    assert [item["answers"] for item in stored["items"]] == [BO, ANN]


async def test_exports_have_numbers_and_dates(admin, form, tmp_path):
    async def export(format):
        file = await admin.download(await admin.start_export(form, format=format))
        (path := tmp_path / f"export.{'sav' if format == 'SPSS' else format}").write_bytes(
            file.content
        )
        return path

    typed = {"n": 4500, "eur": 4125, "rows__0__cost": 1200.5, "phone": "(555) 010-0001"}
    ((header, cells, _),) = read_xlsx(await export("XLSX")).values()
    parquet = read_parquet(await export("PARQUET")).row(0, named=True)
    spss = read_spss(await export("SPSS"))
    as_json, _ = json.loads((await export("JSON")).read_text())
    as_csv, _ = await admin.export(form)

    for row in (dict(zip(header, cells, strict=True)), parquet):
        assert row == row | typed | {"born": date(1990, 3, 25)}
    assert as_json == as_json | typed | {"born": "1990-03-25", "at": "13:30"}
    assert (spss["n"][0], spss["eur"][1]) == ("4500", "-5.5")
    assert (as_csv["n"], as_csv["born"]) == ("4500", "1990-03-25")


async def test_versions_that_store_the_value_and_the_mask_agree(admin, form):
    form = await admin.publish(
        await admin.update_form(form, definition=form_with_masks(saves=False))
    )
    await admin.submit(form, {"who": "cy", "n": 4000, "born": "1990-03-25", "phone": "5550100001"})

    for condition in [
        ("n", "GREATER_THAN", "1,000"),
        ("born", "EQUALS", "25/03/1990"),
        ("born", "AT_MOST", "1990-03-25"),
        ("phone", "EQUALS", "(555) 010-0001"),
    ]:
        assert await who(admin, form, condition) == "ann cy", condition
    assert (await questions(admin, form))["n"]["mean"] == 3000


async def test_text_that_does_not_fit_its_mask_is_exported_as_it_is(admin):
    form = await admin.live_form(form_with_masks(), answerChecking="OFF")
    misfits = [("12 or 13", "31/02/1990"), ("12,345,678,901,234,567,891", "25/03/yyyy")]
    for n, born in misfits:
        await admin.submit(form, {"n": n, "born": born})

    assert [(row["n"], row["born"]) for row in await admin.export(form)] == misfits
    found = await questions(admin, form)
    assert (found["n"]["mean"], found["born"]["earliest"]) == (None, None)


async def integration_states(admin, form):
    page = await admin.submissions(form, "items { integrationState }")
    return {item["integrationState"] for item in page["items"]}


async def store_as_the_first_release_did(site, admin, form):
    """It indexed and flattened a masked answer as text."""

    async def are_flattened():
        return await integration_states(admin, form) == {"PROCESSED"}

    await eventually(are_flattened)
    for item in (await admin.submissions(form, "items { id answers }"))["items"]:
        search_text, facts = index_answers(item["answers"])
        change = tables.submissions.update().where(tables.submissions.c.id == int(item["id"]))
        await site.rows(change.values(search_text=search_text, facts=Document.of(facts)))
    await site.rows(tables.flat_rows.update().values(layout_number=1, cells="[]"))
    assert await who(admin, form, ("n", "GREATER_THAN", 1000)) == ""
    return are_flattened


async def test_the_migration_puts_stored_responses_right(site, admin, form):
    are_flattened = await store_as_the_first_release_did(site, admin, form)
    scripts = ScriptDirectory.from_config(migrations.config()).walk_revisions()
    (script,) = (each for each in scripts if "index_masked_answers" in each.path)

    def upgrade(connection):
        with Operations.context(MigrationContext.configure(connection)):
            script.module.upgrade()

    async with site.runtime.db.connected(write=True) as connection, connection.begin():
        if connection.dialect.name == "postgresql":
            await open_to_migrations(connection)
        await connection.run_sync(upgrade)

    await assert_read_by_value(admin, form)
    await eventually(are_flattened)


async def test_a_rebuild_puts_right_what_the_first_release_saved_during_a_deploy(site, admin, form):
    await store_as_the_first_release_did(site, admin, form)

    await admin.finished(await admin.succeed("rebuildFlatRows", "job", "id", formId=form["id"]))

    await assert_read_by_value(admin, form)
