"""`typing.NamedTuple`, less its cost: it compiles source for every class, which was a tenth of a hook's time."""

from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from _collections import _tuplegetter

    class _WithoutDict(type):
        def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> type:
            return super().__new__(cls, name, bases, members | {"__slots__": ()})

    class NamedTuple(tuple, metaclass=_WithoutDict):
        def __init_subclass__(cls) -> None:
            cls._fields = cls.__match_args__ = tuple(cls.__annotations__)
            cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}
            # By how many values are given, those that complete them.
            defaults = tuple(cls._field_defaults.values())
            cls._endings = {len(cls._fields) - len(defaults) + at: defaults[at:] for at in range(len(defaults) + 1)}
            for position, name in enumerate(cls._fields):
                setattr(cls, name, _tuplegetter(position, None))

        def __new__(cls, *values: object, **named: object) -> "NamedTuple":
            try:
                if not named:
                    return tuple.__new__(cls, values + cls._endings[len(values)])
                rest = cls._fields[len(values) :]
                values += tuple([named.pop(name) if name in named else cls._field_defaults[name] for name in rest])
                if not named:
                    return tuple.__new__(cls, values)
            except KeyError:
                pass
            raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")

        _make = classmethod(tuple.__new__)

        def _replace(self, **changes: object) -> "NamedTuple":
            values = list(self)
            for name, value in changes.items():
                values[self._fields.index(name)] = value
            return tuple.__new__(type(self), values)

        __replace__ = _replace

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self) -> tuple[object, ...]:
            return tuple(self)

        def __repr__(self) -> str:
            return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"
