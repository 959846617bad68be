from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from formgate.domain.errors import StartupError

_PREFIX = "FORMGATE_"


class Settings(BaseSettings):
    """Each field is also the environment variable FORMGATE_<FIELD>. See docs/running.md."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    public_url: str | None = None
    data_dir: Path = Path("data")
    database_url: SecretStr | None = None
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    admin_email: str | None = None
    admin_password: SecretStr | None = None
    worker: bool = True
    reporting: bool = True
    export_retention_days: int = Field(default=7, ge=1, le=3650)
    # Room for a few photos embedded in the answers. The largest real forms are under 0.5 MB.
    max_body_bytes: int = Field(default=10 * 2**20, ge=1024)

    @field_validator("public_url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.netloc or parts.query:
            raise ValueError("expected an address such as https://forms.example.org")
        return url.rstrip("/")

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgresql://", "postgres://")):
            raise ValueError(
                "expected postgresql://user:password@host/name; leave it unset to use SQLite"
            )
        return url

    @model_validator(mode="after")
    def _has_whole_admin(self) -> Self:
        if (self.admin_email is None) != (self.admin_password is None):
            raise ValueError(
                f"set both {_PREFIX}ADMIN_EMAIL and {_PREFIX}ADMIN_PASSWORD, or neither"
            )
        return self

    @property
    def base_url(self) -> str:
        """What links start with. Never the Host header, which the sender chooses."""
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def load_settings(**overrides: Any) -> Settings:
    """From the environment, and those overrides that aren't None."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as invalid:
        # Not pydantic's own text, which repeats the values, secrets included.
        problems = [
            "".join(f"{_PREFIX}{str(name).upper()}: " for name in error["loc"])
            + error["msg"].removeprefix("Value error, ")
            for error in invalid.errors()
        ]
        raise StartupError("\n".join(problems)) from None
