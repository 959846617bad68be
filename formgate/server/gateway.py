"""/graphql: plain HTTP, server-sent events, graphql-transport-ws, and GraphiQL for a browser."""

import json
from typing import Any

import msgspec
from cross_web import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.subscriptions import GRAPHQL_SSE_PROTOCOL, GRAPHQL_TRANSPORT_WS_PROTOCOL

from formgate.domain.documents import embed
from formgate.schema.cookies import RefreshCookie
from formgate.server.faults import masked
from formgate.server.operations import Client, schema
from formgate.server.origins import authorization_of, origin_of
from formgate.server.pages import Pages
from formgate.server.runtime import Runtime

_encode = msgspec.json.Encoder(enc_hook=embed).encode


class Gateway(GraphQL[Client, None]):
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        protocols = (GRAPHQL_TRANSPORT_WS_PROTOCOL, GRAPHQL_SSE_PROTOCOL)
        super().__init__(schema, subscription_protocols=protocols)
        self._runtime = runtime
        self._pages = pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await super().__call__(scope, receive, send)
        try:
            response = await self.run(Request(scope, self._limited(receive)))
        except ClientDisconnect:
            return None
        except HTTPException as error:
            code = "LIMIT_EXCEEDED" if error.status_code == 413 else "INVALID"
            response = _error_response(error.status_code, error.reason, {"code": code})
        except Exception as fault:  # noqa: BLE001 - `masked` logs it
            response = _error_response(500, *masked(fault))
        response.headers.setdefault("cache-control", "no-store")
        return await response(scope, receive, send)

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Client:
        streams = "text/event-stream" in request.headers.get("accept", "")
        plain = response if isinstance(response, Response) and not streams else None
        cookie = RefreshCookie(request, plain, self._runtime.settings.base_url)
        services, origin = self._runtime.services, origin_of(request)
        return Client(services, cookie, origin, authorization_of(request), can_stream=plain is None)

    async def render_graphql_ide(self, request: Request) -> Response:
        return await self._pages.graphiql(request)

    def parse_json(self, data: str | bytes) -> dict[str, Any]:
        """Reads an HTTP request."""
        try:
            return _decode_object(data)
        except json.JSONDecodeError as error:
            raise HTTPException(400, f"The request is not valid JSON. {error}.") from error

    def decode_json(self, data: str | bytes) -> dict[str, Any]:
        """Reads a WebSocket message, whose shape Strawberry takes on trust."""
        message = _decode_object(data)
        message["payload"] = message.get("payload") or {}
        if not isinstance(message.get("id", ""), str) or not isinstance(message["payload"], dict):
            raise json.JSONDecodeError("Not a graphql-transport-ws message", "", 0)
        return message

    def encode_json(self, data: object) -> str:
        try:
            return _encode(data).decode()
        except UnicodeEncodeError:
            # An error that quotes a part of the request which nothing cleans, such as its name.
            return json.dumps(data)

    def _limited(self, receive: Receive) -> Receive:
        """Starlette's own limit answers in plain text, which no GraphQL client can show."""
        limit, received = self._runtime.settings.max_body_bytes, 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, f"A request may have at most {limit:,} bytes.")
            return message

        return receive_within_limit


def _decode_object(data: str | bytes) -> dict[str, Any]:
    # Not msgspec, which refuses half a surrogate pair: a browser sends one when a length limit
    # cuts an emoji in two.
    try:
        decoded = json.loads(data)
    except json.JSONDecodeError:
        raise
    except (ValueError, RecursionError) as error:
        raise json.JSONDecodeError("Not UTF-8, or too long or deep a value", "", 0) from error
    if not isinstance(decoded, dict | None):
        raise json.JSONDecodeError("Expected an object", "", 0)
    return decoded or {}


def _error_response(status: int, message: str, extensions: dict[str, Any]) -> Response:
    errors = [{"message": message.encode(errors="replace").decode(), "extensions": extensions}]
    return JSONResponse({"errors": errors}, status)
