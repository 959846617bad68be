"""What the compiler has to tell a form's author, and the limits past which it refuses."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum

from formgate.domain.errors import InvalidError
from formgate.surveyjs.checking.source import Place

# Enough to act on. A generated form can repeat one mistake thousands of times.
MAX_FINDINGS = 1_000


class Severity(Enum):
    ERROR = "ERROR"
    WARNING = "WARNING"


class FindingCode(Enum):
    BAD_EXPRESSION = "BAD_EXPRESSION"
    MISSING_BRACES = "MISSING_BRACES"
    BAD_PATTERN = "BAD_PATTERN"
    UNKNOWN_NAME = "UNKNOWN_NAME"
    UNKNOWN_CHOICE = "UNKNOWN_CHOICE"
    UNKNOWN_FUNCTION = "UNKNOWN_FUNCTION"
    BAD_DATE = "BAD_DATE"
    HOLDS_UNANSWERED = "HOLDS_UNANSWERED"
    NEVER_TRUE = "NEVER_TRUE"
    DUPLICATE = "DUPLICATE"
    CYCLE = "CYCLE"
    UNANSWERABLE = "UNANSWERABLE"
    LATER_PAGE = "LATER_PAGE"
    LEFT_TO_BROWSER = "LEFT_TO_BROWSER"
    REFUSED = "REFUSED"


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Severity
    code: FindingCode
    message: str
    path: Place
    # Of a name that nothing in the form has, in lower case: a variable could have it.
    variable: str = ""
    # Where the message also says what follows from the fault: the fault alone.
    cause: str = ""


class Limit(Enum):
    """Real forms reach 836 questions, and 2,300 characters in one expression."""

    ELEMENTS = 10_000, "pages, panels, questions and columns"
    CHOICES = 200_000, "choices, rows and rating values"
    TRIGGERS = 2_000, "triggers and calculated values"
    VALIDATORS = 20_000, "validators"
    EXPRESSIONS = 1_000_000, "characters in all its expressions"
    PATTERNS = 500_000, "characters in all its regular expressions, with repeats written out"


def despite(variables: Collection[str], findings: Iterable[Finding]) -> list[Finding]:
    """Those that still hold where the form is given these variables."""
    known = {name.lower() for name in variables}
    return [finding for finding in findings if finding.variable not in known]


def refusal(message: str, place: Place) -> InvalidError:
    return InvalidError(message, ["definition", *place])


def refused(error: InvalidError) -> Finding:
    return Finding(Severity.ERROR, FindingCode.REFUSED, error.message, (*error.path[1:],))


class Findings:
    def __init__(self) -> None:
        self._found: dict[Finding, None] = {}
        self._spent: Counter[Limit] = Counter()

    def error(self, code: FindingCode, place: Place, message: str) -> None:
        self._found[Finding(Severity.ERROR, code, message, place)] = None

    def warn(self, code: FindingCode, place: Place, message: str) -> None:
        self._found[Finding(Severity.WARNING, code, message, place)] = None

    def add(self, finding: Finding) -> None:
        self._found[finding] = None

    def count_as_empty(self, place: Place, why: str, variable: str) -> None:
        code, message = FindingCode.UNKNOWN_NAME, f"{why}, so it counts as empty."
        self._found[Finding(Severity.WARNING, code, message, place, variable, f"{why}.")] = None

    def leave_to_browser(self, place: Place, what: str, rule: str = "this rule") -> None:
        message = f"The server doesn't know {what}, so it leaves {rule} to the browser."
        self.warn(FindingCode.LEFT_TO_BROWSER, place, message)

    def spend(self, limit: Limit, place: Place, amount: int = 1) -> None:
        self._spent[limit] += amount
        most, what = limit.value
        if self._spent[limit] > most:
            raise refusal(f"A form may have at most {most:,} {what}.", place)

    def listed(self) -> tuple[Finding, ...]:
        """Errors first, then by place."""

        def rank(finding: Finding) -> tuple[bool, list[str]]:
            return finding.severity is Severity.WARNING, [f"{step:>9}" for step in finding.path]

        return tuple(sorted(self._found, key=rank)[:MAX_FINDINGS])
