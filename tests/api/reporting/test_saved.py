import asyncio

from tests.support.api import JOB, codes, csv_rows, questions

VIEW = "id name revision isShared allowedActions search filter sort columns"
PRESET = "id name revision options { format headers timeZone }"
SETTINGS = {
    "search": "Straße",
    "filter": {
        "phases": ["COMPLETED"],
        "tests": "INCLUDE",
        "created": {"from": "2026-01-01"},
        "completed": {"to": "2026-12-22", "timeZone": "Asia/Tokyo"},
        "answers": [{"question": "a", "operator": "ANY_OF", "value": ["x", 1]}],
    },
    "sort": {"by": "ANSWER", "question": "b", "direction": "DESC"},
    "columns": ["b", "a"],
}


async def views(client, form):
    query = f"query($id: ID!) {{ submissionViews(formId: $id) {{ {VIEW} }} }}"
    return await client.query(query, id=form["id"])


async def create_view(client, form, name, **input):
    input = {"formId": form["id"], "name": name, "settings": SETTINGS} | input
    return await client.mutate("createSubmissionView", f"view {{ {VIEW} }}", **input)


async def test_a_view_comes_back_as_it_was_saved_to_those_who_may_see_it(admin, form, site):
    colleague = await site.add_user(beside=admin)
    mine = (await create_view(admin, form, "Mine"))["view"]
    shared = (await create_view(admin, form, "Ours", isShared=True))["view"]
    theirs = (await create_view(colleague, form, "Mine"))["view"]

    assert mine == mine | SETTINGS
    assert await views(admin, form) == [mine, shared]
    assert await views(colleague, form) == [shared, theirs]
    assert codes(await colleague.mutate("deleteSubmissionView", id=mine["id"])) == [
        ("NOT_FOUND", "id")
    ]
    assert codes(await create_view(admin, form, "MINE")) == [("CONFLICT", "name")]
    assert codes(await create_view(admin, form, "Typo", settings={"columns": ["c"]})) == [
        ("INVALID", "columns", "0")
    ]

    await colleague.succeed(
        "updateSubmissionView", "view", "id", id=shared["id"], revision=1, isShared=False
    )
    await admin.mutate("deleteSubmissionView", id=mine["id"])
    assert await views(admin, form) == []


async def test_of_two_changes_to_one_revision_only_one_counts(admin, form):
    view = (await create_view(admin, form, "Ours", isShared=True))["view"]

    def update(**changes):
        return admin.mutate("updateSubmissionView", f"view {{ {VIEW} }}", id=view["id"], **changes)

    assert (await update(revision=1, settings=SETTINGS))["view"] == view
    replies = await asyncio.gather(update(revision=1, name="One"), update(revision=1, name="Two"))

    assert sorted(map(codes, replies)) == [[], [("CONFLICT", "revision")]]
    assert await views(admin, form) == [reply["view"] for reply in replies if reply["view"]]


async def test_a_preset_is_saved_changed_and_used(admin):
    form = await admin.live_form({"elements": [questions("a")["elements"][0] | {"title": "Why?"}]})
    await admin.submit(form, {"a": "x"})
    options = {"format": "CSV", "headers": "TITLES", "timeZone": "Asia/Tokyo"}
    preset = await admin.succeed(
        "createExportPreset", "preset", PRESET, name="Weekly", options={"format": "JSON"}
    )
    change = {"id": preset["id"], "revision": 1, "options": options}
    changed = await admin.succeed("updateExportPreset", "preset", PRESET, **change)

    job = await admin.succeed(
        "startPresetExport", "job", JOB, formId=form["id"], presetId=preset["id"]
    )

    (row,) = csv_rows((await admin.download(job)).content)
    assert (row["Why?"], row["CreatedAt"]) == ("x", "2026-03-01T21:00:00+09:00")
    assert (await admin.query(f"{{ exportPresets {{ {PRESET} }} }}"))[-1] == changed
    assert codes(await admin.mutate("updateExportPreset", **change)) == [("CONFLICT", "revision")]
    taken = await admin.mutate("createExportPreset", name="spss", options=options)
    assert codes(taken) == [("CONFLICT", "name")]


async def test_the_first_tenant_starts_with_presets(start_site):
    async with start_site(
        admin_email="a@example.test", admin_password="long enough to be a phrase"
    ) as site:
        admin = await site.api.sign_in("a@example.test", "long enough to be a phrase")

        presets = await admin.query("{ exportPresets { options { format } } }")

    assert {"CSV", "XLSX", "SPSS"} <= {preset["options"]["format"] for preset in presets}
