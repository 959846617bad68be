"""`formgate check` and `formgate lint`: forms and answers in files, with no server."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, TypeVar

import msgspec

from formgate.domain.documents import storable_json
from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.surveyjs import Checker, Finding
from formgate.surveyjs.definitions import check_structure

T = TypeVar("T")

_LINES_HINT = "Each line must hold one whole JSON object; `jq -c '.[]'` makes that from a list."


class UnreadableError(Exception):
    pass


def compile_form(file: IO[bytes]) -> Checker:
    return read_form(file, Checker)


def read_form(file: IO[bytes], compile: Callable[[Any], T]) -> T:
    with _reading(file.name):
        # Given bytes, `json` passes over a byte-order mark.
        definition = storable_json(json.loads(file.read()))
        check_structure(definition)
        return compile(definition)


def check_answers(
    checker: Checker, file: IO[str], now: datetime, show: Callable[[bytes], None]
) -> bool:
    """Shows a verdict for each line that isn't blank. True if all are valid."""
    all_valid = True
    for answers in read_answers(file):
        verdict = checker.check(answers, now)
        errors = [{"path": p.path, "message": p.message} for p in verdict.problems]
        result = {"valid": verdict.is_valid, "errors": errors, "answers": verdict.answers}
        show(msgspec.json.encode(result))
        all_valid &= verdict.is_valid
    return all_valid


def describe(finding: Finding) -> str:
    severity = finding.severity.value.lower()
    return f"{severity}: {_place(finding.path)}: {finding.message} [{finding.code.value}]"


def read_answers(file: IO[str]) -> Iterator[Any]:
    with _reading(file.name):
        for number, line in enumerate(file, 1):
            if line.strip():
                with _reading(file.name, number):
                    answers = storable_json(json.loads(line))
                yield answers


@contextmanager
def _reading(name: str, line: int | None = None) -> Iterator[None]:
    where = f"{name}, line {line}" if line else name
    try:
        yield
    except json.JSONDecodeError as error:
        where = (
            f"{name}, line {line or error.lineno}, column {error.pos + 1 if line else error.colno}"
        )
        hint = f" {_LINES_HINT}" if line else ""
        raise UnreadableError(f"{where}: not JSON ({error.msg}).{hint}") from error
    except UnicodeDecodeError as error:
        raise UnreadableError(f"{where}: not UTF-8 text. Save it as UTF-8.") from error
    except InvalidError as error:
        place = f", {_place(error.path[1:])}" if error.path[1:] else ""
        raise UnreadableError(f"{where}{place}: {error}") from error
    except (LimitExceededError, ValueError, RecursionError, OSError) as error:
        raise UnreadableError(f"{where}: {error}") from error


def _place(path: tuple[str | int, ...] | list[str]) -> str:
    steps = (f"[{step}]" if str(step).isdigit() else f".{step}" for step in path)
    return "".join(steps).removeprefix(".") or "the form"
