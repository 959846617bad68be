"""Every search finds a word without its accents."""

import pytest
import sqlalchemy as sa

from formgate.domain.documents import Document
from formgate.domain.text import fold
from formgate.persistence import tables
from tests.api.access.steps import audit
from tests.api.audience.steps import Audience
from tests.support.data_migrations import run_again

pytestmark = pytest.mark.whole

TYPED_AS = {
    "Łódź": "lodz",
    "Tromsø": "TROMSO",
    "Gießen": "giessen",
    "Đà Nẵng": "da nang",
    "Ærøskøbing": "aeroskobing",
    "Þórshöfn": "thorshofn",
    "Diyarbakır": "DİYARBAKIR",  # noqa: RUF001
    "Ħamrun": "hamrun",
    "Œuilly": "oeuilly",
    "L\u2019Aquila": "l'aquila",
    "Αθήνα": "ΑΘΗΝΑ",
    "Орёл": "орел",
}


async def named(admin, field, search):
    document = f"query($s: String) {{ {field}(search: $s) {{ items {{ name }} }} }}"
    return [item["name"] for item in (await admin.query(document, s=search))["items"]]


async def answers(admin, form, search):
    found = await admin.submissions(form, "items { answers }", search=search)
    return [item["answers"]["a"] for item in found["items"]]


async def filtered(admin, form, operator, value):
    condition = {"question": "a", "operator": operator, "value": value}
    found = await admin.submissions(form, "items { answers }", filter={"answers": [condition]})
    return [item["answers"]["a"] for item in found["items"]]


async def store_as_released(site):
    """The first release kept the accents in `search_text` and `facts`, and `sort_name`'s stroke."""
    for (facts,) in await site.rows(sa.select(tables.submissions.c.facts)):
        kept = {key: text for key, text in facts.value.items() if "lodz" not in text}
        await site.rows(tables.submissions.update().values(facts=Document.of(kept)))
    for table in tables.metadata.tables.values():
        for name, old in (("search_text", fold("Łódź")), ("sort_name", "łodz")):
            if name in table.c:
                for (text,) in await site.rows(sa.select(table.c[name])):
                    change = table.update().values({name: text.replace("lodz", old)})
                    await site.rows(change.where(table.c[name] == text))


async def test_answers_and_lists_are_found_as_typed_and_as_written(admin):
    form = await admin.live_form()
    towns = await admin.succeed("createDataList", "dataList", "id revision", name="Towns")
    await admin.succeed("importDataList", "dataList", "id", items=[*TYPED_AS, "ガス"], **towns)
    for town in (*TYPED_AS, "ガス"):
        await admin.submit(form, {"a": town})

    async def listed(text):
        document = """query($id: ID!, $text: String) { dataList(id: $id) {
            choices(search: {text: $text}) { items { value } } } }"""
        found = await admin.query(document, id=towns["id"], text=text)
        return [item["value"] for item in found["choices"]["items"]]

    for town, typed in TYPED_AS.items():
        for search in (typed, town):
            assert await answers(admin, form, search) == await listed(search) == [town], search
            assert await filtered(admin, form, "CONTAINS", search) == [town], search
    assert await filtered(admin, form, "EQUALS", "lodz") == []
    # These marks make another letter, and an accent alone is no empty search.
    assert await answers(admin, form, "カス") == await answers(admin, form, "\u0301") == []


async def test_an_invitation_is_found_as_typed_and_as_written(admin):
    roles = [each["id"] for each in await admin.query("{ roles { id } }")][-1:]
    for email in ("zoë@łódź.example", "bo@example.test"):
        assert (await admin.mutate("inviteUser", email=email, roleIds=roles))["errors"] == []
    document = "query($s: String) { invitations(search: $s) { items { email } } }"

    for search, names in {"zoe@lodz": ["zoë"], "ZOË": ["zoë"], "bö": ["bo"], "%": []}.items():
        found = (await admin.query(document, s=search))["items"]
        assert [each["email"].partition("@")[0] for each in found] == names


@pytest.mark.parametrize("is_upgraded", [False, True])
async def test_everything_with_a_name_is_found(site, is_upgraded):
    admin = await site.add_user(is_platform_admin=True)
    form = await admin.live_form(name="Łódź")
    await admin.live_form(name="Zurich")
    await admin.submit(form, {"a": "Łódź"})
    await admin.mutate("updateAccount", name="Łódź")
    await admin.succeed("updateTenant", "tenant", "id", id=str(admin.tenant_id), name="Łódź")
    audience = Audience(admin, form)
    await audience.define("town")
    await audience.add("ada@example.test", town="Łódź")
    await admin.finished(await admin.start_export(form))
    if is_upgraded:
        await store_as_released(site)
        assert await answers(admin, form, "lodz") == []
        assert await filtered(admin, form, "CONTAINS", "odz") == []
        await run_again(site, "remove_accents")

    assert await answers(admin, form, "lodz") == ["Łódź"]
    assert await filtered(admin, form, "CONTAINS", "odz") == ["Łódź"]
    for field in ("forms", "users", "tenants"):
        assert await named(admin, field, "lodz") == ["Łódź"], field
    assert list(await audience.people(search="lodz")) == ["ada@example.test"]
    assert len(await admin.jobs("lodz")) == 1
    assert await audit(admin, "lodz")
    in_order = await admin.query("{ forms(sort: {by: NAME, direction: ASC}) { items { name } } }")
    assert [each["name"] for each in in_order["items"]] == ["Łódź", "Zurich"]
