"""SurveyJS definitions and answers, with no database or server: usable as a library."""

from formgate.surveyjs.checking.checker import Checker, Verdict, lint
from formgate.surveyjs.checking.findings import Finding, FindingCode, Severity
from formgate.surveyjs.checking.problems import Problem

__all__ = ["Checker", "Finding", "FindingCode", "Problem", "Severity", "Verdict", "lint"]
