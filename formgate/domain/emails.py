import re
from collections.abc import Sequence

from formgate.domain.errors import InvalidError

# Nothing that a header would read as a second address, a comment or an encoded word.
_WORDS = r"{0}(\.{0})*".format(r"""[^\s\x00-\x1f\x7f@<>()\[\],;:"\\.]+""")
_EMAIL = re.compile(rf"(?!.*=\?){_WORDS}@{_WORDS}")
_MAX_EMAIL_LENGTH = 254  # The longest that SMTP carries.


def normal_email(email: str) -> str:
    return email.strip().lower()


def checked_email(email: str, path: Sequence[str | int] = ("email",)) -> str:
    email = normal_email(email)
    if len(email) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(email):
        raise InvalidError("This is not an email address.", path)
    return email


def checked_account_email(email: str, field: str = "email") -> str:
    """An account is recovered through its mailbox, and anyone can read a throwaway one."""
    from disposable_email_domains import blocklist

    email = checked_email(email, [field])
    labels = email.partition("@")[2].split(".")
    if any(".".join(labels[start:]) in blocklist for start in range(len(labels))):
        raise InvalidError("An account can't have a disposable address.", [field])
    return email
