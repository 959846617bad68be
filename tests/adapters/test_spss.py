from dataclasses import replace

import pytest

from formgate.adapters.sheets import spss
from formgate.domain.errors import InvalidError
from tests.adapters.readers import read_spss, read_spss_variables
from tests.adapters.sheets import (
    ANY,
    BOOLEAN,
    DATE,
    INSTANT,
    NUMBER,
    SUMMER,
    TEXT,
    WINTER,
    column,
    sheet_of,
)

MISSING = " "


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.sav"


@pytest.mark.parametrize(
    ("kind", "cells", "shown_as", "expected"),
    [
        (TEXT, ["007", None, " a\n🙂", 5], "A7", ["007", "", " a\n🙂", "5"]),
        (TEXT, ["ok", None, "é" * 300], "A600", ["ok", "", "é" * 300]),
        (NUMBER, [-5, None, 0], "F8.0", ["-5", MISSING, "0"]),
        (NUMBER, [1, None, 0.1 + 0.2], "F16.4", ["1", MISSING, "0.30000000000000004"]),
        (NUMBER, [None], "F8.0", [MISSING]),
        (BOOLEAN, [True, None, False], "F1.0", ["1", MISSING, "0"]),
        (
            DATE,
            ["2026-01-31", None, "1582-10-15"],
            "SDATE10",
            ["01/31/2026", MISSING, "10/15/1582"],
        ),
        (INSTANT, [WINTER, SUMMER], "DATETIME20.0", ["03/02/2026 00:30:00", "07/02/2026 01:30:00"]),
        (ANY, [None, None, 2], "F8.0", [MISSING, MISSING, "2"]),
        (ANY, [1, None, ["é"]], "A6", ["1", "", '["é"]']),
    ],
)
def test_a_variable_has_the_type_that_holds_its_cells(path, kind, cells, shown_as, expected):
    assert spss.write(sheet_of(column("a", kind, cells)), path) == []
    assert read_spss(path)["a"] == expected
    assert read_spss_variables(path)["a"]["Print Format"] == shown_as


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        (NUMBER, [1, 2, "many"]),
        (NUMBER, [1, 2, 2**53 + 1]),
        (NUMBER, [1, -1.7976931348623157e308]),
        (DATE, ["2026-01-31", "1582-10-14"]),
    ],
)
def test_one_misfit_makes_the_variable_text(path, kind, cells):
    [note] = spss.write(sheet_of(column("odd", kind, cells)), path)
    assert '"odd"' in note
    assert read_spss(path)["odd"] == [str(cell).replace("e+", "e") for cell in cells]


def test_a_carriage_return_is_kept(path):
    spss.write(sheet_of(column("a", TEXT, ["a\r\nb"])), path)
    # pspp-convert drops it from its CSV, so look at the file itself.
    assert b"a\r\nb" in path.read_bytes()


def test_names_are_legal_and_the_headings_survive_in_labels(path):
    names = {
        "R&D": "R_D_2",
        "R_D": "R_D",
        "to": "to_2",
        "_x": "v_x",
        "1st.": "v1st",
        "ID": "ID_2",
        "🙂": "v",
        "Größe": "Größe",
        "GRÖSSE": "GRÖSSE_2",
        "नाम": "नाम",
        "質" * 30: "質" * 21,
        "a" * 69 + "1": "a" * 64,
        "a" * 69 + "2": "a" * 62 + "_2",
    }
    spss.write(sheet_of(*(column(name, TEXT, [name], label="Why?") for name in names)), path)
    assert read_spss(path) == {"Id": ["r1"]} | {name: [given] for given, name in names.items()}
    variables = read_spss_variables(path)
    assert [variables[name]["Label"] for name in names.values()] == [f"{n}: Why?" for n in names]


def test_wide_variables_with_like_names_stay_apart(path):
    names = ["q1", "q11", "q12", "question1", "question2", "quest1", "質問あ", "質問漢"]
    cells = {name: [name * 400] for name in names}
    spss.write(sheet_of(*(column(name, TEXT, cells[name]) for name in names)), path)
    assert read_spss(path) == {"Id": ["r1"]} | cells


