from formgate.persistence.submissions import Submissions
from tests.support.api import codes, eventually, questions, refusal
from tests.support.races import overlap, pause_after

STATE = "phase collectionStatus reviewStatus revision answers metadata startedAt completedAt"
AGE = {"type": "text", "name": "age", "inputType": "number", "isRequired": True}
NAME = {"type": "text", "name": "name", "isRequired": True}


async def story(site):
    return [
        (name.removeprefix("submission."), data["revision"], data.get("collectionStatus"))
        for name, data in await site.events("submission.")
    ]


async def set_status(client, *responses, **status):
    ids = [response["id"] for response in responses]
    return await client.mutate("setSubmissionStatus", "changedIds", ids=ids, **status)


async def history(admin, response):
    selection = "history { items { kind revision editorKind editorName before after } }"
    return [
        tuple(e.values()) for e in (await admin.submission(response, selection))["history"]["items"]
    ]


async def test_each_change_has_one_event_and_one_revision(site, admin, anyone, form, clock):
    form = await admin.update_form(form, lapseHours=2)
    prefill = {"formId": form["id"], "answers": {"a": "prefilled"}, "submitter": "P-17"}
    made = await admin.succeed("createSubmission", "submission", f"id {STATE}", **prefill)
    assert (made["phase"], made["startedAt"]) == ("PENDING", None)
    link = await admin.mutate(
        "createSubmissionLink", "token", submissionId=made["id"], grants=["EDIT"]
    )
    token = {"resumeToken": link["token"]}

    await anyone.open(form, **token)
    await anyone.save(form, {"a": "1"}, **token)
    await anyone.save(form, {"a": "2"}, **token)
    clock.advance(minutes=100)
    await anyone.open(form, **token)
    clock.advance(minutes=100)
    await site.runtime.services.lapsing.run()
    assert len(await story(site)) == 3

    clock.advance(minutes=20)
    await eventually(lambda: site.events("submission.lapsed"))
    assert (await anyone.open(form, **token))["response"]["phase"] == "LAPSED"
    await anyone.save(form, {"a": "3"}, **token)
    await anyone.save(form, {"a": "3"}, complete=True, **token)
    clock.advance(days=2)
    await site.runtime.services.lapsing.run()

    assert await story(site) == [
        ("created", 1, "not_started"),
        ("collection_status_moved", 2, "viewed"),
        ("started", 3, "in_progress"),
        ("lapsed", 4, "abandoned"),
        ("resumed", 5, "in_progress"),
        ("completed", 6, "complete"),
    ]
    await admin.renew()
    (row,) = await admin.export(form, filter={"submitter": "p-17"})
    assert (row["Submitter"], row["DurationSeconds"]) == ("P-17", str(220 * 60))


async def test_a_screen_out_closes_for_good_and_takes_no_place(site, admin, anyone):
    form = await admin.live_form({"elements": [AGE, NAME], "screenOutIf": "{age} < 18"})
    await admin.mutate("createQuota", formId=form["id"], name="One", limit=1)
    asked = {"screenOut": True, "idempotencyKey": "k" * 32}

    by_page = await anyone.save(form, {"age": 9}, **asked)
    by_server = await anyone.save(form, {"age": 17}, complete=True)

    assert await anyone.save(form, {"age": 9}, **asked) == by_page
    for reply in (by_page, by_server):
        assert (codes(reply), reply["response"]["phase"]) == ([], "CLOSED")
        again = {"resumeToken": reply["response"]["resumeToken"], "complete": True}
        assert codes(await anyone.save(form, {"age": 30, "name": "A"}, **again)) == [("CLOSED",)]
    await admin.submit(form, {"age": 18, "name": "A"})
    assert await story(site) == [("closed", 1, "screen_out")] * 2 + [("completed", 1, "complete")]
    rows = await admin.export(form, filter={"collectionStatuses": ["screen_out"]})
    assert [(row["age"], row["IsComplete"]) for row in rows] == [("9", "false"), ("17", "false")]


