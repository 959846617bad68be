"""Every range of days begins and ends in the time zone that it names."""

from datetime import datetime, timedelta

import pytest

from tests.api.access.steps import audit
from tests.support.api import refusal


def on(day, zone):
    return {"from": day, "to": day, "timeZone": zone}


@pytest.mark.parametrize(
    ("zone", "day", "start", "end"),
    [
        ("Asia/Tokyo", "2026-12-22", "2026-12-21T15:00Z", "2026-12-22T15:00Z"),
        # Browsers still report this name.
        ("Asia/Calcutta", "2026-12-22", "2026-12-21T18:30Z", "2026-12-22T18:30Z"),
        # The last hour comes twice, and then a day has no midnight.
        ("America/Santiago", "2026-04-04", "2026-04-04T03:00Z", "2026-04-05T04:00Z"),
        ("America/Santiago", "2026-09-06", "2026-09-06T04:00Z", "2026-09-07T03:00Z"),
    ],
)
async def test_a_day_holds_its_own_instants(admin, form, clock, zone, day, start, end):
    start, end = map(datetime.fromisoformat, (start, end))
    tick = timedelta(microseconds=1)
    moments = {"before": start - tick, "first": start, "last": end - tick, "after": end}
    for name, moment in moments.items():
        clock.now = moment
        await admin.submit(form, {"a": name})
    await admin.renew()

    for field in ("created", "started", "completed"):
        listed = await admin.submissions(form, "items { answers }", filter={field: on(day, zone)})
        assert [item["answers"]["a"] for item in listed["items"]] == ["last", "first"]
    exported = await admin.export(form, filter={"created": on(day, zone)})
    assert [row["a"] for row in exported] == ["first", "last"]


async def test_forms_the_audit_log_and_a_files_name_go_by_the_zone(admin, form):
    zone = "Pacific/Auckland"
    job = await admin.start_export(form, timeZone=zone)
    query = "query($days: DateRange) { forms(filter: { created: $days }) { totalCount } }"

    for day, count in [("2026-03-01", 0), ("2026-03-02", 1)]:
        assert await admin.query(query, days=on(day, zone)) == {"totalCount": count}
        assert bool(await audit(admin, occurred=on(day, zone))) == bool(count)
    assert "2026-03-02.csv" in (await admin.download(job)).headers["content-disposition"]


async def test_the_whole_calendar_is_a_range_in_any_zone(admin, form):
    await admin.submit(form, {"a": "x"})
    await admin.submit(form, {"a": "y"}, complete=False)

    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        always = {"from": "0001-01-01", "to": "9999-12-31", "timeZone": zone}
        for days, count in [(always, 1), (on("0001-01-01", zone), 0), (on("9999-12-31", zone), 0)]:
            found = await admin.submissions(form, "totalCount", filter={"completed": days})
            assert found == {"totalCount": count}


async def test_an_unknown_zone_is_refused(admin):
    reply = await admin.request('{ forms(filter: {created: {timeZone: "Tokyo"}}) { totalCount } }')

    assert refusal(reply) == "INVALID"
