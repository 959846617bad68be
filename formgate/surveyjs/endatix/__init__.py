"""The `endatix` profile: the columns, rows and codebooks of Endatix, with its losses."""

from formgate.surveyjs.endatix.crunch import CrunchTable
from formgate.surveyjs.endatix.fields import LEADING_KEYS
from formgate.surveyjs.endatix.table import EndatixTable

__all__ = ["LEADING_KEYS", "CrunchTable", "EndatixTable"]
