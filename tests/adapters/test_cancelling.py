from dataclasses import replace
from itertools import count

import pytest

from formgate.adapters.sheets import parquet, spss, xlsx
from tests.adapters.sheets import TEXT, column, sheet_of


class CancelledError(Exception):
    pass


@pytest.mark.parametrize(
    ("module", "batches_read"), [(xlsx, 1), (parquet, 1), (parquet, 3), (spss, 1), (spss, 3)]
)
def test_a_cancelled_write_leaves_no_file(tmp_path, module, batches_read):
    sheet = sheet_of(column("a", TEXT, list("abcd")))
    read = count()

    def batches():
        for batch in sheet.batches():
            if next(read) == batches_read:
                raise CancelledError
            yield batch

    with pytest.raises(CancelledError):
        module.write(replace(sheet, batches=batches), tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
