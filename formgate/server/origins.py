"""Who a request says that it comes from."""

from starlette.requests import HTTPConnection

from formgate.domain.sessions import Origin
from formgate.domain.text import storable


def origin_of(connection: HTTPConnection) -> Origin:
    """Behind a proxy that uvicorn trusts, both come from headers, so both are cut to size."""
    address = connection.client.host if connection.client else ""
    agent = connection.headers.get("user-agent", "")
    return Origin(storable(address[:64]) or None, storable(agent[:300]) or None)


def authorization_of(connection: HTTPConnection) -> str | None:
    key = connection.headers.get("x-api-key")
    return connection.headers.get("authorization") or (f"Bearer {key}" if key else None)


def bearer_token(authorization: object) -> str | None:
    """Empty for another scheme, which is refused like a wrong token."""
    if not authorization:
        return None
    scheme, _, token = storable(str(authorization)).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
