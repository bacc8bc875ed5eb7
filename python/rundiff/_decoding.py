"""Converts parsed JSON to dataclasses whose fields are named like its keys."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any, Union, get_args, get_origin, get_type_hints

_get_field_types = functools.cache(get_type_hints)


def decode_value(annotation: Any, value: Any) -> Any:
    """Ignores the keys that have no field."""
    if value is None:
        return None
    arguments = get_args(annotation)
    if get_origin(annotation) is Union and arguments[1:] == (type(None),):
        return decode_value(arguments[0], value)
    if get_origin(annotation) is list:
        return [decode_value(arguments[0], item) for item in value]
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        field_types = _get_field_types(annotation)
        return annotation(**{key: decode_value(field_types[key], value[key]) for key in field_types.keys() & value})
    # The JSON has "nan", "inf" and "-inf" as strings.
    return float(value) if annotation is float else value
