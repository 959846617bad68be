"""Answers as flat rows, with nothing dropped. docs/export.md states the rules."""

from formgate.surveyjs.table.layout import LAYOUT_NUMBER, Flat, Layout
from formgate.surveyjs.table.questions import Question, QuestionKind
from formgate.surveyjs.table.shapes import Path
from formgate.surveyjs.table.versions import Table

__all__ = ["LAYOUT_NUMBER", "Flat", "Layout", "Path", "Question", "QuestionKind", "Table"]
