"""Fitted models to and from flat, named arrays, which is how files and catalogues keep them without pickle."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from itertools import count, takewhile
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np


def to_arrays(model: Any, name: str = "") -> dict[str, np.ndarray]:
    """Flatten dataclasses and tuples, however nested, of arrays and plain values."""
    if not is_dataclass(model) and not isinstance(model, tuple):
        return {name[:-1]: np.asarray(model)}
    parts = enumerate(model) if isinstance(model, tuple) else vars(model).items()
    return {key: array for part, value in parts for key, array in to_arrays(value, f"{name}{part}.").items()}


def from_arrays(shape: Any, arrays: Mapping[str, np.ndarray], name: str = "") -> Any:
    """Rebuild an instance of the type `shape`. Raises KeyError or ValueError if the arrays are not one."""
    if isinstance(shape, type) and is_dataclass(shape):
        return shape(*(from_arrays(kind, arrays, f"{name}{part}.") for part, kind in get_type_hints(shape).items()))
    if get_origin(shape) is tuple:
        starts = (f"{name}{index}." for index in count())
        names = takewhile(lambda start: any(f"{key}.".startswith(start) for key in arrays), starts)
        return tuple(from_arrays(get_args(shape)[0], arrays, start) for start in names)
    return arrays[name[:-1]] if shape is np.ndarray else shape(arrays[name[:-1]].item())
