"""The quick named tuple behaves as the standard one does."""

import copy
import inspect
import pickle
import typing

import pytest

from gates import tuples


class Ours(tuples.NamedTuple):
    path: str
    line: int | None = None
    tags: tuple = ()

    @property
    def place(self):
        return f"{self.path}:{self.line}"


class Standard(typing.NamedTuple):
    path: str
    line: int | None = None
    tags: tuple = ()


def observed(value):
    match value:
        case Ours(path, line) | Standard(path, line):
            fields = (path, line, value.tags, value._fields, value._field_defaults)
    copies = (copy.deepcopy(value), pickle.loads(pickle.dumps(value)), value._make(value), value._replace(line=9))
    assert {type(each) for each in copies} == {type(value)}
    return value, hash(value), fields, copies, value._asdict(), repr(value).partition("(")[2]


@pytest.mark.parametrize(
    ("values", "named"),
    [(["a"], {}), (["a", 1], {}), (["a", 1, (2,)], {}), (["a"], {"tags": (2,)}), ([], {"line": 1, "path": "a"})],
)
def test_it_is_built_read_and_copied_alike(values, named):
    assert observed(Ours(*values, **named)) == observed(Standard(*values, **named))


@pytest.mark.parametrize("kind", [Ours, Standard])
@pytest.mark.parametrize(
    ("values", "named"),
    [([], {}), ([], {"line": 1}), (["a", 1, (), 4], {}), (["a"], {"path": "b"}), (["a"], {"other": 1})],
)
def test_wrong_arguments_are_refused(kind, values, named):
    with pytest.raises(TypeError):
        kind(*values, **named)


def test_it_keeps_its_methods_and_cannot_be_changed():
    value = Ours("a", 1)
    assert value.place == "a:1"
    for name in ("path", "other"):
        with pytest.raises(AttributeError):
            setattr(value, name, 2)


@pytest.mark.parametrize("kind", [Ours, Standard])
def test_it_can_be_subclassed_and_inspected_and_refuses_wrong_fields(kind):
    class Noted(kind):
        note: str = ""

    value = Noted("a")
    value.note = "seen"
    assert (value, value._fields, type(value._replace(line=1))) == (("a", None, ()), kind._fields, Noted)
    assert inspect.signature(kind).parameters == inspect.signature(Standard).parameters
    with pytest.raises((TypeError, ValueError), match="other"):
        value._replace(other=1)
    with pytest.raises(TypeError):
        kind._make(["a"])
