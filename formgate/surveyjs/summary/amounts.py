import math
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

# A median needs every number. With more different ones than this, a list is smaller than counts.
_MAX_COUNTED = 2_000
# Its square, times any count, is still a float.
_LARGEST = 1e140
_BINS = 12


class Bin(NamedTuple):
    start: float
    end: float
    size: int


class Amounts:
    """The statistics of numbers that arrive in batches, in at most about 8 bytes for each."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self.lowest, self.highest = math.inf, -math.inf
        self._squares = 0.0
        self._seen: Counter[float] = Counter()
        self._listed = array("d")

    def add(self, numbers: Sequence[float]) -> None:
        numbers = [float(number) for number in numbers if -_LARGEST < number < _LARGEST]
        if not numbers:
            return
        # Chan's way of merging a batch's mean and spread, which loses no precision to large sums.
        size, mean = len(numbers), math.fsum(numbers) / len(numbers)
        off, share = mean - self.mean, size / (self.count + size)
        self._squares += math.dist(numbers, [mean] * size) ** 2 + off * off * self.count * share
        self.mean += off * share
        self.count += size
        self.lowest, self.highest = min(self.lowest, *numbers), max(self.highest, *numbers)
        self._seen.update(numbers)
        if len(self._seen) > _MAX_COUNTED:
            self._listed.extend(self._seen.elements())
            self._seen.clear()

    def _counts(self) -> Counter[float]:
        return Counter(self._listed) + self._seen

    @property
    def standard_deviation(self) -> float | None:
        """Of a sample."""
        return math.sqrt(max(self._squares, 0) / (self.count - 1)) if self.count > 1 else None

    @property
    def median(self) -> float:
        counts = self._counts()
        numbers = sorted(counts)
        totals = list(accumulate(counts[number] for number in numbers))
        middle = ((self.count - 1) // 2, self.count // 2)
        return sum(numbers[bisect_right(totals, place)] for place in middle) / 2

    def histogram(self) -> list[Bin]:
        """Bins of one round width. Each holds its start, and not its end."""
        counts, low, high = self._counts(), self.lowest, self.highest
        least = max((high - low) / _BINS, max(abs(low), abs(high)) * 1e-12, 1e-12)
        if all(number.is_integer() for number in counts):
            least = max(least, 1)
        unit = 10.0 ** math.floor(math.log10(least))
        width = next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)
        sizes: Counter[int] = Counter()
        for number, times in counts.items():
            sizes[math.floor(round(number / width, 9))] += times
        return [
            Bin(round(n * width, 12), round((n + 1) * width, 12), sizes[n])
            for n in range(min(sizes), max(sizes) + 1)
        ]
