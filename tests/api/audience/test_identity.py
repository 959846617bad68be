"""A person keeps their one response, whatever happens to their name or their account."""

import pytest

from formgate.services.audience.directory import AudienceDirectory
from tests.api.audience.steps import Audience
from tests.support.api import PASSWORD, codes
from tests.support.races import overlap, pause_after

ADA = "ada@example.test"


async def enter(audience, submitter, **input):
    selection = "submission { id }"
    return await audience.mutate("createSubmission", selection, submitter=submitter, **input)


async def test_a_response_entered_before_they_joined_is_theirs(audience):
    entered = await enter(audience, "Ada@Example.test", complete=True)

    ada = await audience.add(ADA)
    opened = await audience.follow(await audience.link(ada))

    assert (ada["state"], opened["response"]["id"]) == ("COMPLETED", entered["submission"]["id"])


@pytest.mark.parametrize("erases", [False, True], ids=["removed", "erased"])
async def test_a_former_member_has_still_answered(audience, admin, site, erases):
    member = await site.add_user("Respondent", beside=admin)
    person = await audience.add(member.email)
    done = await audience.answer(token := await audience.link(person))

    if erases:
        gone = await member.mutate("eraseAccount", password=PASSWORD)
    else:
        gone = await admin.mutate("removeUser", id=(await member.query("{ viewer { id } }"))["id"])

    assert codes(gone) == []
    assert (await audience.person(person))["state"] == "COMPLETED"
    assert (await audience.follow(token))["response"]["id"] == done["id"]


async def test_ids_that_differ_by_case_are_two_people(admin):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    form = await admin.publish(await admin.create_form())
    audience = Audience(admin, await admin.update_form(form, limitOnePerPerson=True))
    await enter(audience, "AB1", answers={"a": "of AB1"})

    links = [await audience.link(await audience.add(name)) for name in ("AB1", "ab1")]

    opened = [(await audience.follow(link))["response"]["answers"] for link in links]
    assert opened == [{"a": "of AB1"}, {}]


async def test_an_erased_response_closes_every_way_in(admin, site):
    audience = Audience(admin, await admin.publish(await admin.create_form()))
    member = await site.add_user("Respondent", beside=admin)
    done = await audience.answer(await audience.link(await audience.add(member.email)))

    await admin.mutate("eraseSubmission", id=done["id"])

    assert codes(await enter(audience, member.email)) == [("CONFLICT", "submitter")]
    assert codes(await member.open(audience.form)) == [("CLOSED", "formCode")]


async def test_a_test_persons_response_never_becomes_real(audience, admin):
    await audience.add(ADA, is_test=True)
    entered = (await enter(audience, ADA, isTest=True))["submission"]

    marked = await admin.mutate("markSubmissions", ids=[entered["id"]], isTest=False)

    assert codes(marked) == [("INVALID", "ids")]


async def test_erasing_while_the_link_opens_is_no_deadlock(audience, admin, monkeypatch):
    done = await audience.answer(token := await audience.link(await audience.add(ADA)))

    replies = await overlap(
        audience.follow(token),
        admin.mutate("eraseSubmission", id=done["id"]),
        *pause_after(monkeypatch, AudienceDirectory, "invitee"),
    )

    assert list(map(codes, replies)) == [[], []]
