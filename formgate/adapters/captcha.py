"""Asks reCAPTCHA v3 or Turnstile whether a token came from a person."""

import logging
from dataclasses import dataclass, field
from functools import cache

import httpx
import msgspec

from formgate.domain.errors import BusyError
from formgate.domain.forms import CaptchaProvider

log = logging.getLogger(__name__)

_OUR_FAULTS = {"missing-input-secret", "invalid-input-secret", "internal-error"}
# Turnstile's have at most 2,048 characters, and reCAPTCHA's a few thousand.
_MAX_TOKEN_LENGTH = 20_000


# Where each is, its script, and its check.
_ADDRESSES = {
    CaptchaProvider.RECAPTCHA: (
        "https://www.google.com",
        "/recaptcha/api.js?render={site_key}",
        "/recaptcha/api/siteverify",
    ),
    CaptchaProvider.TURNSTILE: (
        "https://challenges.cloudflare.com",
        "/turnstile/v0/api.js?render=explicit",
        "/turnstile/v0/siteverify",
    ),
}


# Loading the certificates takes longer than the request.
_tls = cache(httpx.create_ssl_context)


class _Verdict(msgspec.Struct):
    success: bool
    score: float = 1.0
    error_codes: list[str] = msgspec.field(default_factory=list, name="error-codes")


@dataclass(frozen=True, slots=True)
class Captcha:
    provider: CaptchaProvider
    site_key: str
    secret: str = field(repr=False)
    min_score: float
    # In place of the provider's own, such as https://www.recaptcha.net.
    other_origin: str | None

    @property
    def script_url(self) -> str:
        return self._origin + _ADDRESSES[self.provider][1].format(site_key=self.site_key)

    @property
    def sources(self) -> list[str]:
        """What the respondent's page must be allowed to load."""
        if self.provider is CaptchaProvider.TURNSTILE:
            return [self._origin]
        # Only these paths: the hosts serve other people's scripts too.
        return [f"{self._origin}/recaptcha/", "https://www.gstatic.com/recaptcha/"]

    @property
    def _origin(self) -> str:
        return self.other_origin or _ADDRESSES[self.provider][0]

    async def accepts(self, token: str) -> bool:
        if len(token) > _MAX_TOKEN_LENGTH:
            return False
        url = self._origin + _ADDRESSES[self.provider][2]
        try:
            async with httpx.AsyncClient(timeout=10, verify=_tls()) as client:
                reply = await client.post(url, data={"secret": self.secret, "response": token})
            verdict = msgspec.json.decode(reply.content, type=_Verdict)
            if faults := _OUR_FAULTS.intersection(verdict.error_codes):
                raise ValueError(", ".join(faults))
        except (httpx.HTTPError, ValueError) as error:
            log.warning("The CAPTCHA service gave no verdict: %r", error)
            raise BusyError("The CAPTCHA service gave no verdict.") from error
        return verdict.success and verdict.score >= self.min_score
