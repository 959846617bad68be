"""What mail says. A template is text with placeholders, so no one's words become markup."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from formgate.domain.errors import InvalidError
from formgate.domain.jobs import JobKind, Order

MAX_SUBJECT_LENGTH = 200
MAX_BODY_LENGTH = 10_000
# One value can be long, and mustn't be multiplied without end.
_MAX_PLACEHOLDERS = 30

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_BLANK_LINES = re.compile(r"\n{3,}")
_PAGE = (
    '<!doctype html><html><body style="font-family: sans-serif; line-height: 1.5">{}</body></html>'
)


class MailKind(Enum):
    NEW_RESPONSE = "NEW_RESPONSE"
    DAILY_DIGEST = "DAILY_DIGEST"
    WEBHOOK_DISABLED = "WEBHOOK_DISABLED"
    TEST = "TEST"


class Placeholder(NamedTuple):
    description: str
    example: str


@dataclass(frozen=True, slots=True)
class Sender:
    """The address is the server's. Without a name, mail comes from the tenant's."""

    name: str | None = None
    reply_to: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    subject: str
    text: str
    html: str


@dataclass(frozen=True, slots=True)
class Template:
    kind: MailKind
    subject: str
    body: str

    @classmethod
    def checked(cls, kind: MailKind, subject: str, body: str) -> "Template":
        subject, body = " ".join(subject.split()), "\n".join(body.strip().splitlines())
        parts = (("subject", subject, MAX_SUBJECT_LENGTH), ("body", body, MAX_BODY_LENGTH))
        for part, text, most in parts:
            if not 0 < len(text) <= most:
                raise InvalidError(f"The {part} has 1 to {most:,} characters.", [part])
            names = [_name(name) for name in _PLACEHOLDER.findall(text)]
            if len(names) > _MAX_PLACEHOLDERS:
                raise InvalidError(f"Use at most {_MAX_PLACEHOLDERS} placeholders.", [part])
            if any(name not in PLACEHOLDERS[kind] for name in names) or (
                text.count("{{") != len(names)
            ):
                known = ", ".join(f"{{{{{name}}}}}" for name in PLACEHOLDERS[kind])
                raise InvalidError(f"This mail has only these placeholders: {known}.", [part])
        return cls(kind, subject, body)

    def fill(self, values: Mapping[str, str]) -> Message:
        """Values are put in once, so one that looks like a placeholder stays as it is."""

        def filled(text: str, values: Mapping[str, str]) -> str:
            whole = _PLACEHOLDER.sub(lambda found: values.get(_name(found[1]), ""), text)
            return _BLANK_LINES.sub("\n\n", whole).strip()

        escaped = {name: html.escape(value) for name, value in values.items()}
        if link := escaped.get("link"):
            escaped["link"] = f'<a href="{link}">{link}</a>'
        markup = filled(html.escape(self.body), escaped).replace("\n", "<br>\n")
        subject = " ".join(filled(self.subject, values).split())[:MAX_SUBJECT_LENGTH]
        return Message(subject, filled(self.body, values), _PAGE.format(markup))


def _name(written: str) -> str:
    return written.strip().lower()


@dataclass(frozen=True, slots=True)
class Letter:
    """A mail job's payload. The template is read when it is sent."""

    kind: MailKind
    to: str
    values: dict[str, str] = field(default_factory=dict)

    def order(
        self,
        *,
        form_id: int | None = None,
        answers_from_event: int | None = None,
        cause: str | None = None,
        is_test: bool = False,
    ) -> Order:
        """One `cause` leads to one mail."""
        return Order(
            JobKind.MAIL,
            f"{NAMES[self.kind]} to {self.to}",
            self,
            form_id=form_id,
            event_id=answers_from_event,
            dedup_key=cause,
            is_test=is_test,
        )


NAMES = {
    MailKind.NEW_RESPONSE: "New response",
    MailKind.DAILY_DIGEST: "Daily digest",
    MailKind.WEBHOOK_DISABLED: "Webhook switched off",
    MailKind.TEST: "Test",
}

_WORKSPACE = {"workspace": Placeholder("The workspace's name", "Field research")}
_FORM = {"form": Placeholder("The form's name", "Customer feedback")}
_EXAMPLE_LINK = "https://forms.example.org/"

PLACEHOLDERS = {
    MailKind.NEW_RESPONSE: {
        **_FORM,
        "answers": Placeholder(
            "The answers, if the form's notifications include them",
            "How did we do?: Very well\nAnything else?: Keep the evening hours.",
        ),
        "link": Placeholder("The response in the Hub", _EXAMPLE_LINK),
        **_WORKSPACE,
    },
    MailKind.DAILY_DIGEST: {
        **_FORM,
        "count": Placeholder("How many responses were completed", "12"),
        "since": Placeholder("When the count began", "2026-03-01 08:00 (Europe/Berlin)"),
        "link": Placeholder("The responses in the Hub", _EXAMPLE_LINK),
        **_WORKSPACE,
    },
    MailKind.WEBHOOK_DISABLED: {
        "host": Placeholder("Where the webhook goes", "crm.example.org"),
        "reason": Placeholder("Why it was switched off", "It answered 410 Gone."),
        "link": Placeholder("The webhook in the Hub", _EXAMPLE_LINK),
        **_WORKSPACE,
    },
    MailKind.TEST: {"link": Placeholder("The mail settings", _EXAMPLE_LINK), **_WORKSPACE},
}

_WORDS = {
    MailKind.NEW_RESPONSE: (
        "New response to {{form}}",
        "Someone has completed {{form}}.\n\n{{answers}}\n\nRead the response: {{link}}",
    ),
    MailKind.DAILY_DIGEST: (
        "New responses to {{form}}: {{count}}",
        "Responses to {{form}} since {{since}}: {{count}}\n\nRead them: {{link}}",
    ),
    MailKind.WEBHOOK_DISABLED: (
        "The webhook to {{host}} was switched off",
        "Formgate has stopped sending events from {{workspace}} to {{host}}. {{reason}}\n\n"
        "Once the receiver works, switch the webhook on and replay what it missed: {{link}}",
    ),
    MailKind.TEST: (
        "A test from {{workspace}}",
        "Mail from {{workspace}} reaches you.\n\nIts settings: {{link}}",
    ),
}
DEFAULT_TEMPLATES = {kind: Template(kind, *words) for kind, words in _WORDS.items()}


def examples(kind: MailKind) -> dict[str, str]:
    return {name: placeholder.example for name, placeholder in PLACEHOLDERS[kind].items()}
