"""What a spreadsheet leaves in a cell whose formula has failed."""

import re

# Excel translates them, so most are known by their shape: #REF!, #¿NOMBRE?, #DIV/0!, #N/D.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d]{2,20}(/0)?[!?]|#[^\W\d]/[^\W\d]!?|#{3,}"
    r"|#(NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
)
# Access writes these in small letters, and people retype them without their last sign.
_ENGLISH_ERROR = re.compile(
    r"(?i:#(n/a|error!?|div/0!?|(ref|value|num|null|type|size|func)!|name\?))"
    r"|#(REF|VALUE|NAME|NUM|Deleted)"
)
_LIBREOFFICE_ERROR = re.compile(r"(Err|Fehler|Errore|Fout) ?: ?5[0-9]{2}")


def is_error_value(text: str) -> bool:
    """Whether it is `#N/A`, `#REF!` or the like, or the `####` of a column that is too narrow."""
    if text.startswith("#"):
        return bool(
            (text == text.upper() and _ERROR.fullmatch(text)) or _ENGLISH_ERROR.fullmatch(text)
        )
    return ":" in text and bool(_LIBREOFFICE_ERROR.fullmatch(text))
