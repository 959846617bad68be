import pytest

from formgate.services.access import passwords


@pytest.fixture(autouse=True)
def without_padding(monkeypatch):
    monkeypatch.setattr(passwords, "_EVEN_SECONDS", 0)


@pytest.fixture
def site_settings(inbox):
    return inbox.settings


@pytest.fixture
async def root(site):
    """A platform admin, with a tenant of their own."""
    return await site.add_user(is_platform_admin=True)
