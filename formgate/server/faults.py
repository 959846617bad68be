"""Decides what a caller learns about an error: all of an expected one, and nothing of a fault."""

import logging
import uuid
from typing import Any

from graphql import GraphQLError
from strawberry.exceptions import MissingQueryError
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError

from formgate.domain.errors import RefusalError, UserError

log = logging.getLogger(__name__)

_MALFORMED = (
    GraphQLError,
    MissingQueryError,
    CannotGetOperationTypeError,
    InvalidOperationTypeError,
)


def present(error: GraphQLError) -> None:
    """Gives the error its code, and masks it if it is a fault."""
    cause = error.original_error
    extensions: dict[str, Any]
    if isinstance(cause, RefusalError):
        extensions = {"code": cause.code}
    elif isinstance(cause, UserError):
        extensions = {"code": cause.code.value, "inputPath": cause.path}
    elif error.path is None and (error.nodes or cause is None or isinstance(cause, _MALFORMED)):
        extensions = {"code": "INVALID"}
    else:
        error.message, extensions = masked(cause or error)
    error.extensions = extensions


def masked(fault: BaseException) -> tuple[str, dict[str, Any]]:
    correlation_id = uuid.uuid4().hex
    log.error("Unexpected fault, correlation id %s", correlation_id, exc_info=fault)
    message = "Something went wrong on the server. Quote the correlation id when you report it."
    return message, {"code": "INTERNAL", "correlationId": correlation_id}
