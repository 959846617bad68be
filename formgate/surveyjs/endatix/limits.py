"""What Endatix refuses. The figures are its defaults."""

from collections.abc import Iterable

from formgate.domain.errors import InvalidError

MAX_DEPTH = 5
MAX_QUESTIONS = 1_500
MAX_CHOICES = 2_500
MAX_COMBINATIONS = 10_000
MAX_COLUMNS = 16_000


def refusal(cause: str) -> InvalidError:
    return InvalidError(
        f"The endatix profile can't export this form: {cause}. The default profile can export it."
    )


def check_limit(count: int, limit: int, subject: str, things: str) -> None:
    if count > limit:
        raise refusal(f"{subject} has more than {limit:,} {things}")


def check_distinct(keys: Iterable[str]) -> None:
    seen = set()
    for key in keys:
        if key in seen:
            raise refusal(f'two columns would be named "{key}"')
        seen.add(key)
