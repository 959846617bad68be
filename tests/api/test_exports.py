import asyncio
import codecs
from urllib.parse import unquote

from formgate.services.exports import attempt
from tests.support.api import codes, csv_rows, questions

LEADING = """FormId Id IsComplete CreatedAt ModifiedAt StartedAt CompletedAt DurationSeconds
    FormVersion IsFlagged IsTest Phase CollectionStatus ReviewStatus Submitter Metadata"""


def answer_cells(rows):
    return [{k: v for k, v in row.items() if k not in LEADING.split()} for row in rows]


async def test_a_row_says_whose_it_is_and_when(admin, anyone, form, clock):
    opened = (await anyone.open(form))["response"]
    clock.advance(seconds=95)
    await anyone.save(form, {"a": "x"}, resumeToken=opened["resumeToken"], complete=True)
    await anyone.submit(form, {"b": "y"}, complete=False)

    complete, partial = await admin.export(form, filter={"phases": ["COMPLETED", "ACTIVE"]})

    assert complete == {
        "FormId": form["id"],
        "Id": opened["id"],
        "IsComplete": "true",
        "CreatedAt": "2026-03-01T12:00:00Z",
        "ModifiedAt": "2026-03-01T12:01:35Z",
        "StartedAt": "2026-03-01T12:00:00Z",
        "CompletedAt": "2026-03-01T12:01:35Z",
        "DurationSeconds": "95",
        "FormVersion": "1",
        "IsFlagged": "false",
        "IsTest": "false",
        "Phase": "COMPLETED",
        "CollectionStatus": "complete",
        "ReviewStatus": "NEW",
        "Submitter": "",
        "Metadata": "",
        "a": "x",
        "b": "",
    }
    unfinished = [partial[key] for key in ("IsComplete", "CompletedAt", "DurationSeconds", "b")]
    assert unfinished == ["false", "", "", "y"]


async def test_a_form_without_responses_exports_its_header(admin, form):
    file = await admin.download(await admin.start_export(form, raw=True))

    assert file.text == ",".join([*LEADING.split(), "a", "b"]) + "\r\n"


async def test_columns_come_from_every_version(admin, anyone):
    form = await admin.live_form(questions("a"))
    await anyone.submit(form, {"a": "x"})
    await admin.publish(await admin.update_form(form, definition=questions("b", "Id")))
    await anyone.submit(form, {"b": "y", "Id": "mine"})

    assert answer_cells(await admin.export(form)) == [
        {"a": "x", "b": "", "Id_2": ""},
        {"a": "", "b": "y", "Id_2": "mine"},
    ]


