"""Signs webhooks to the Standard Webhooks specification."""

import base64
import secrets
from collections.abc import Iterable
from datetime import datetime

from standardwebhooks.webhooks import Webhook


def new_signing_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def signed_headers(
    message_id: str, body: str, now: datetime, signing_secrets: Iterable[str]
) -> dict[str, str]:
    signatures = (Webhook(secret).sign(message_id, now, body) for secret in signing_secrets)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
