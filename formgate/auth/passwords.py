import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from pwdlib import PasswordHash

from formgate.domain.errors import InvalidError

PASSWORD_LENGTHS = range(8, 1025)

_argon2 = PasswordHash.recommended()
# Each hash takes 64 MiB, so a rush of sign-ins waits its turn, and leaves other threads free.
_threads = ThreadPoolExecutor(max_workers=2, thread_name_prefix="passwords")


async def hash_password(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise InvalidError("A password has 8 to 1,024 characters.", ["password"])
    return await asyncio.wrap_future(_threads.submit(_argon2.hash, password))


async def verify_password(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash, so that timing doesn't tell which addresses have accounts."""
    return await asyncio.wrap_future(
        _threads.submit(lambda: _argon2.verify(password, password_hash or _decoy_hash()))
    )


@cache
def _decoy_hash() -> str:
    return _argon2.hash(secrets.token_bytes())
