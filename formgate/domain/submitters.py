from dataclasses import dataclass

from formgate.domain.documents import Document
from formgate.domain.errors import InvalidError
from formgate.domain.text import fold
from formgate.domain.users import User


@dataclass(frozen=True, slots=True)
class Submitter:
    """A member, or someone whom staff have named."""

    name: str
    user_id: int | None = None

    @staticmethod
    def of(user: User) -> "Submitter":
        return Submitter(user.email, user.id)

    @staticmethod
    def named(name: str) -> "Submitter":
        if not 0 < len(name.strip()) <= 254:
            raise InvalidError("A submitter has 1 to 254 characters.", ["submitter"])
        return Submitter(name.strip())

    @property
    def key(self) -> str:
        """The same for the same person."""
        return Document.of(self.user_id or fold(self.name)).digest
