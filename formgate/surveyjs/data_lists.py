"""Questions whose choices come from a data list, which they name by its key."""

from collections.abc import Mapping
from typing import Any

PROPERTY = "dataList"


def with_keys_changed(value: Any, new_keys: Mapping[str, str]) -> Any:
    if type(value) is list:
        return [with_keys_changed(item, new_keys) for item in value]
    if type(value) is not dict:
        return value
    changed = {name: with_keys_changed(item, new_keys) for name, item in value.items()}
    if type(key := value.get(PROPERTY)) is str and key in new_keys:
        changed[PROPERTY] = new_keys[key]
    return changed
