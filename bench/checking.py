"""The checker's CPU time beside survey-core's, and as a form grows. Exits 1 on a missed target."""

import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import typer

from bench.forms import Sample, own_samples, questionnaire, real_samples
from formgate.surveyjs import Checker
from tests.surveyjs.oracle import NOW, ask

LEAST_ADVANTAGE = 50
# Time per question at the largest size, over that at the smallest. Quadratic growth would give 16.
MOST_GROWTH = 1.5
SIZES = (125, 250, 500, 1000, 2000)
SECONDS = 1.0


def cpu_ms(work: Callable[[], object], seconds: float = SECONDS) -> float:
    work()
    start, count = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        work()
        count += 1
    return 1000 * spent / count


def check_all(checker: Checker, sample: Sample) -> None:
    for answers in sample.submissions:
        checker.check(answers, NOW)


def compare(title: str, samples: Iterable[Sample]) -> bool:
    typer.echo(f"\n{title:<44}{'Formgate ms':>12}{'survey-core ms':>16}{'ratio':>8}")
    times = []
    for sample in samples:
        ours = cpu_ms(partial(check_all, Checker(sample.form), sample)) / len(sample.submissions)
        script = Path(__file__).with_name("survey_core.js")
        theirs = ask(script, form=sample.form, submissions=sample.submissions, seconds=SECONDS)
        times.append((ours, theirs))
        typer.echo(f"{sample.name:<44.43}{ours:>12.3f}{theirs:>16.2f}{theirs / ours:>8.0f}")
    if not times:
        typer.echo("Skipped: FORMGATE_TEST_DATA isn't set.")
        return True
    ratios = [theirs / ours for ours, theirs in times]
    overall = sum(theirs for _, theirs in times) / sum(ours for ours, _ in times)
    typer.echo(
        f"Ratio: {overall:.0f} overall, {statistics.median(ratios):.0f} at the median, "
        f"{min(ratios):.0f} at the lowest. Target: {LEAST_ADVANTAGE} overall and at the median."
    )
    return min(overall, statistics.median(ratios)) >= LEAST_ADVANTAGE


def grow() -> bool:
    typer.echo(f"\n{'Questions':>9}{'compile ms':>12}{'check ms':>10}")
    per_question = []
    for size in SIZES:
        sample = questionnaire(size)
        checker, (answers,) = Checker(sample.form), sample.submissions
        verdict = checker.check(answers, NOW)
        if verdict.problems or verdict.answers != answers:
            raise SystemExit(f"The checker changed or refused the answers to {sample.name}.")
        compiling = cpu_ms(partial(Checker, sample.form))
        checking = cpu_ms(partial(checker.check, answers, NOW))
        per_question.append((compiling / size, checking / size))
        typer.echo(f"{size:>9}{compiling:>12.1f}{checking:>10.2f}")
    growth = [last / first for first, last in zip(per_question[0], per_question[-1], strict=True)]
    typer.echo(
        f"Time per question grew {growth[0]:.2f} times to compile, and {growth[1]:.2f} times to "
        f"check. Target: {MOST_GROWTH}."
    )
    return max(growth) <= MOST_GROWTH


if __name__ == "__main__":
    met = [
        compare("The project's forms", [questionnaire(30), *own_samples()]),
        compare("Real forms", real_samples()),
        grow(),
    ]
    raise SystemExit(0 if all(met) else 1)
