"""Cheaper forms of `dataclass`, `cached_property` and enums, for what an audit does by the million."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import auto
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, dataclass_transform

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


class _Members:
    """Python 3.11 takes four times as long to read an enum's member as any other attribute of a class."""

    name: str

    def __init_subclass__(cls) -> None:
        listed = [(name, value) for name, value in vars(cls).items() if name.isupper()]
        for number, (name, value) in enumerate(listed, 1):
            member = cast(Any, cls)(number if type(value) is auto else value)
            member.name = name
            setattr(cls, name, member)

    def __repr__(self) -> str:
        return self.name


if TYPE_CHECKING:
    from enum import IntEnum as Numbered
    from enum import StrEnum as Spelt
else:

    class Numbered(_Members, int):
        """An `IntEnum` that cannot be called or iterated over."""

    class Spelt(_Members, str):
        """Likewise, a `StrEnum`."""


__all__ = ["Numbered", "Spelt", "lazy", "record"]