async def test_staff_set_statuses_within_the_rules_of_phases(site, admin, form):
    for code, phase in (("No_Answer ", "LAPSED"), ("verified", "COMPLETED"), ("refused", "CLOSED")):
        await admin.succeed(
            "createCollectionStatus", "status", "code", code=code, label=code, phase=phase
        )
    for code, error in (("complete", "CONFLICT"), ("verified", "CONFLICT"), ("no way", "INVALID")):
        made = await admin.mutate(
            "createCollectionStatus", code=code, label="Label", phase="CLOSED"
        )
        assert codes(made) == [(error, "code")]
    done, begun = await admin.submit(form, {"a": "x"}), await admin.submit(form, {"a": "y"}, False)

    for code, error in (("refused", "CONFLICT"), ("verified", "CONFLICT"), ("none", "INVALID")):
        refused = await set_status(admin, begun, done, collectionStatus=code)
        assert (codes(refused), refused["changedIds"]) == ([(error, "collectionStatus")], [])
    assert codes(await set_status(admin, done, {"id": "1"}, reviewStatus="READ")) == [
        ("NOT_FOUND", "ids", "1")
    ]
    await set_status(admin, done, collectionStatus="verified", reviewStatus="APPROVED")
    for code in ("no_answer", "no_answer", "refused"):
        await set_status(admin, begun, collectionStatus=code)
    assert (await set_status(admin, done, begun, reviewStatus="APPROVED"))["changedIds"] == [
        begun["id"]
    ]
    await admin.mutate("deleteCollectionStatus", code="refused")

    assert (await story(site))[2:] == [
        ("collection_status_moved", 2, "verified"),
        ("status_changed", 3, "verified"),
        ("lapsed", 2, "no_answer"),
        ("closed", 3, "refused"),
        ("status_changed", 4, "refused"),
    ]
    assert (await site.events("submission.status_changed"))[0][1]["previousStatus"] == "NEW"
    where = {
        "reviewStatuses": ["APPROVED"],
        "collectionStatuses": ["refused"],
        "versionId": form["activeVersion"]["id"],
    }
    assert (await admin.submissions(form, filter=where))["items"] == [{"id": begun["id"]}]
    many = "mutation($i: DeleteSubmissionsInput!) { deleteSubmissions(input: $i) { changedIds } }"
    assert refusal(await admin.request(many, i={"ids": ["1"] * 1001})) == "LIMIT_EXCEEDED"


async def test_an_edit_is_checked_and_keeps_what_it_replaced(site, admin, clock):
    day = {"type": "expression", "name": "day", "expression": "day(today())"}
    form = await admin.live_form({"elements": [AGE, NAME, day]})
    done = await admin.submit(form, {"age": 30, "name": "Ada", "day": 1})
    clock.advance(days=3)
    await admin.renew()

    async def edit(revision, **input):
        return await admin.mutate("updateSubmission", id=done["id"], revision=revision, **input)

    assert codes(await edit(1, answers={"age": 31})) == [("INVALID", "answers", "name")]
    assert codes(await edit(1, answers={"age": 31, "name": "Ada"}, metadata={"a": 1, "b": 2})) == []
    assert codes(await edit(1, answers={"age": 32, "name": "Ada"})) == [("CONFLICT", "revision")]
    assert codes(await edit(2, answers={"name": "Ada", "age": 31}, metadata={"a": 1})) == []
    assert codes(await edit(2, metadata={"a": None})) == []

    assert await history(admin, done) == [
        ("METADATA", 3, "MEMBER", "Sam", {"a": 1}, {}),
        ("METADATA", 2, "MEMBER", "Sam", {}, {"a": 1, "b": 2}),
        ("ANSWERS", 2, "MEMBER", "Sam", {"age": 30}, {"age": 31}),
    ]
    updates = await site.events("submission.updated")
    assert [data["changeKind"] for _, data in updates] == ["answers,metadata", "metadata"]
    (row,) = await admin.export(form)
    assert (row["age"], row["day"], row["Metadata"]) == ("31", "1", '{"b":2}')


async def test_an_open_page_doesnt_save_over_an_edit(admin, anyone, form):
    begun = (await anyone.save(form, {"a": "typed"}, sequence=1))["response"]
    await admin.mutate("updateSubmission", id=begun["id"], revision=1, answers={"a": "edited"})

    late = await anyone.save(form, {"a": "typed on"}, sequence=2, resumeToken=begun["resumeToken"])

    assert (codes(late), late["response"]["answers"]) == (
        [("CONFLICT", "sequence")],
        {"a": "edited"},
    )


async def test_an_edit_doesnt_save_over_an_autosave(admin, anyone, form):
    begun = await admin.submit(form, {"a": "typed"}, complete=False)
    loaded = await admin.submission(begun, "id revision answersDigest")
    await anyone.save(form, {"a": "typed on"}, resumeToken=begun["resumeToken"], sequence=2**31 - 1)

    for expected in ([("CONFLICT", "revision")], []):
        assert (
            codes(await admin.mutate("updateSubmission", **loaded, answers={"a": "edited"}))
            == expected
        )
        loaded = await admin.submission(begun, "id revision answersDigest")


