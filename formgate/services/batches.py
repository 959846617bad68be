from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar

from formgate.domain.submissions import Stub

# Answers can hold photos, so a batch also ends when it has this many characters of them.
_CHARACTERS = 8_000_000
_FORM = attrgetter("form_id")


class _Sized(Protocol):
    @property
    def answers_size(self) -> int: ...


T = TypeVar("T", bound=_Sized)


def by_size(submissions: Iterable[T], most: int) -> Iterator[list[T]]:
    batch, size = [], 0
    for submission in submissions:
        batch.append(submission)
        size += submission.answers_size
        if len(batch) == most or size > _CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def by_form(stubs: Iterable[Stub], most: int) -> Iterator[tuple[int, list[Stub]]]:
    """Each batch is of one form, and comes with its id."""
    for form_id, its_stubs in groupby(sorted(stubs, key=_FORM), _FORM):
        for batch in by_size(its_stubs, most):
            yield form_id, batch