async def test_text_survives_and_formulas_do_not_run(admin, anyone):
    safe = [
        "null",
        "Zoë 日本 🙂",
        'a\r\n"b", c',
        "00420",
        "9007199254740993",
        "-5.5",
        "x" * 200_000,
    ]
    formulas = ["=44 20 1234", "+1+2", "+44201234", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1\n=2"]
    form = await admin.live_form(questions("a", "=b"), answerChecking="OFF")
    for value in [*safe, *formulas, -5]:
        await anyone.submit(form, {"a": value})

    for_excel = (await admin.download(await admin.start_export(form))).content
    raw = (await admin.download(await admin.start_export(form, raw=True))).content

    assert [row["a"] for row in csv_rows(for_excel)] == [*safe, *(f"'{f}" for f in formulas), "-5"]
    assert [row["a"] for row in csv_rows(raw)] == [*safe, *formulas, "-5"]
    assert (list(csv_rows(for_excel)[0])[-1], list(csv_rows(raw)[0])[-1]) == ("'=b", "=b")
    assert (for_excel.count(codecs.BOM_UTF8), raw.count(codecs.BOM_UTF8)) == (1, 0)
    assert for_excel.startswith(codecs.BOM_UTF8)


async def test_count_list_and_export_agree_beyond_one_batch(admin, anyone, form, monkeypatch):
    monkeypatch.setattr("formgate.services.rows._MAX_BATCH_ROWS", 35)
    await asyncio.gather(
        *(anyone.submit(form, {"a": f"n{n}"}, complete=n >= 3) for n in range(104))
    )
    await anyone.open(form)

    for arguments, expected in [
        ({"filter": {"phases": ["PENDING", "ACTIVE", "COMPLETED"]}}, 105),
        ({"filter": {"phases": ["COMPLETED"]}}, 101),
        ({"filter": {"phases": ["ACTIVE"], "created": {"to": "2026-03-01"}}}, 3),
        ({"search": "N10"}, 5),
    ]:
        rows = await admin.export(form, **arguments)
        count = (await admin.submissions(form, "totalCount", **arguments))["totalCount"]
        assert len(rows) == len({row["Id"] for row in rows}) == count == expected


async def test_a_link_downloads_a_named_file_for_fifteen_minutes(admin, anyone, site, clock):
    form = await admin.live_form(name='Café "2026"\r\n../x')
    job = (await admin.job_states(await admin.start_export(form)))[-1]

    file = await anyone.http.get(job["downloadUrl"])
    altered = await anyone.http.get(job["downloadUrl"].replace("/downloads/e", "/downloads/f"))
    clock.advance(minutes=15)
    expired = await anyone.http.get(job["downloadUrl"])
    renewed = await (await site.add_user(beside=admin)).job(job)

    assert file.headers["content-type"] == "text/csv; charset=utf-8"
    assert unquote(file.headers["content-disposition"]) == (
        'attachment; filename="Caf_-2026-x-2026-03-01.csv"; '
        "filename*=UTF-8''Café-2026-x-2026-03-01.csv"
    )
    assert (altered.status_code, expired.status_code) == (404, 404)
    assert (await anyone.http.get(renewed["downloadUrl"])).content == file.content


async def test_an_unknown_form_starts_no_job(admin):
    payload = await admin.mutate("startExport", "job { id }", formId="1", format="CSV")

    assert (codes(payload), payload["job"]) == ([("NOT_FOUND", "formId")], None)


async def test_titles_that_collide_get_distinct_headers(admin):
    titles = {"city": "Town", "q2": {"default": "city", "de": "Stadt"}, "q3": "city", "q4": "Id"}
    elements = [{"type": "text", "name": name, "title": title} for name, title in titles.items()]
    form = await admin.live_form({"elements": elements})
    await admin.submit(form, {"city": "1", "q2": "2", "q3": "3", "q4": "a\r\nb"})

    english = await admin.export(form, headers="TITLES", flattenLineBreaks=True)
    german = await admin.export(form, headers="TITLES", locale="de", columns=["q2"])

    assert answer_cells(english) == [{"Town": "1", "city": "2", "city (q3)": "3", "Id (q4)": "a b"}]
    assert answer_cells(german) == [{"Stadt": "2"}]


async def test_a_time_zone_moves_times_and_not_answers(clock, site):
    day = {"type": "text", "name": "day", "inputType": "date", "maxValueExpression": "today()"}
    clock.advance(hours=11.5)
    admin = await site.add_user()
    form = await admin.live_form({"elements": [day]})
    await admin.submit(form, {"day": "2026-03-01"})

    (row,) = await admin.export(form, timeZone="europe/berlin")

    assert (row["CompletedAt"], row["day"]) == ("2026-03-02T00:30:00+01:00", "2026-03-01")


async def test_codes_are_used_only_where_every_answer_has_one(admin):
    picks = [{"type": "dropdown", "name": name, "choices": ["x", "y"]} for name in "ab"]
    form = await admin.live_form({"elements": picks}, answerChecking="OFF")
    await admin.submit(form, {"a": "y", "b": "y"})
    await admin.submit(form, {"a": "x", "b": 2})

    job = await admin.start_export(form, values="CODES")

    rows = csv_rows((await admin.download(job)).content)
    assert answer_cells(rows) == [{"a": "2", "b": "y"}, {"a": "1", "b": "2"}]
    query = "query($id: ID!) { job(id: $id) { file { notes } } }"
    (note,) = (await admin.query(query, id=job["id"]))["file"]["notes"]
    assert note.endswith("values rather than codes: b.")


async def test_columns_past_the_limit_share_one(admin, monkeypatch):
    monkeypatch.setattr(attempt, "MAX_ADDED_COLUMNS", 1)
    rows = {"type": "matrixdynamic", "name": "m", "rowCount": 1, "columns": [{"name": "c"}]}
    form = await admin.live_form({"elements": [rows]}, answerChecking="OFF")
    await admin.submit(form, {"m": [{"c": n} for n in range(4)]})

    assert answer_cells(await admin.export(form)) == [
        {"m__0__c": "0", "m__1__c": "1", "unlisted__more": '{"m__2__c":2,"m__3__c":3}'}
    ]


async def test_options_that_make_no_sense_start_no_job(admin, form):
    for options, path in [
        ({"timeZone": "../etc/passwd"}, ("timeZone",)),
        ({"locale": "German, please"}, ("locale",)),
        ({"headers": "CRUNCH_ALIASES"}, ("headers",)),
        ({"columns": ["a", "c"]}, ("columns", "1")),
        (
            {"filter": {"answers": [{"question": "c", "operator": "IS_EMPTY"}]}},
            ("filter", "answers", "0", "question"),
        ),
    ]:
        payload = await admin.mutate("startExport", formId=form["id"], format="CSV", **options)
        assert codes(payload) == [("INVALID", *path)]


async def test_a_form_too_wide_to_export_cannot_be_saved(admin):
    picks = {"type": "checkbox", "name": "q", "choices": list(range(400))}
    loop = {"type": "paneldynamic", "name": "p", "loopSource": ["q"], "templateElements": [picks]}

    payload = await admin.mutate("createForm", name="Wide", definition={"elements": [picks, loop]})

    assert codes(payload) == [("INVALID", "definition")]


async def test_anything_in_a_column_of_numbers_keeps_its_cell(admin):
    numbers = [{"type": "text", "name": name, "inputType": "number"} for name in "ab"]
    form = await admin.live_form({"elements": numbers}, answerChecking="OFF")
    expected = []
    for value, cell in [(1.5, "1.5"), ([1, 2], "[1,2]"), ("null", "null"), ({"x": 1}, '{"x":1}')]:
        await admin.submit(form, {"a": value})
        expected.append({"a": cell, "b": ""})
        assert answer_cells(await admin.export(form)) == expected


async def test_a_carried_other_has_its_column_and_its_label(admin):
    fruit = {"type": "checkbox", "name": "fruit", "choices": ["fig"], "showOtherItem": True}
    carried = {"choicesFromQuestion": "fruit", "choicesFromQuestionMode": "selected"}
    rank, best = {"type": "ranking", "name": "rank"}, {"type": "dropdown", "name": "best"}
    elements = [fruit | {"otherText": "Another"}, rank | carried, best | carried]
    form = await admin.live_form({"elements": elements})
    picks = ["other", "fig"]
    await admin.submit(
        form, {"fruit": picks, "fruit-Comment": "kiwi", "rank": picks, "best": "other"}
    )

    (row,) = await admin.export(form, values="LABELS")

    assert (row["rank__other"], row["rank__fig"], row["best"]) == ("1", "2", "Another")
    assert "rank__unlisted" not in row
