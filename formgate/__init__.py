"""A self-hosted, multi-tenant backend for SurveyJS forms."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from formgate.server.app import create_app
    from formgate.server.settings import Settings

__all__ = ["Settings", "create_app"]
_MODULES = {"Settings": "formgate.server.settings", "create_app": "formgate.server.app"}


def __getattr__(name: str) -> Any:
    # Late, so that importing `formgate.surveyjs` as a library doesn't load the server.
    if name not in _MODULES:
        raise AttributeError(f"module 'formgate' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name]), name)
