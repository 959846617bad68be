"""Tells the author about a condition for the closing message or redirect that can't work."""

from contextlib import suppress

from formgate.domain.errors import InvalidError
from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.findings import FindingCode, Findings
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.rules import Rules


def report_closing_rules(builder: Builder) -> None:
    """Only the browser runs these, so none is kept, and none can get a form refused."""
    rules = Rules(builder.root, Findings())
    with suppress(InvalidError):
        for name in ("completedHtmlOnCondition", "navigateToUrlOnCondition"):
            for source in builder.form.objects(name):
                rules.read(source, "expression", Site(builder.root))
        rules.link()
    for finding in rules.findings.listed():
        if finding.code is not FindingCode.LEFT_TO_BROWSER:
            builder.findings.add(finding)
