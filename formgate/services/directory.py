"""What the core asks of the audience module. These are the answers while it is switched off."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from formgate.domain.errors import FeatureDisabledError
from formgate.domain.submissions import Submission
from formgate.domain.submitters import Person
from formgate.persistence.work import TenantWork

if TYPE_CHECKING:
    from formgate.services.exports.profile import Profile


@dataclass(frozen=True, slots=True)
class Invitee:
    """Someone who has shown a personal token."""

    person: Person
    token_for: Callable[[int], str]


class Directory:
    def require(self) -> None:
        raise FeatureDisabledError("Audience")

    async def person(
        self, work: TenantWork, form_id: int, name: str, *, is_test: bool = False
    ) -> Person | None:
        """The one with this identifier. A test person counts only for a test."""
        return None

    async def invitee(self, work: TenantWork, form_id: int, token: str) -> Invitee | None:
        """Until the work ends, they can't be removed and their link can't be revoked."""
        raise FeatureDisabledError("Audience")

    async def accepts(self, work: TenantWork, form_id: int, token: str) -> bool:
        raise FeatureDisabledError("Audience")

    async def variable_names(self, work: TenantWork, form_id: int) -> Collection[str]:
        return ()

    async def shared_names(self, work: TenantWork, form_id: int) -> Collection[str]:
        """The variables that respondents are sent although the form doesn't name them."""
        return ()

    async def with_columns(self, work: TenantWork, form_id: int, profile: "Profile") -> "Profile":
        raise FeatureDisabledError("Audience")

    async def prepare_erasure(self, work: TenantWork, form_id: int, ids: Collection[int]) -> None:
        """Before the responses are locked, since a link locks its person first too."""
        return

    async def note_erasure(
        self, work: TenantWork, form_id: int, erased: Sequence[Submission]
    ) -> None:
        return None
