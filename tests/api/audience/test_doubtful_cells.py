"""What a spreadsheet hides or failed to work out, and addresses that only look right."""

import io

import xlsxwriter

from tests.api.audience.test_files import ADA, BO, CY, saved
from tests.support.api import codes

HIDDEN = {"hidden": True}


def filtered(rows, hidden_rows=(), hidden_columns=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for number in hidden_rows:
            sheet.set_row(number, options=HIDDEN)
        for first, last in hidden_columns:
            sheet.set_column(first, last, options=HIDDEN)
    return file.getvalue()


async def hidden_counts(audience, checked):
    document = "query($id: ID!) { participantImport(id: $id) { hiddenRowCount hiddenColumnCount } }"
    return tuple((await audience.api.query(document, id=checked["id"])).values())


async def test_hidden_rows_and_columns_are_left_out_counted_and_offered(audience):
    rows = [
        ["email", "pay", "Work address", "team"],
        ["old@example.test", 1, ADA, "Sales"],
        ["older@example.test", 2, BO, "Left"],
        [],
        ["oldest@example.test", 3, "nobody", "Sales"],
        ["", 4, CY, "Left"],
    ]
    file = filtered(rows, hidden_rows=(2, 3, 5), hidden_columns=((0, 1), (6, 16_383)))

    done = await audience.imports(file, createProperties=True)

    assert await audience.people() == {ADA: {"team": "Sales"}}
    assert await hidden_counts(audience, done) == (2, 2)
    (rejected,) = await audience.rejected_rows(done)
    assert list(rejected.items())[2:] == [("Work address", "nobody"), ("team", "Sales")]

    await audience.imports(file, includeHiddenRows=True, columns=[{"index": 1, "type": "NUMBER"}])
    assert await audience.people() == {
        ADA: {"team": "Sales", "pay": 1},
        BO: {"team": "Left", "pay": 2},
        CY: {"team": "Left", "pay": 4},
    }
    whole = await audience.check(file, includeHiddenColumns=True)
    assert [column["role"] for column in whole["columns"][:2]] == ["IDENTIFIER", "PROPERTY"]


async def test_what_is_dragged_down_to_a_pixel_is_hidden(audience):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["email", ADA, BO])
        sheet.write_column("B1", ["pay", 1, 2])
        sheet.set_row_pixels(2, 1)
        sheet.set_column_pixels(1, 1, 1)

    assert await hidden_counts(audience, await audience.check(file.getvalue())) == (1, 1)


async def test_a_sheet_whose_rows_are_all_hidden_asks(audience):
    asked = await audience.check(filtered([["email"], [ADA]], hidden_rows=[1]))

    assert (asked["status"], await hidden_counts(audience, asked)) == ("NEEDS_ANSWERS", (1, 0))
    assert (await audience.do("revise", asked, includeHiddenRows=True))["acceptedCount"] == 1


async def test_an_address_is_taken_out_of_what_is_around_it(audience):
    spellings = [
        *("'{}'", '"{}"', "'{}", "\u2018{}\u2019", "{};", "{},", "{}.", "<{}>", "SMTP:{}"),
        *("mailto:{}?subject=Hello", "Jo <mailto:{}>", "Jo [mailto:{}]", "'{0}' <{0}>"),
        "mailto://{}",
    ]
    wanted = [f"p{number}@example.test" for number in range(len(spellings))]
    unusual = ["o'brien+news@example.test", "zoë@münchen.example", "用户@例子.广告"]
    cells = [*map(str.format, spellings, wanted), "mailto:jo%2Bb@example.test", *unusual]

    done = await audience.imports(saved([["email"], *zip(cells)]))

    assert done["rejections"] == []
    assert set(await audience.people()) == {*wanted, "jo+b@example.test", *unusual}


async def test_what_no_mail_can_reach_is_refused_everywhere(audience, admin):
    bad = [
        *("x@gmail", "x@gmail.c", "x@gmail.c0m", "x@-gmail.com", "x@gmail.com/", "x@gm_ail.com"),
        *("x@gmail.com?subject=Hi", "x\u200by@gmail.com", "o\u2019brien@gmail.com", "x@gmail,com"),
        f"{ADA} <{BO}>",
    ]
    roles = [each["id"] for each in await admin.query("{ roles { id } }")][-1:]

    checked = await audience.check(saved(zip([*bad, CY]), ";", quoting=1))

    assert [each["identifier"] for each in checked["rejections"]] == bad
    for address in (*bad, f"'{CY}'", f"mailto:{CY}"):
        added = await audience.mutate("addParticipant", identifier=address)
        invited = await admin.mutate("inviteUser", email=address, roleIds=roles)
        assert codes(added) + codes(invited) == [("INVALID", "identifier"), ("INVALID", "email")]


async def test_a_spreadsheets_error_is_no_value_of_any_type(audience, admin):
    await admin.mutate("setMatchKey", matchKey="EXTERNAL_ID")
    await audience.define("name")
    await audience.define("pay", "NUMBER")
    errors = ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NV", "#¡VALOR!", "#Н/Д", "Err:502", "#####"]  # noqa: RUF001
    errors += ["#Error", "#Num!", "#ref!", "#VALUE"]
    rows = [["id", "name", "pay", "team", "unused"], ["1", "#1 fan", "5", "#FF0000", "#REF!"]]
    rows += [[f"n{place}", error] for place, error in enumerate(errors)]
    rows += [["#N/A"], ["2", "", "#N/A"], ["3", "", "", "#VALUE!"]]

    done = await audience.imports(saved(rows), columns=[{"index": 3, "type": "SINGLE_CHOICE"}])

    assert await audience.people() == {"1": {"name": "#1 fan", "pay": 5, "team": "#FF0000"}}
    assert ["spreadsheet's error" in each["reason"] for each in done["rejections"]] == [True] * 16
    properties = (await audience.read("audience", "properties { choices }"))["properties"]
    assert properties[-1]["choices"] == ["#FF0000"]


async def test_a_workbooks_failed_formula_is_rejected(audience):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["email", ADA])
        sheet.write(0, 1, "name")
        sheet.write_formula(1, 1, "=NA()", value="#N/A")

    (rejection,) = (await audience.check(file.getvalue(), createProperties=True))["rejections"]

    assert rejection["reason"].startswith('In the column "name", #N/A is')


async def test_a_merged_cell_fills_each_row_that_it_spans(audience):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "email")
        sheet.merge_range("B1:B2", "team")
        sheet.write_column("A3", ["left@example.test", ADA, BO, CY])
        sheet.merge_range("B3:B5", "Sales")
        sheet.set_row(2, options=HIDDEN)

    await audience.imports(file.getvalue(), createProperties=True)

    assert await audience.people() == {ADA: {"team": "Sales"}, BO: {"team": "Sales"}, CY: {}}
