import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from pwdlib import PasswordHash

from formgate.domain.errors import InvalidError

PASSWORD_LENGTHS = range(8, 1025)
# Length does more than a mix of characters, and some scripts have no capitals.
_PHRASE_LENGTH = 16
_PHRASE_VARIETY = 6

_argon2 = PasswordHash.recommended()
# Each hash takes 64 MiB, so a rush of sign-ins waits its turn, and leaves other threads free.
_threads = ThreadPoolExecutor(max_workers=2, thread_name_prefix="passwords")


async def hash_password(password: str, field: str = "password") -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise InvalidError("A password has 8 to 1,024 characters.", [field])
    kinds = (str.isupper, str.islower, str.isdigit, lambda c: not c.isalnum())
    is_mixed = all(any(map(kind, password)) for kind in kinds)
    is_phrase = len(password) >= _PHRASE_LENGTH and len(set(password)) >= _PHRASE_VARIETY
    if not (is_mixed or is_phrase):
        raise InvalidError(
            "Use a capital, a small letter, a digit and a symbol, or a phrase of at least "
            f"{_PHRASE_LENGTH} varied characters.",
            [field],
        )
    return await asyncio.wrap_future(_threads.submit(_argon2.hash, password))


async def verify_password(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash, so that timing doesn't tell which addresses have accounts."""
    return await asyncio.wrap_future(
        _threads.submit(lambda: _argon2.verify(password, password_hash or _decoy_hash()))
    )


@cache
def _decoy_hash() -> str:
    return _argon2.hash(secrets.token_bytes())
