"""Reads exported files with programs that share no code with their writers."""

import csv
import io
import shutil
import subprocess

import polars as pl
from python_calamine import CalamineWorkbook

from tests.conftest import unavailable


def read_xlsx(path):
    """Each sheet's rows, header first, by the sheet's name. A blank is ""."""
    with CalamineWorkbook.from_path(path) as book:
        return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def read_parquet(path):
    return pl.read_parquet(path)


def read_spss(path, *options):
    """Each variable's values as text, by its name. PSPP writes a missing number as one space."""
    target = path.with_suffix(".pspp.csv")
    _pspp("pspp-convert", *options, path, target)
    csv.field_size_limit(2**20)
    with target.open(encoding="utf-8", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


def read_spss_variables(path):
    """PSPP's description of each variable ("Label", "Measurement Level", …), by its name."""
    script = f"SET LOCALE='UTF-8'.\nGET FILE='{path}'.\nDISPLAY DICTIONARY.\n"
    output = _pspp("pspp", "-O", "format=csv", "-", script=script)
    table = output.partition("Table: Variables\n")[2].partition("\n\n")[0]
    return {row["Name"]: row for row in csv.DictReader(io.StringIO(table))}


def _pspp(program, *arguments, script=""):
    if not shutil.which(program):
        unavailable("GNU PSPP is not installed, so SPSS files are not read back")
    done = subprocess.run(
        [program, *arguments], input=script, capture_output=True, encoding="utf-8", timeout=60
    )
    # PSPP mends an illegal name or record, and only warns.
    assert (done.returncode, done.stderr) == (0, "")
    assert not done.stdout.startswith("warning")
    return done.stdout
