"""Hands mail to an SMTP server or, where there is none, writes it into a folder."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from enum import StrEnum
from pathlib import Path
from typing import Protocol

import aiosmtplib

from formgate.domain.jobs import AttemptFailedError, Reply
from formgate.domain.mail import Message
from formgate.domain.text import storable

log = logging.getLogger(__name__)

_STEP_SECONDS = 30
_QUIT_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Mail:
    # The same in every attempt, so that a mailbox can drop a repeat.
    id: int
    sender_name: str
    sender_address: str
    reply_to: str | None
    to: str
    date: datetime
    message: Message

    def as_mime(self) -> EmailMessage:
        sender = _address(self.sender_address, self.sender_name)
        mime = EmailMessage(policy.SMTP)
        mime["From"] = sender
        mime["To"] = _address(self.to)
        if self.reply_to:
            mime["Reply-To"] = _address(self.reply_to)
        mime["Subject"] = _header_text(self.message.subject)
        mime["Date"] = self.date
        mime["Message-ID"] = f"<{self.id}@{sender.domain}>"
        # Keeps out-of-office replies away.
        mime["Auto-Submitted"] = "auto-generated"
        mime.set_content(self.message.text, cte="quoted-printable")
        mime.add_alternative(self.message.html, subtype="html", cte="quoted-printable")
        return mime


def _address(address: str, name: str = "") -> Address:
    local, _, domain = address.rpartition("@")
    # What isn't a valid domain is left for the mail server to refuse.
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return Address(_header_text(name), local, domain)


def _header_text(text: str) -> str:
    """Python decodes what looks like an encoded word, line breaks and all. A joiner spoils it."""
    printable = "".join(c if c >= " " and c != "\x7f" else " " for c in text)
    return " ".join(printable.split()).replace("=?", "=\u2060?")


class Transport(Protocol):
    async def send(self, mail: Mail) -> Reply: ...


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path

    async def send(self, mail: Mail) -> Reply:
        name = f"{mail.id}.eml"
        await asyncio.to_thread(self._write, name, mail.as_mime())
        return Reply(
            None, f"Not sent, as there is no SMTP server. It is in {self.path.name}/{name}."
        )

    def _write(self, name: str, mime: EmailMessage) -> None:
        self.path.mkdir(exist_ok=True)
        is_ascii = all(a.addr_spec.isascii() for a in mime["To"].addresses)
        draft = self.path / f".{name}.part"
        draft.write_bytes(mime.as_bytes(policy=policy.SMTP if is_ascii else policy.SMTPUTF8))
        draft.replace(self.path / name)


class Security(StrEnum):
    STARTTLS = "starttls"
    TLS = "tls"
    NONE = "none"


_PORTS = {Security.STARTTLS: 587, Security.TLS: 465, Security.NONE: 25}


@dataclass(frozen=True, slots=True)
class Smtp:
    host: str
    port: int | None
    security: Security
    username: str | None
    password: str | None = field(repr=False)

    async def send(self, mail: Mail) -> Reply:
        client = aiosmtplib.SMTP(
            hostname=self.host,
            port=self.port or _PORTS[self.security],
            username=self.username,
            password=self.password,
            use_tls=self.security is Security.TLS,
            start_tls=self.security is Security.STARTTLS,
            timeout=_STEP_SECONDS,
        )
        try:
            await client.connect()
            return await _hand_over(client, mail)
        except (aiosmtplib.SMTPException, OSError) as error:
            # The operator's to mend, and a tenant has no business with the details.
            log.warning("Mail %d wasn't sent through %s: %s", mail.id, self.host, error)
            raise AttemptFailedError(
                f"{_explain(error)} The server's operator can check the FORMGATE_SMTP_ settings."
            ) from error
        finally:
            # Whatever the server says to this, the mail's fate is settled.
            with suppress(aiosmtplib.SMTPException, OSError):
                await client.quit(timeout=_QUIT_SECONDS)
            client.close()


async def _hand_over(client: aiosmtplib.SMTP, mail: Mail) -> Reply:
    refusal: aiosmtplib.SMTPResponseException
    try:
        _, accepted = await client.send_message(mail.as_mime())
        return Reply(250, storable(accepted))
    except aiosmtplib.SMTPNotSupported as error:
        raise AttemptFailedError(
            "The mail server takes only addresses in ASCII.", is_final=True
        ) from error
    except aiosmtplib.SMTPRecipientsRefused as error:
        refusal = error.recipients[0]
    except aiosmtplib.SMTPDataError as error:
        refusal = error
    is_final = refusal.code >= 500
    raise AttemptFailedError(
        f"The mail server {'refused' if is_final else 'put off'} the message.",
        Reply(refusal.code, storable(refusal.message)),
        is_final=is_final,
    )


def _explain(error: Exception) -> str:
    if isinstance(error, aiosmtplib.SMTPAuthenticationError):
        return "The mail server refused the user name or password."
    if isinstance(error, aiosmtplib.SMTPSenderRefused):
        return "The mail server refused the sender."
    return "There was no usable connection to the mail server."
