"""The JSON scalar. Variables are cleaned as they arrive; this cleans what a query spells out."""

from typing import Any

import strawberry
from graphql import Undefined, ValueNode, value_from_ast_untyped

from formgate.domain.documents import storable_json


def _parse_literal(node: ValueNode, variables: dict[str, Any] | None = None) -> Any:
    return storable_json(_without_undefined(value_from_ast_untyped(node, variables)))


def _without_undefined(value: Any) -> Any:
    """A variable that was left out is a missing key, or a null in a list, as in GraphQL itself."""
    if isinstance(value, dict):
        return {key: _without_undefined(v) for key, v in value.items() if v is not Undefined}
    if isinstance(value, list):
        return [_without_undefined(item) for item in value]
    return None if value is Undefined else value


JSON_SCALAR = strawberry.scalar(
    name="JSON",
    description="Any JSON value, as itself rather than as text.",
    serialize=lambda value: value,
    parse_value=lambda value: value,
    parse_literal=_parse_literal,
)
