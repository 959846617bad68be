import pytest
import sqlalchemy as sa

from formgate.persistence import tables
from formgate.services.reporting import flat_rows
from tests.support.api import EVERYONE, JOB, eventually, refusal


async def states(admin, form):
    page = await admin.submissions(form, "items { integrationState }", sort={"by": "CREATED_AT"})
    return [item["integrationState"] for item in page["items"]]


async def reach(admin, form, *wanted):
    async def check():
        return await states(admin, form) == list(wanted)

    await eventually(check)


async def cells(admin, form):
    """What an export and a summary each have for the question `a`."""
    query = """query($id: ID!, $filter: SubmissionFilter) {
        summary(formId: $id, filter: $filter) { questions { recentTexts } } }"""
    texts = (await admin.query(query, id=form["id"], filter=EVERYONE))["questions"][0][
        "recentTexts"
    ]
    exported = [row["a"] for row in await admin.export(form, filter=EVERYONE) if row["a"]]
    assert exported == texts[::-1]
    return exported


async def test_rows_follow_events_and_an_autosave_is_never_missed(admin, anyone, form):
    token = (await anyone.open(form))["response"]["resumeToken"]
    assert await states(admin, form) == ["NOT_PROCESSED"]
    await anyone.save(form, {"a": "first"}, resumeToken=token)
    await reach(admin, form, "PROCESSED")

    await anyone.save(form, {"a": "autosaved"}, resumeToken=token)
    assert await states(admin, form) == ["STALE"]
    assert await cells(admin, form) == ["autosaved"]

    await anyone.save(form, {"a": "last"}, resumeToken=token, complete=True)
    await anyone.submit(form, {"a": "large", "b": "x" * 70_000})
    await reach(admin, form, "PROCESSED", "SKIPPED")
    assert await cells(admin, form) == ["last", "large"]


async def test_stored_rows_give_the_file_that_fresh_ones_do(admin, site):
    rows = {"type": "matrixdynamic", "name": "m", "rowCount": 1, "columns": [{"name": "c"}]}
    form = await admin.live_form({"elements": [rows]}, answerChecking="FLAG")
    await admin.submit(form, {"m": [{"c": 1.5}, {"c": [True, 'null,"x"']}]})
    await admin.submit(form, {"stray": 1}, complete=False)
    await reach(admin, form, "PROCESSED", "PROCESSED")
    stored = await admin.export(form, filter=EVERYONE)

    await site.rows(tables.flat_rows.delete())

    assert stored == await admin.export(form, filter=EVERYONE)
    assert [row["IsFlagged"] for row in stored] == ["true", "false"]


async def test_a_rebuild_mends_rows_and_a_new_layout_ignores_them(admin, form, site, monkeypatch):
    await admin.submit(form, {"a": "true"})
    await reach(admin, form, "PROCESSED")
    damage = tables.flat_rows.update().values(cells='["damaged",null]')
    await site.rows(damage)
    assert await cells(admin, form) == ["damaged"]

    job = await admin.succeed("rebuildFlatRows", "job", JOB, formId=form["id"])
    assert (await admin.job_states(job))[-1]["status"] == "COMPLETED"
    assert await cells(admin, form) == ["true"]

    await site.rows(damage)
    monkeypatch.setattr(flat_rows, "LAYOUT_NUMBER", 0)
    query = "query($id: ID!) { integrationCounts(formId: $id) { state count } }"
    counts = await admin.query(query, id=form["id"])
    assert [count for count in counts if count["count"]] == [{"state": "STALE", "count": 1}]
    assert await cells(admin, form) == ["true"]


async def test_a_row_that_fails_holds_up_no_other(admin, form, monkeypatch, faults):
    encode = flat_rows.encode
    monkeypatch.setattr(flat_rows, "encode", lambda f: 1 / 0 if "bad" in f.cells else encode(f))

    await admin.submit(form, {"a": "bad"})
    await admin.submit(form, {"a": "good"})

    await reach(admin, form, "FAILED", "PROCESSED")
    assert await cells(admin, form) == ["bad", "good"]
    assert "Could not flatten" in faults.pop().getMessage()


@pytest.mark.parametrize(
    "operation",
    [
        "query($id: ID!) { summary(formId: $id) { responseCount } }",
        "query($id: ID!) { submissionViews(formId: $id) { id } }",
        "mutation($id: ID!) { startExport(input: {formId: $id, format: XLSX}) { job { id } } }",
    ],
    ids=["summary", "views", "xlsx"],
)
async def test_with_the_module_off_only_the_core_answers(start_site, operation):
    async with start_site(reporting=False) as site:
        admin = await site.add_user()
        form = await admin.live_form()
        await admin.submit(form, {"a": "x"})
        where = {"answers": [{"question": "a", "operator": "EQUALS", "value": "x"}]}

        assert refusal(await admin.request(operation, id=form["id"])) == "FEATURE_DISABLED"
        assert [row["a"] for row in await admin.export(form, filter=where)] == ["x"]
        assert await site.rows(sa.select(tables.flat_rows.c.id)) == []
