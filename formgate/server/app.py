from functools import partial
from typing import Any, cast

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount, Route, WebSocketRoute
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from formgate.domain.clock import Clock, system_clock
from formgate.domain.errors import BusyError
from formgate.server.downloads import download, download_people, file_by_link
from formgate.server.faults import turned_away
from formgate.server.gateway import Gateway
from formgate.server.headers import SecurityHeaders
from formgate.server.health import alive, health
from formgate.server.images import ImageRoutes
from formgate.server.mcp import MCP_HEADERS, mcp_routes
from formgate.server.operations import Operations
from formgate.server.opt_out import opt_out
from formgate.server.pages import Pages
from formgate.server.runtime import Runtime
from formgate.server.settings import Settings, load_settings
from formgate.server.sso import CALLBACK_PATH, START_PATH, SsoRoutes
from formgate.server.uploads import UploadRoutes

_REQUEST_HEADERS = ("idempotency-key", "if-none-match", "traceparent", "tracestate", *MCP_HEADERS)


def create_app(settings: Settings | None = None, *, clock: Clock = system_clock) -> Starlette:
    """The API, the Hub and the worker as one ASGI app. Its lifespan must be run."""
    runtime = Runtime(settings or load_settings(), clock)
    settings = runtime.settings
    rates = runtime.rates
    pages = Pages(settings.base_url, settings.captcha.sources if settings.captcha else ())
    uploads = UploadRoutes(runtime.services, rates, pages)
    images = ImageRoutes(runtime.services, rates)
    operations = Operations(runtime.services, rates, settings.request_timeout_seconds)
    gateway = Gateway(settings, operations, pages)
    sso = SsoRoutes(runtime.services.access, settings.base_url, clock)
    app = Starlette(
        lifespan=lambda _: runtime.running(),
        middleware=_middleware(settings),
        exception_handlers={BusyError: turned_away},
        routes=[
            # Level 3 gets JSON nearly as small as 9 does, in a fraction of the time.
            Route("/graphql", GZipMiddleware(gateway, minimum_size=1400, compresslevel=3)),
            WebSocketRoute("/graphql", gateway),
            *mcp_routes(runtime),
            Route("/alive", alive),
            Route("/health", partial(health, runtime.db)),
            Route("/downloads/{token}", partial(download, runtime.services.jobs)),
            Route("/downloads/people/{token}", partial(download_people, runtime.services)),
            # With the module off too: mail that has gone out promises that this works.
            Route(
                "/opt-out/{token}",
                partial(opt_out, runtime.audience.services.opt_outs),
                methods=["GET", "POST"],
            ),
            Route("/files/{token}", partial(file_by_link, runtime.services.uploads)),
            Route("/uploads", uploads.post, methods=["POST"]),
            Route("/uploads/{address}", uploads.get),
            Route("/images", images.post, methods=["POST"]),
            Route("/images/{name}", images.get),
            Route(START_PATH, sso.start),
            Route(CALLBACK_PATH, sso.callback),
            Route("/f/{code}", pages.respondent),
            Mount("/assets", pages.assets),
            Route("/{hub_path:path}", pages.hub),
        ],
    )
    app.state.runtime = runtime
    return app


def _middleware(settings: Settings) -> list[Middleware]:
    proxies = [str(network) for network in settings.trusted_proxies]
    layers = [
        Middleware(cast(Any, ProxyHeadersMiddleware), trusted_hosts=proxies),
        Middleware(SecurityHeaders, is_https=settings.base_url.startswith("https:")),
    ]
    if settings.cors_origins:
        # Never with credentials, so the Hub's cookie is of no use to another site.
        cors = Middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["authorization", "x-api-key", "x-resume-token", *_REQUEST_HEADERS],
            expose_headers=["retry-after", "etag", "idempotent-replayed"],
        )
        layers.append(cors)
    return layers
