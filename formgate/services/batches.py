from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

# Answers can hold photos, so a batch also ends when it has this many characters of them.
_CHARACTERS = 8_000_000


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
