"""The executable schema, and what happens around every operation, whichever way it arrives."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

import strawberry
from graphql import GraphQLError, located_error
from strawberry.extensions import MaxTokensLimiter, ParserCache, SchemaExtension, ValidationCache
from strawberry.scalars import JSON
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.schema import StreamResult
from strawberry.types import ExecutionContext
from strawberry.types.execution import PreExecutionError
from strawberry.types.graphql import OperationType

from formgate import resolvers
from formgate.domain.documents import storable_json
from formgate.domain.errors import InvalidError, LimitExceededError, RefusalError, UserError
from formgate.domain.sessions import Origin
from formgate.domain.text import storable
from formgate.schema.context import Context
from formgate.schema.cookies import RefreshCookie
from formgate.schema.json import JSON_SCALAR
from formgate.server.faults import present
from formgate.server.origins import bearer_token
from formgate.services import Services

# Parsing and validation run before anyone is authenticated. Large values belong in variables.
MAX_QUERY_LENGTH = 100_000
MAX_QUERY_TOKENS = 5_000

_ESCAPE = re.compile(r"(\\\\)|\\u0000|\\u\{0+\}")


@dataclass(slots=True)
class Client:
    """One HTTP request, or one WebSocket with all the operations on it."""

    services: Services
    refresh_cookie: RefreshCookie
    origin: Origin
    authorization: str | None
    can_stream: bool
    # Strawberry fills this from a WebSocket's `connection_init` message.
    connection_params: dict[str, Any] = field(default_factory=dict)

    @property
    def access_token(self) -> str | None:
        params = {name.lower(): value for name, value in self.connection_params.items()}
        return bearer_token(params.get("authorization") or self.authorization)


class _Preparation(SchemaExtension):
    """Cleans the input and identifies the caller: a token can expire while its socket is open."""

    async def on_parse(self) -> AsyncIterator[None]:
        operation = self.execution_context
        operation.query = _cleaned_query(operation.query)
        operation.variables = _cleaned_variables(operation.variables)
        yield

    async def on_execute(self) -> AsyncIterator[None]:
        client: Client = self.execution_context.context
        is_subscription = self.execution_context.operation_type is OperationType.SUBSCRIPTION
        if is_subscription and not client.can_stream:
            raise InvalidError("A subscription needs a WebSocket or 'Accept: text/event-stream'.")
        caller = await client.services.access.callers.identify(client.access_token, client.origin)
        self.execution_context.context = Context(client.services, caller, client.refresh_cookie)
        yield


def _cleaned_query(query: object) -> str:
    if not isinstance(query, str):
        raise InvalidError("The query must be a string.")
    if len(query) > MAX_QUERY_LENGTH:
        raise LimitExceededError(
            f"A query has at most {MAX_QUERY_LENGTH:,} characters. Send large values as variables."
        )
    return _ESCAPE.sub(lambda escape: escape[1] or "\ufffd", storable(query))


def _cleaned_variables(variables: object) -> Any:
    if variables is not None and not isinstance(variables, dict):
        raise InvalidError("The variables must be an object.")
    return storable_json(variables)


class _Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            present(error)

    async def stream(self, *args: Any, **kwargs: Any) -> StreamResult:
        return _with_failures_as_results(await super().stream(*args, **kwargs))


async def _with_failures_as_results(results: StreamResult) -> StreamResult:
    """On a stream, Strawberry lets an error from a parsing hook escape, and tells nobody."""
    async with aclosing(results):
        try:
            async for result in results:
                yield result
        except (GraphQLError, UserError, RefusalError) as failure:
            error = located_error(failure)
            present(error)
            yield PreExecutionError(data=None, errors=[error])


schema = _Schema(
    resolvers.Query,
    resolvers.Mutation,
    resolvers.Subscription,
    config=StrawberryConfig(scalar_map={JSON: JSON_SCALAR}),
    extensions=[
        lambda: MaxTokensLimiter(MAX_QUERY_TOKENS),
        _Preparation,
        ParserCache,
        ValidationCache,
    ],
)
