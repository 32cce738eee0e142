"""`typing.NamedTuple`, less its cost: it compiles source for every class, which was a tenth of a hook's time."""

from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from _collections import _tuplegetter

    class _Fields(type):
        def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> type:
            declares = bases == (tuple,) or NamedTuple in bases
            return super().__new__(cls, name, bases, members | {"__slots__": ()} if declares else members)

        @property
        def __signature__(cls) -> object:
            from inspect import Parameter, Signature

            kind, defaults, types = Parameter.POSITIONAL_OR_KEYWORD, cls._field_defaults, cls._field_types.items()
            return Signature(
                [Parameter(n, kind, default=defaults.get(n, Parameter.empty), annotation=t) for n, t in types]
            )

    class NamedTuple(tuple, metaclass=_Fields):
        def __init_subclass__(cls) -> None:
            if NamedTuple not in cls.__bases__:
                return
            cls._field_types = cls.__annotations__
            cls._fields = cls.__match_args__ = tuple(cls._field_types)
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

        @classmethod
        def _make(cls, values: Any) -> "NamedTuple":
            made = tuple.__new__(cls, values)
            if len(made) != len(cls._fields):
                raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            return made

        def _replace(self, **changes: object) -> "NamedTuple":
            replaced = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise ValueError(f"{type(self).__name__} has no field {', '.join(changes)}")
            return replaced

        __replace__ = _replace

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self) -> tuple[object, ...]:
            return tuple(self)

        def __repr__(self) -> str:
            return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"
