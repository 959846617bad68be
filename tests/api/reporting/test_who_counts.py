"""Statistics and exports count completed responses, unless the filter asks for others."""

import io
import zipfile

import pytest

from tests.support.api import EVERYONE, csv_rows

AGE = {"type": "text", "name": "age", "inputType": "number", "min": 18, "max": 120}
CONSENT = {"type": "radiogroup", "name": "consent", "choices": ["yes", "no"]}
PET = {"type": "radiogroup", "name": "pet", "choices": ["cat", "dog"]}
STUDY = {"screenOutIf": "{consent} = 'no'", "elements": [CONSENT, AGE, PET]}
QUESTION = "name answeredCount mean"
SUMMARY = f"""query($id: ID!, $filter: SubmissionFilter) {{ summary(formId: $id, filter: $filter) {{
    responseCount startedCount completedCount includedCount invalidValueCount dropOff {{ count }}
    leftOut {{ collectionStatus label phase count }}
    questions {{ {QUESTION} parts {{ {QUESTION} }} }} }} }}"""
CROSSTAB = """query($id: ID!, $filter: SubmissionFilter) {
    crosstab(formId: $id, rows: "consent", columns: "pet", filter: $filter) { counts } }"""


@pytest.fixture
async def study(admin, anyone):
    form = await admin.live_form(STUDY)
    for age in (30, 40):
        await anyone.submit(form, {"consent": "yes", "age": age, "pet": "cat"})
    refused = await anyone.save(form, {"consent": "yes", "age": 3000, "pet": "dog"}, complete=True)
    assert refused["errors"]
    await anyone.submit(form, {"consent": "no", "age": 80, "pet": "dragon"})
    await anyone.open(form)
    return form


async def summary(admin, form, where=None):
    found = await admin.query(SUMMARY, id=form["id"], filter=where)
    parts = (q for root in found.pop("questions") for q in (root, *root["parts"]))
    return found, {q["name"]: (q["answeredCount"], q["mean"]) for q in parts}


async def exported(admin, form, **input):
    job = await admin.start_export(form, **input)
    content = (await admin.download(job)).content
    query = "query($id: ID!) { job(id: $id) { file { rowCount notes } } }"
    return content, (await admin.query(query, id=job["id"]))["file"]


async def test_statistics_count_the_completed_and_the_funnel_everyone(admin, study):
    found, questions = await summary(admin, study)

    assert questions["age"] == (2, 35)
    assert found == {
        "responseCount": 5,
        "startedCount": 4,
        "completedCount": 2,
        "includedCount": 2,
        "invalidValueCount": 0,
        "dropOff": [{"count": 0}, {"count": 1}],
        "leftOut": [
            {"collectionStatus": code, "label": label, "phase": phase, "count": 1}
            for code, label, phase in [
                ("viewed", "Viewed", "PENDING"),
                ("in_progress", "In progress", "ACTIVE"),
                ("screen_out", "Screened out", "CLOSED"),
            ]
        ],
    }
    assert await admin.query(CROSSTAB, id=study["id"]) == {"counts": [[2, 0], [0, 0]]}


async def test_only_phases_and_statuses_ask_for_others(admin, study):
    old = [{"question": "age", "operator": "AT_LEAST", "value": 40}]
    for where, listed, ages in [
        ({"isStarted": True}, 4, ["30", "40"]),
        ({"isStarted": False}, 1, []),
        ({"answers": old, "tests": "INCLUDE", "isFlagged": False}, 3, ["40"]),
        ({"collectionStatuses": ["screen_out"]}, 1, ["80"]),
        ({"phases": ["ACTIVE", "COMPLETED"]}, 3, ["30", "40", "3000"]),
    ]:
        found, _ = await summary(admin, study, where)
        assert (found["responseCount"], found["includedCount"]) == (listed, len(ages))
        assert (await admin.submissions(study, "totalCount", filter=where))["totalCount"] == listed
        assert [row["age"] for row in await admin.export(study, filter=where)] == ages


async def test_invalid_values_stay_out_when_unfinished_responses_count(admin, study):
    found, questions = await summary(admin, study, EVERYONE)

    assert (questions["age"], questions["pet"]) == ((3, 50), (3, None))
    assert (found["includedCount"], found["leftOut"], found["invalidValueCount"]) == (5, [], 2)
    crossed = await admin.query(CROSSTAB, id=study["id"], filter=EVERYONE)
    assert crossed == {"counts": [[2, 1], [0, 0]]}


@pytest.mark.parametrize(
    "options",
    [{"format": name} for name in ("CSV", "JSON", "XLSX", "PARQUET", "SPSS", "SHOJI_CSV", "FILES")]
    + [{"profile": "ENDATIX"}],
)
async def test_an_export_says_who_is_left_out(admin, study, options):
    who = "3 responses that weren't completed (Viewed: 1, In progress: 1, Screened out: 1)."

    _, usual = await exported(admin, study, **options)
    _, asked = await exported(admin, study, filter=EVERYONE, **options)

    assert usual == {"rowCount": 2, "notes": [f"Leaves out {who}"]}
    assert asked["rowCount"] == 5
    assert asked["notes"][0] == f"Includes {who} Such answers may break the form's rules."


async def test_an_archive_lacks_the_files_of_someone_who_declined(admin, anyone):
    definition = STUDY | {"elements": [CONSENT, {"type": "file", "name": "cv"}]}
    form = await admin.live_form(definition)
    for consent in ("yes", "no"):
        cv = {"name": f"{consent}.txt", "type": "text/plain", "content": "data:;base64,aGk="}
        await anyone.submit(form, {"consent": consent, "cv": [cv]})

    content, _ = await exported(admin, form, format="FILES")

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert [row["Name"] for row in csv_rows(archive.read("files.csv"))] == ["yes.txt"]
        assert len(archive.namelist()) == 2


async def test_a_status_of_the_tenants_own_is_named_even_once_it_is_deleted(admin, form):
    await admin.mutate("createCollectionStatus", code="moved", label="Moved away", phase="CLOSED")
    left = await admin.submit(form, {"a": "x"}, complete=False)
    await admin.mutate("setSubmissionStatus", ids=[left["id"]], collectionStatus="moved")

    before = (await exported(admin, form))[1]["notes"]
    await admin.mutate("deleteCollectionStatus", code="moved")
    after = (await exported(admin, form))[1]["notes"]

    assert before == ["Leaves out 1 response that wasn't completed (Moved away: 1)."]
    assert after == ["Leaves out 1 response that wasn't completed (moved: 1)."]
