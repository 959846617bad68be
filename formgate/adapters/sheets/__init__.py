"""Writes a table in one file format. Each module has a `write` that is a `Writer`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any

from formgate.surveyjs.columns import CellType

# Some rows, column by column. A cell is a JSON value, and None is blank. In an INSTANT column it is
# a datetime in the sheet's time zone. A cell need not fit its column's type.
Batch = Sequence[Sequence[Any]]


@dataclass(frozen=True, slots=True)
class Heading:
    # No two in a sheet are equal.
    name: str
    type: CellType
    # The question as respondents saw it.
    label: str = ""
    # What the numbers in the column stand for.
    value_labels: Mapping[int, str] = field(default_factory=dict)
    # What follows a value's label to name its earlier ones. It stays when the label is cut.
    value_label_endings: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    # The first ones are about the submission, and one of them is called "Id".
    headings: Sequence[Heading]
    row_count: int
    # Each call reads the rows from the start. It raises when the job has been cancelled.
    batches: Callable[[], Iterator[Batch]]
    time_zone: tzinfo


# Writes the sheet to a new file, and may use that file's folder for others. It runs in a thread.
# It returns notes for whoever asked for the file, and raises InvalidError if the format can't hold
# the data.
Writer = Callable[[Sheet, Path], list[str]]
