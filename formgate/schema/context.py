from dataclasses import dataclass

import strawberry

from formgate.auth.callers import Caller
from formgate.schema.cookies import RefreshCookie
from formgate.schema.loaders import Loaders
from formgate.services import Services
from formgate.services.access import Access


@dataclass(frozen=True, slots=True)
class Context:
    """What the resolvers of one operation share."""

    services: Services
    caller: Caller
    loaders: Loaders
    refresh_cookie: RefreshCookie

    @property
    def access(self) -> Access:
        return self.services.access


Info = strawberry.Info[Context, None]
