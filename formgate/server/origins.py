from starlette.requests import HTTPConnection

from formgate.domain.sessions import Origin
from formgate.domain.text import storable


def origin_of(connection: HTTPConnection) -> Origin:
    """Behind a proxy that uvicorn trusts, both come from headers, so both are cut to size."""
    address = connection.client.host if connection.client else ""
    agent = connection.headers.get("user-agent", "")
    return Origin(storable(address[:64]) or None, storable(agent[:300]) or None)
