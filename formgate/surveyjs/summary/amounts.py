import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

# With more different numbers than this, the median and the histogram use rounded ones.
_MAX_DISTINCT = 2_000
# Its square, times any count, is still a float.
_LARGEST = 1e140
_BINS = 12
_ALL_DIGITS = 17


class Bin(NamedTuple):
    start: float
    end: float
    size: int


class Amounts:
    """The count, mean, spread and ends are exact."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self.lowest, self.highest = math.inf, -math.inf
        self._squares = 0.0
        self._seen: Counter[float] = Counter()
        self._digits = _ALL_DIGITS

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
        self._seen.update(numbers if self._digits == _ALL_DIGITS else map(self._rounded, numbers))
        while len(self._seen) > _MAX_DISTINCT and self._digits > 1:
            self._digits -= 1
            finer, self._seen = self._seen, Counter()
            for number, times in finer.items():
                self._seen[self._rounded(number)] += times

    def _rounded(self, number: float) -> float:
        return float(f"{number:.{self._digits}g}")

    @property
    def standard_deviation(self) -> float | None:
        """Of a sample."""
        return math.sqrt(max(self._squares, 0) / (self.count - 1)) if self.count > 1 else None

    @property
    def median(self) -> float:
        numbers = sorted(self._seen)
        totals = list(accumulate(self._seen[number] for number in numbers))
        middle = ((self.count - 1) // 2, self.count // 2)
        return sum(numbers[bisect_right(totals, place)] for place in middle) / 2

    def histogram(self) -> list[Bin]:
        """Bins of one round width. Each holds its start, and not its end."""
        low, high = min(self._seen), max(self._seen)
        least = max((high - low) / _BINS, max(abs(low), abs(high)) * 1e-12, 1e-12)
        if all(number.is_integer() for number in self._seen):
            least = max(least, 1)
        unit = 10.0 ** math.floor(math.log10(least))
        width = next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)
        sizes: Counter[int] = Counter()
        for number, times in self._seen.items():
            sizes[math.floor(round(number / width, 9))] += times
        return [
            Bin(round(n * width, 12), round((n + 1) * width, 12), sizes[n])
            for n in range(min(sizes), max(sizes) + 1)
        ]
