import re
import unicodedata
from collections.abc import Sequence

from formgate.domain.errors import InvalidError

# Nothing that a header would read as a second address, a comment or an encoded word.
_WORDS = r"{0}(\.{0})*".format(r"""[^\s\x00-\x1f\x7f@<>()\[\],;:"\\.]+""")
_EMAIL = re.compile(rf"(?!.*=\?){_WORDS}@{_WORDS}")
_LABEL = re.compile(r"(?!-)[a-z0-9-]{1,63}(?<!-)")
_TOP_LEVEL = re.compile(r"[a-z]{2,}|xn--.+")
_MAX_EMAIL_LENGTH = 254  # The longest that SMTP carries.


def normal_email(email: str) -> str:
    return email.strip().lower()


def well_formed_email(email: str, path: Sequence[str | int] = ("email",)) -> str:
    """For an address that is known to work, which on a private network needs no public domain."""
    email = normal_email(email)
    if len(email) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(email):
        raise InvalidError("This is not an email address.", path)
    return email


def checked_email(email: str, path: Sequence[str | int] = ("email",)) -> str:
    """For an address that someone has typed. It refuses the slips that are well formed."""
    email = well_formed_email(email, path)
    name, _, domain = "".join(map(_as_ascii, email)).partition("@")
    *labels, top = domain.split(".")
    if name.startswith(("'", "`")) or not name.isascii():
        raise InvalidError("This is not an email address: it has a quote or a stray sign.", path)
    is_domain = labels and all(map(_LABEL.fullmatch, [*labels, top])) and _TOP_LEVEL.fullmatch(top)
    if not (is_domain or domain == "localhost"):
        raise InvalidError("This is not an email address: it has no domain like example.org.", path)
    return email


def _as_ascii(character: str) -> str:
    """Another script's letters and marks count as letters. Its signs and spaces stay."""
    is_letter = not character.isascii() and unicodedata.category(character)[0] in "LMN"
    return "a" if is_letter else character


def checked_account_email(email: str, field: str = "email") -> str:
    """An account is recovered through its mailbox, and anyone can read a throwaway one."""
    from disposable_email_domains import blocklist

    email = checked_email(email, [field])
    labels = email.partition("@")[2].split(".")
    if any(".".join(labels[start:]) in blocklist for start in range(len(labels))):
        raise InvalidError("An account can't have a disposable address.", [field])
    return email
