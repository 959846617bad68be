"""Root fields. Each translates its arguments, calls one service, and translates back."""

from strawberry.tools import merge_types

from formgate.resolvers import (
    exports,
    forms,
    jobs,
    mail,
    notifications,
    respondents,
    sessions,
    submissions,
    webhooks,
)
from formgate.resolvers.reporting import flat_rows, presets, summaries, views

_CORE = (sessions, forms, respondents, submissions, exports, jobs, webhooks, mail, notifications)
_FEATURES = (*_CORE, summaries, views, presets, flat_rows)


def _root(name: str) -> type:
    return merge_types(name, tuple(getattr(f, name) for f in _FEATURES if hasattr(f, name)))


Query, Mutation, Subscription = map(_root, ("Query", "Mutation", "Subscription"))
