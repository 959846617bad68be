import pytest

from formgate.auth import passwords
from tests.support.site import CHEAP_HASHER


@pytest.fixture(autouse=True)
def cheap_passwords(monkeypatch):
    monkeypatch.setattr(passwords, "_argon2", CHEAP_HASHER)
