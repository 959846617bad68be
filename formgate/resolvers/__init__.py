"""Root fields. Each translates its arguments, calls one service, and translates back."""

from strawberry.tools import merge_types

from formgate.resolvers import (
    accounts,
    api_keys,
    audit,
    exports,
    forms,
    invitations,
    jobs,
    mail,
    notifications,
    platform,
    quotas,
    respondents,
    roles,
    sessions,
    submissions,
    tenants,
    users,
    webhooks,
)
from formgate.resolvers.reporting import flat_rows, presets, summaries, views

_ACCESS = (sessions, accounts, invitations, users, roles, api_keys, audit, tenants, platform)
_CORE = (forms, respondents, submissions, quotas, exports, jobs, webhooks, mail, notifications)
_FEATURES = (*_ACCESS, *_CORE, summaries, views, presets, flat_rows)


def _root(name: str) -> type:
    return merge_types(name, tuple(getattr(f, name) for f in _FEATURES if hasattr(f, name)))


Query, Mutation, Subscription = map(_root, ("Query", "Mutation", "Subscription"))
