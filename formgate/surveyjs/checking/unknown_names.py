"""What to tell an author whose expression names something that isn't there."""

from difflib import get_close_matches

from formgate.surveyjs.checking.findings import Finding, FindingCode, Severity
from formgate.surveyjs.checking.lookups import ABOUT_THE_FORM
from formgate.surveyjs.checking.names import Meaning, Site, destination
from formgate.surveyjs.checking.paths import readings
from formgate.surveyjs.checking.source import Place
from formgate.surveyjs.expressions import functions

_FUNCTIONS = {
    name.lower(): name
    for name in (
        *("iif", *functions.OVER_COLUMN, *functions.OVER_VALUES, *functions.PLAIN),
        *(*functions.CLOCKED, *ABOUT_THE_FORM),
    )
}


def unknown_function(name: str, place: Place) -> Finding:
    cause = f"SurveyJS has no function {name}()."
    for near in get_close_matches(name.lower(), _FUNCTIONS, n=1, cutoff=0.8):
        cause += f" Did you mean {_FUNCTIONS[near]}()?"
    message = (
        f"{cause} On Formgate's own page it gives nothing, for every respondent alike. If your "
        "own page adds it, the server leaves this rule to the browser."
    )
    return Finding(Severity.ERROR, FindingCode.UNKNOWN_FUNCTION, message, place, cause=cause)


def is_element(name: str, site: Site) -> bool:
    key = name.lower()
    return any(key in group.nodes or key in group.questions for group in site.group.lineage())


def why_empty(name: str, site: Site) -> str:
    key = name.lower()
    question = site.group.question(key)
    is_container = any(key in group.nodes for group in site.group.lineage())
    if is_container or (question and not question.slot.name):
        what = question.source.text("type") + " element" if question else "page or panel"
        return f"The {what} called {{{name}}} holds no answer"
    return f"Nothing here is called {{{name}}}"


def leads_nowhere(meaning: Meaning) -> bool:
    """Whether the path names a row or a column that the question doesn't have."""
    if (found := destination(meaning)) is None:
        return False
    for slot, rest in ((meaning.slot, meaning.rest), found):
        if slot and slot.questions and all(q.kind.lacks_row(rest) for q in slot.questions):
            return True
    slot, rest = found
    if slot.rows is None or slot.layout is None:
        return False
    inside = rest if slot.layout.shape == "one row" else rest[1:]
    return bool(inside) and not any(name in slot.rows.by_name for name, _ in readings(inside))
