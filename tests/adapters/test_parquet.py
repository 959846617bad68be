import json
from datetime import date

import polars as pl
import pyarrow.parquet as pq
import pytest

from formgate.adapters.sheets import parquet
from tests.adapters.readers import read_parquet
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


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.parquet"


@pytest.mark.parametrize(
    ("kind", "cells", "stored", "expected"),
    [
        (TEXT, ["00420", "", None, " é\r\n\0🙂 "], pl.String, None),
        (TEXT, [5, True, {"é": [1]}], pl.String, ["5", "true", '{"é":[1]}']),
        (NUMBER, [-5, None, 3.0, 2**53 + 1], pl.Int64, None),
        (NUMBER, [1, None, 0.1 + 0.2, 1e300], pl.Float64, None),
        (NUMBER, [1, 2, 1e300], pl.Float64, None),
        (BOOLEAN, [True, None, False], pl.Boolean, None),
        (DATE, ["0001-01-01", None, "2026-01-31"], pl.Date, [date.min, None, date(2026, 1, 31)]),
        (INSTANT, [WINTER, None, SUMMER], pl.Datetime("us", "Europe/Berlin"), None),
        (ANY, [None, None, 1, 2], pl.Int64, None),
        (ANY, [None, None, True], pl.Boolean, None),
        (ANY, [None], pl.String, None),
        (ANY, [1, None, True], pl.String, ["1", None, "true"]),
        (ANY, [["a", 1], "2026-01-31"], pl.String, ['["a",1]', "2026-01-31"]),
    ],
)
def test_a_column_has_the_type_that_holds_its_cells(path, kind, cells, stored, expected):
    assert parquet.write(sheet_of(column("a", kind, cells)), path) == []
    found = read_parquet(path)["a"]
    assert (found.dtype, found.to_list()) == (stored, expected or cells)


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        (NUMBER, [1, None, "12"], ["1", None, "12"]),
        (NUMBER, [1, 2.5, True], ["1", "2.5", "true"]),
        (NUMBER, [2**53 + 1, 1, 0.5], ["9007199254740993", "1", "0.5"]),
        (NUMBER, [2**63, -(10**30)], [str(2**63), str(-(10**30))]),
        (BOOLEAN, [True, False, 1], ["true", "false", "1"]),
        (DATE, ["2026-01-31", None, "2026-02-30"], None),
        (DATE, ["20260131"], None),
        (DATE, [""], None),
        (DATE, ["2026-01-31", [1]], ["2026-01-31", "[1]"]),
    ],
)
def test_one_misfit_makes_the_column_text(path, kind, cells, expected):
    [note] = parquet.write(sheet_of(column("odd", kind, cells)), path)
    assert '"odd"' in note
    assert read_parquet(path)["odd"].to_list() == (expected or cells)


def test_without_rows_names_types_and_labels_remain(path):
    fruit = column("R&D. 果物", NUMBER, [], label="Which?", value_labels={3: "Pêche"})
    parquet.write(sheet_of(fruit), path)
    found = read_parquet(path)
    assert (found.height, found.schema) == (0, {"Id": pl.String, "R&D. 果物": pl.Int64})
    metadata = pq.read_schema(path).field(1).metadata
    assert metadata[b"label"] == b"Which?"
    assert json.loads(metadata[b"value_labels"]) == {"3": "Pêche"}


@pytest.mark.parametrize(("limit", "value"), [("GROUP_ROWS", 4), ("GROUP_BYTES", 40)])
def test_every_row_is_in_one_row_group(path, monkeypatch, limit, value):
    monkeypatch.setattr(parquet, limit, value)
    parquet.write(sheet_of(column("a", NUMBER, list(range(9)))), path)
    assert pq.read_metadata(path).num_row_groups == 3
    assert read_parquet(path)["a"].to_list() == list(range(9))
