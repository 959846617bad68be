import asyncio
import logging

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from formgate.persistence.database import Database

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3


async def alive(request: Request) -> Response:
    """Touches nothing, so that a database outage doesn't get the process restarted."""
    return JSONResponse({"status": "ok"})


async def health(db: Database, request: Request) -> Response:
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await db.ping()
    except Exception:
        log.exception("The database doesn't answer")
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})
