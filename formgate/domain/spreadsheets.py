"""What a spreadsheet leaves in a cell whose formula has failed."""

import re

# Excel translates them, so most are known by their shape: #REF!, #¿NOMBRE?, #DIV/0!, #N/D.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d]{2,20}(/0)?[!?]|#[^\W\d]/[^\W\d]!?|#{3,}"
    r"|#(NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
)
_LIBREOFFICE_ERROR = re.compile(r"(Err|Fehler|Errore|Fout) ?: ?5[0-9]{2}")


def is_error_value(text: str) -> bool:
    """Whether it is `#N/A`, `#REF!` or the like, or the `####` of a column that is too narrow."""
    if text.startswith("#"):
        return (text == text.upper() and bool(_ERROR.fullmatch(text))) or text.lower() == "#n/a"
    return ":" in text and bool(_LIBREOFFICE_ERROR.fullmatch(text))
