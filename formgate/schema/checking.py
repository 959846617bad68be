import strawberry

from formgate import surveyjs
from formgate.domain import forms, saves

strawberry.enum(
    forms.AnswerChecking,
    description="What happens when a respondent completes with answers that break the form's "
    "rules. `ENFORCE` refuses, and keeps them as a partial. `FLAG` accepts them, and records the "
    "problems. Both store answers as cleaned; `OFF` stores them as sent.",
)
strawberry.enum(
    surveyjs.Severity,
    name="FindingSeverity",
    description="An `ERROR` doesn't work as its author meant it to. Neither blocks publishing.",
)
strawberry.enum(
    surveyjs.FindingCode,
    description="`LEFT_TO_BROWSER` is a rule that the server can't judge, and `REFUSED` a "
    "definition that can't be saved.",
)


@strawberry.type(description="Something in a definition that its author should look at.")
class Finding:
    severity: surveyjs.Severity
    code: surveyjs.FindingCode
    message: str
    path: list[str] = strawberry.field(
        description='Into the definition, such as `["pages", "0", "elements", "2", "visibleIf"]`.'
    )

    @staticmethod
    def of(finding: surveyjs.Finding) -> "Finding":
        return Finding(
            severity=finding.severity,
            code=finding.code,
            message=finding.message,
            path=[str(step) for step in finding.path],
        )


@strawberry.type(description="An answer that breaks the form's rules.")
class AnswerProblem:
    message: str
    path: list[str] = strawberry.field(
        description='Into the answers, such as `["parcels", "0", "zip"]`.'
    )

    @staticmethod
    def of(problem: saves.AnswerProblem) -> "AnswerProblem":
        return AnswerProblem(message=problem.message, path=list(problem.path))
