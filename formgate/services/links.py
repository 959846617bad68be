"""Addresses in the Hub, for mail and chat messages."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Links:
    public_url: str

    def responses(self, form_id: int) -> str:
        return f"{self.public_url}/forms/{form_id}/responses"

    def response(self, form_id: int, submission_id: int) -> str:
        return f"{self.responses(form_id)}/{submission_id}"

    def webhook(self, webhook_id: int) -> str:
        return f"{self.public_url}/webhooks/{webhook_id}"

    def mail_settings(self) -> str:
        return f"{self.public_url}/mail"
