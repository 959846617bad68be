"""Who gave out a link. It shows answers only while they could read those themselves."""

from dataclasses import dataclass
from enum import Enum

from formgate.domain.ids import parse_id


class IssuerKind(Enum):
    """The value is its mark in a token."""

    MEMBER = "m"
    API_KEY = "k"
    # A platform admin from another tenant.
    VISITOR = "v"


@dataclass(frozen=True, slots=True)
class Issuer:
    kind: IssuerKind
    # Of the user, or of the key.
    id: int

    @property
    def code(self) -> str:
        return f"{self.kind.value}{self.id}"

    @staticmethod
    def parse(code: str) -> "Issuer | None":
        kind = next((kind for kind in IssuerKind if code.startswith(kind.value)), None)
        return Issuer(kind, parse_id(code[1:])) if kind else None
