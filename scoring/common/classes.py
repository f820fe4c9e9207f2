"""Cheaper forms of `dataclass` and `cached_property`, for objects that are made by the million."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A dataclass with slots that is equal only to itself. Each method that it leaves out shortens start-up."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would inspect the signature to write one
    return dataclass(eq=False, repr=False, slots=True)(cls)


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that it takes before Python 3.12."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value