def test_codes_and_booleans_have_labels(path):
    labels = {1: "Pêche", 2: "Pear"}
    sheet = sheet_of(
        column("fruit", NUMBER, [2, 1], value_labels=labels),
        column("odd", NUMBER, [1, "something else"], value_labels=labels),
        column("agreed", BOOLEAN, [True, False]),
        column("age", NUMBER, [1, 2]),
    )
    spss.write(sheet, path)
    assert list(read_spss(path, "--labels").values())[1:] == [
        ["Pear", "Pêche"],
        ["Pêche", "something else"],
        ["True", "False"],
        ["1", "2"],
    ]
    levels = [each["Measurement Level"] for each in read_spss_variables(path).values()]
    assert levels[1:] == ["Nominal", "Nominal", "Nominal", "Scale"]


def test_labels_are_cut_between_characters_with_a_note(path):
    sheet = sheet_of(
        column("at", INSTANT, [WINTER], label="é" * 200),
        column("code", NUMBER, [1], value_labels={1: "a" + "é" * 100}),
        title="a" + "é" * 100,
    )
    assert spss.write(sheet, path) == [
        'Variable labels are cut to 255 bytes: "at".',
        'Value labels are cut to 120 bytes: "code".',
    ]
    assert read_spss_variables(path)["at"]["Label"] == f"at: {'é' * 117} (Europe/Berlin)"
    assert read_spss(path, "--labels")["code"] == ["a" + "é" * 59]


@pytest.mark.parametrize(
    "text", ["a" * 32_768, "é🙂" * 12_000, "a" * 32_760 + " " * 9 + "b"], ids=len
)
def test_very_long_text_continues_in_further_variables(path, text):
    cells = ["a", None, "b", text, "c"]
    [note] = spss.write(sheet_of(column("story", TEXT, cells)), path)
    assert "further variables" in note
    _, *parts = (found := read_spss(path)).values()
    assert list(found)[1:3] == ["story", "story_part2"]
    assert ["".join(row) for row in zip(*parts, strict=True)] == [cell or "" for cell in cells]


def test_text_that_spss_cannot_keep_gets_a_note(path):
    notes = spss.write(sheet_of(column("nul", TEXT, ["a\0b"]), column("end", TEXT, ["a "])), path)
    assert [note.rpartition(": ")[2] for note in notes] == ['"nul".', '"end".']
    assert read_spss(path) == {"Id": ["r1"], "nul": ["a␀b"], "end": ["a"]}


def test_without_rows_the_variables_remain(path):
    kinds = [TEXT, NUMBER, BOOLEAN, DATE, INSTANT, ANY]
    spss.write(sheet_of(*(column(kind.name, kind, []) for kind in kinds)), path)
    assert read_spss(path) == {"Id": []} | {kind.name: [] for kind in kinds}


def test_too_many_cells_are_refused_before_any_is_read(path):
    sheet = replace(sheet_of(column("a", TEXT, [])), row_count=25_000_001, batches=None)
    with pytest.raises(InvalidError, match="up to 50,000,000 cells"):
        spss.write(sheet, path)


def test_one_long_answer_that_would_pad_to_gigabytes_is_refused(path):
    sheet = sheet_of(column("story", TEXT, ["a" * 50_000] + [None] * 99_999))
    with pytest.raises(InvalidError, match='50,000 bytes and is in "story"'):
        spss.write(sheet, path)
    assert not path.exists()


def test_padding_that_makes_the_file_large_gets_a_note(path, monkeypatch):
    monkeypatch.setattr(spss, "NOTABLE_PADDED_BYTES", 1_000)
    [note] = spss.write(sheet_of(column("story", TEXT, ["a" * 400, "b", "c"])), path)
    assert note.endswith('pads every row to its width: "story".')
