"""Files as people save them."""

import csv
import io
from datetime import date

import pytest
import xlsxwriter

from tests.api.audience.steps import Audience

ADA, BO, CY = (f"{name}@example.test" for name in ("ada", "bo", "cy"))
HEADER = ["email", "name", "salary", "joined", "active"]
ROWS = [
    [ADA, "Müller, Zoë", "1234.5", "2026-04-03", "true"],
    [BO, 'Bo "B"\nSmith', "-0.25", "2025-12-31", "false"],
]
PEOPLE = {
    ADA: {"name": "Müller, Zoë", "salary": 1234.5, "joined": "2026-04-03", "active": True},
    BO: {"name": 'Bo "B"\nSmith', "salary": -0.25, "joined": "2025-12-31", "active": False},
}


def saved(rows, separator=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def respelled(**columns):
    by_name = dict(zip(HEADER, zip(*ROWS, strict=True), strict=True)) | columns
    return [HEADER, *zip(*by_name.values(), strict=True)]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


CLEAN = [HEADER, *ROWS]
TYPED = respelled(
    salary=(1234.5, -0.25), joined=(date(2026, 4, 3), date(2025, 12, 31)), active=(True, False)
)
FILES = {
    "clean": saved(CLEAN),
    "BOM": saved(CLEAN, encoding="utf-8-sig"),
    "Windows": saved(CLEAN, ";", "cp1252"),
    "Unicode text": saved(CLEAN, "\t", "utf-16"),
    "old Mac": saved(CLEAN, "|", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "separator hint": b"sep=;\r\n" + saved(CLEAN, ";"),
    "title": saved([["Staff, by email"], [], HEADER, [], ROWS[0], [""] * 5, ROWS[1], []], ";"),
    "joined files": saved([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "headings": saved([[" E-Mail Address", "NAME", "Salary ", "Joined", "Ac tive"], *ROWS]),
    "addresses": saved(respelled(email=(f"Zoë <{ADA.upper()}>", f"\u200b{BO} "))),
    "German": saved(
        respelled(
            salary=("1.234,5", "-0,25"), joined=("3.4.26", "31.12.25"), active=("WAHR", "nein")
        ),
        ";",
    ),
    "American": saved(
        respelled(
            salary=("$1,234.50", "(0.25)"),
            joined=("4/3/2026 12:00 AM", "12/31/2025"),
            active=("Y", "N"),
        )
    ),
    "month names": saved(respelled(joined=("3rd April 2026", "Dec 31, 2025"))),
    "day numbers": saved(respelled(joined=("46115", "46022"))),
    "full width": saved(respelled(salary=("\uff11234\uff0e5", "\uff0d0.25"))),
    "XLSX": workbook(Sheet1=TYPED),
    "XLSX with a cover": workbook(Notes=[["Read me"]], Staff=[["Staff"], [], *TYPED]),
}


async def test_each_way_to_save_a_file_gives_the_same_people(audience):
    for name, type in zip(HEADER[1:], ("TEXT", "NUMBER", "DATE", "BOOLEAN"), strict=True):
        await audience.define(name, type)

    for name, content in FILES.items():
        await audience.mutate("removeParticipants", everyone=True)
        done = await audience.imports(content)
        assert (done["rejections"], await audience.people()) == ([], PEOPLE), name


async def test_the_smallest_files(audience):
    await audience.define("name")

    for content in (f"\ufeffemail\n{ADA}", f"email;name\n{BO};Doe, Jo", CY):
        await audience.imports(content.encode())

    assert await audience.people() == {ADA: {}, BO: {"name": "Doe, Jo"}, CY: {}}


async def test_a_column_is_read_one_way_and_asked_about_once(audience):
    await audience.define("day", "DATE")
    await audience.define("sum", "NUMBER")
    file = f"email;day;sum\n{ADA};03/04/2026;1.234\n{BO};04/03/2026;2\n{CY};31/02/2026;"

    asked = await audience.check(file.encode())
    columns = [{"index": 1, "format": "DAY_FIRST"}, {"index": 2, "format": "DECIMAL_COMMA"}]
    checked = await audience.do("revise", asked, columns=columns)
    await audience.do("confirm", checked)

    assert (asked["status"], asked["allowedActions"]) == ("NEEDS_ANSWERS", ["REVISE", "CANCEL"])
    day, number = asked["questions"]
    assert '"03/04/2026" in row 2' in day
    assert '"1.234" in row 2' in number
    assert [each["row"] for each in checked["rejections"]] == [4]
    assert await audience.people() == {
        ADA: {"day": "2026-04-03", "sum": 1234},
        BO: {"day": "2026-03-04", "sum": 2},
    }


async def test_one_cell_can_settle_its_column_and_two_that_disagree_cannot(audience):
    await audience.define("day", "DATE")
    file = f"email,day\n{ADA},03/04/2026\n{BO},13/04/2026\n"

    mixed = await audience.check(f"{file}{CY},04/13/2026".encode())
    await audience.imports(f"{file}{CY},31/02/2026".encode())

    assert "disagree" in mixed["questions"][0]
    assert await audience.people() == {ADA: {"day": "2026-04-03"}, BO: {"day": "2026-04-13"}}


async def test_the_importer_says_what_the_server_cannot_tell(audience):
    file = saved(
        [["Manager", "Worker", "Zip", "Dept", "Age"], [BO, ADA, "01067", "Отдел продаж", "30"]],
        encoding="cp1251",
    )

    asked = await audience.check(file, encoding="cp1251")
    columns = [
        {"index": 0, "role": "SKIP"},
        {"index": 3, "variableName": "team", "type": "SINGLE_CHOICE"},
    ]
    options = {"encoding": "cp1251", "columns": columns, "createProperties": True}
    await audience.do("confirm", await audience.do("revise", asked, **options))

    assert asked["questions"] == ["Which column has each person's address?"]
    assert [c["suggestedType"] for c in asked["columns"][2:]] == ["TEXT", "TEXT", "NUMBER"]
    assert await audience.people() == {ADA: {"zip": "01067", "team": "Отдел продаж", "age": "30"}}


async def test_an_id_is_never_changed_on_its_way_in(audience, admin):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")

    text = await audience.imports(b'ID\n007\n="008"\n1.23457E+15\na\nA')
    sheet = await audience.imports(workbook(Ids=[["Id"], [42], [1234567890123456789]]))

    assert set(await audience.people()) == {"007", "008", "a", "A", "42"}
    assert all("rounded" in done["rejections"][0]["reason"] for done in (text, sheet))


async def test_ticks_and_other_texts(audience):
    await audience.define("pets", "MULTIPLE_CHOICE", choices=["cat", "dog"], allowsOther=True)
    await audience.define("size", "SINGLE_CHOICE", choices=["S", "M"])
    header = "email,pets__cat,Pets__Dog,pets__other,pets__other_text,size__S,size__M"
    rows = ["1,no,x,yak,,Y", "0,,1,,,", ",,TRUE,Dog,,", "maybe,,,,,", ",,0,yak,,", ",,,,1,1"]
    lines = [header, *(f"p{number}@example.test,{row}" for number, row in enumerate(rows))]

    done = await audience.imports("\n".join(lines).encode())

    assert list((await audience.people()).values()) == [
        {"pets": ["cat", "yak"], "size": "M"},
        {},
        {"pets": ["dog"]},
    ]
    assert [each["reason"] for each in done["rejections"]] == [
        'In the column "pets__cat", "maybe" is neither a tick nor a blank.',
        'pets has an "Other" text, but "Other" is not ticked.',
        "size takes one choice, not 2.",
    ]


async def test_a_download_of_people_imports_back_unchanged(audience):
    values = {
        "email": ("TEXT", {}, ADA),
        "note": ("TEXT", {}, "=SUM(A1)\n'quoted"),
        "rate": ("NUMBER", {}, -1.25),
        "seen": ("DATE_TIME", {}, "2026-10-05T09:30+02:00"),
        "active": ("BOOLEAN", {}, False),
        "size": ("SINGLE_CHOICE", {"choices": ["-", "NA"]}, "NA"),
        "pets": ("MULTIPLE_CHOICE", {"choices": ["a, b"], "allowsOther": True}, ["a, b", "x", "y"]),
        "tags": ("MULTIPLE_CHOICE", {"choices": ["Other"], "allowsOther": True}, ["free"]),
        "more": ("MULTIPLE_CHOICE", {"choices": ["other", "b"]}, ["other"]),
    }
    for name, (type, details, _) in values.items():
        await audience.define(name, type, **details)
    await audience.add(ADA, **{name: value for name, (*_, value) in values.items()})
    await audience.add(BO)
    before, file = await audience.people(), await audience.download(withLinks=True)
    await audience.mutate("removeParticipants", everyone=True)

    done = await audience.imports(file, createProperties=True)

    assert (done["rejections"], await audience.people()) == ([], before)


@pytest.mark.whole
@pytest.mark.parametrize("format", ["CSV", "XLSX"])
async def test_an_export_of_responses_becomes_another_form_s_audience(audience, admin, format):
    pets = {"type": "checkbox", "name": "pets", "choices": ["cat", "dog"], "showOtherItem": True}
    screener = await admin.live_form({"elements": [{"type": "text", "name": "email"}, pets]})
    await admin.submit(screener, {"email": ADA, "pets": ["dog", "other"], "pets-Comment": "yak"})
    await admin.submit(screener, {"email": BO, "pets": ["cat"]})
    export = await admin.download(await admin.start_export(screener, format=format))

    await audience.imports(export.content, createProperties=True)

    assert await audience.people() == {ADA: {"pets": ["dog", "yak"]}, BO: {"pets": ["cat"]}}


@pytest.mark.parametrize(
    ("content", "header_row", "count"),
    [
        (f"Emails,\nemail,name\n{ADA},Ada", 2, 1),
        (f"Made by,{CY}\nemail,name\n{ADA},Ada\n{BO},Bo", 2, 2),
        (f"Work address,Channel\n{ADA},Phone\n,Email\n{BO},Phone", 1, 2),
        (f"{ADA},\n{BO},\n{CY},Cy", 0, 3),
    ],
    ids=["title like a heading", "address in a note", "cell like a heading", "no header"],
)
async def test_no_person_is_taken_for_a_header_or_a_title(audience, content, header_row, count):
    checked = await audience.check(content.encode())

    assert (checked["headerRow"], checked["acceptedCount"]) == (header_row, count)


async def test_ids_need_no_header_and_their_addresses_are_checked(audience, admin):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    first = {"columns": [{"index": 0, "role": "IDENTIFIER"}]}

    numbered = await audience.check(b"P9\nP10\nP11", **first)
    told = await audience.check(b"ada\nbo\ncy", headerRow=0, **first)
    file = f"id,E-Mail\n1,Ada <{ADA}>\n2,nonsense\n3,n/a".encode()
    done = await audience.imports(file, createProperties=True)

    assert (numbered["acceptedCount"], told["acceptedCount"]) == (3, 3)
    assert [each["row"] for each in done["rejections"]] == [3]
    assert await audience.people("address") == {"1": ADA, "3": None}


async def test_a_guessed_code_page_shows_how_it_spells(audience):
    file = saved([["email", "name"], [ADA, "Jiří Dvořák"]], encoding="cp1250")

    guessed, told = await audience.check(file), await audience.check(file, encoding="cp1250")

    assert (guessed["doubtfulText"], told["doubtfulText"]) == ("Jiøí, Dvoøák", None)


async def test_a_workbook_gives_what_it_shows(audience):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["email", "note", "zip"])
        sheet.write_row(1, 0, [ADA, "one\r\ntwo"])
        sheet.write(1, 2, 21341234, book.add_format({"num_format": "00000\\-0000"}))

    await audience.imports(file.getvalue(), createProperties=True)

    assert await audience.people() == {ADA: {"note": "one\ntwo", "zip": "02134-1234"}}


async def test_own_files_keep_testers_and_values_apart_from_answers(audience, admin):
    await audience.define("a")
    await audience.add(BO, is_test=True)
    await audience.answer(await audience.link(await audience.add(ADA, a="value")), {"a": "answer"})
    job = await admin.finished(await admin.start_export(audience.form, includeAudience=True))
    other = Audience(admin, await admin.live_form())

    await other.imports(await audience.download())
    await other.imports((await admin.download(job)).content, createProperties=True)

    assert await other.people("isTest") == {ADA: False, BO: True}
    assert (await other.people())[ADA] == {"a": "value"}


async def test_a_number_whose_digits_would_change_is_rejected(audience):
    await audience.define("n", "NUMBER")

    checked = await audience.check(f"email,n\n{ADA},9007199254740993\n{BO},1e29".encode())

    assert [each["row"] for each in checked["rejections"]] == [2]


async def test_a_cover_sheet_is_passed_over_though_no_heading_names_people(audience):
    checked = await audience.check(workbook(Cover=[["Staff"]], People=[["who"], [ADA]]))

    assert (checked["sheet"], checked["acceptedCount"]) == ("People", 1)