async def test_what_staff_do_keeps_the_clocks_of_lapsing_and_tokens(
    site, admin, anyone, form, clock
):
    await admin.update_form(form, resumeHours=1_000)
    restored, woken, closed = [await admin.submit(form, {"a": "x"}, False) for _ in range(3)]
    for mutation in ("deleteSubmissions", "restoreSubmissions"):
        await admin.mutate(mutation, ids=[restored["id"]])
    for response, code in ((woken, "abandoned"), (woken, "in_progress"), (closed, "cancelled")):
        await set_status(admin, response, collectionStatus=code)

    clock.advance(days=1)
    await site.runtime.services.lapsing.run()

    opened = [
        await anyone.open(form, resumeToken=r["resumeToken"]) for r in (restored, woken, closed)
    ]
    assert [(o["response"]["phase"], o["response"]["answers"]) for o in opened] == [
        ("LAPSED", {"a": "x"}),
        ("LAPSED", {"a": "x"}),
        ("CLOSED", {}),
    ]


async def test_two_edits_of_one_revision_dont_both_succeed(admin, form, monkeypatch):
    done = await admin.submit(form, {"a": "x"})
    edits = (
        admin.mutate("updateSubmission", id=done["id"], revision=1, metadata={"by": by})
        for by in "12"
    )

    results = await overlap(*edits, *pause_after(monkeypatch, Submissions, "get_for_update"))

    assert list(map(codes, results)) == [[], [("CONFLICT", "revision")]]


async def test_a_response_that_is_saved_as_it_falls_due_doesnt_lapse(
    start_site, clock, monkeypatch
):
    async with start_site(worker=False) as site:
        admin = await site.add_user()
        form = await admin.update_form(await admin.live_form(questions("a")), lapseHours=1)
        begun = await admin.submit(form, {"a": "1"}, complete=False)
        clock.advance(hours=1)
        saving = site.api.save(form, {"a": "2"}, resumeToken=begun["resumeToken"])
        pause = pause_after(monkeypatch, Submissions, "get_for_update")

        await overlap(saving, site.runtime.services.lapsing.run(), *pause)

        await admin.renew()
        assert await admin.submission(begun, "phase answers") == {
            "phase": "ACTIVE",
            "answers": {"a": "2"},
        }


async def test_the_trash_is_left_out_everywhere_and_can_be_restored(site, admin, anyone, form):
    creator = await site.add_user("Creator", beside=admin)
    gone, *_ = [
        await admin.submit(form, {"a": a}, a != "partial") for a in ("gone", "x", "y", "partial")
    ]
    own_test = (await creator.save(form, {}, isTest=True))["response"]
    delete = "mutation($i: DeleteSubmissionsInput!) { deleteSubmissions(input: $i) { changedIds } }"

    assert refusal(await creator.request(delete, i={"ids": [gone["id"]]})) == "FORBIDDEN"
    assert (await creator.query(delete, i={"ids": [own_test["id"]]}))["changedIds"] == [
        own_test["id"]
    ]
    await admin.query(delete, i={"ids": [gone["id"]]})

    for phase, answers in (("COMPLETED", ["x", "y"]), ("ACTIVE", ["partial"])):
        where = {"phases": [phase]}
        assert [row["a"] for row in await admin.export(form, filter=where)] == answers
        assert await admin.submissions(form, "totalCount", filter=where) == {
            "totalCount": len(answers)
        }
    assert (await admin.query("{ forms { items { completedCount } } }"))["items"] == [
        {"completedCount": 2}
    ]
    assert codes(await anyone.open(form, resumeToken=gone["resumeToken"])) == [
        ("NOT_FOUND", "resumeToken")
    ]
    trash = """query($id: ID!) {
        submissions(formId: $id, inTrash: true) { items { id allowedActions } } }"""
    assert (await admin.query(trash, id=form["id"]))["items"] == [
        {"id": gone["id"], "allowedActions": ["VIEW", "RESTORE", "ERASE"]}
    ]
    assert "answers" not in (await site.events("submission.deleted"))[0][1]

    await admin.mutate("restoreSubmissions", ids=[gone["id"]])
    assert [row["a"] for row in await admin.export(form)] == ["gone", "x", "y"]
    assert [entry[0] for entry in await history(admin, gone)] == ["RESTORED", "DELETED"]
