"""Whether a record's fields are those of a kernel's struct."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

_STEMS = {"f": "float", "E": "bfloat"}


class Field(NamedTuple):
    name: str  # empty inside an inner struct
    offset: int
    kind: str  # "i" for any integer, "f" for a float, "E" for bfloat16, or "V" for bytes that may hold anything
    size: int
    count_: int

    @property
    def end(self) -> int:
        return self.offset + self.size * self.count_

    def __str__(self) -> str:
        number = f"{_STEMS.get(self.kind, 'int')}{8 * self.size}"
        return f"{number}{f' {self.name!r}' if self.name else ''} at byte {self.offset}"


_BIT_FIELD = Field("", 0, "V", 0, 0)


def _number(name: str, offset: int, kind: str, size: int, count: int) -> Field:
    """From NumPy's kind. An array of single bytes is most often padding."""
    if kind == "c":
        return Field(name, offset, "f", size // 2, 2 * count)
    is_bytes = kind not in "iubfEmM" or (size == 1 and count > 1)
    return Field(name, offset, "V" if is_bytes else kind if kind in _STEMS else "i", size, count)


def _of_dtype(dtype: Any, name: str = "", start: int = 0, is_outermost: bool = True) -> Iterator[Field]:
    item, count = dtype.base, math.prod(dtype.shape)
    if item.names is None:
        yield _number(name, start, "E" if item.name == "bfloat16" else item.kind, item.itemsize, count)
        return
    for index in range(count):
        for inner in item.names:
            member, offset = item.fields[inner][:2]
            yield from _of_dtype(member, inner if is_outermost else "", start + index * item.itemsize + offset, False)


def _of_ctype(ctype: Any, name: str = "", start: int = 0, is_outermost: bool = True) -> Iterator[Field]:
    item, count = ctype, 1
    while issubclass(item, ctypes.Array):
        array: Any = item
        item, count = array._type_, count * array._length_
    size = ctypes.sizeof(item)
    if not issubclass(item, ctypes.Structure):
        code = getattr(item, "_type_", "P")
        kind = "V" if issubclass(item, ctypes.Union) else "f" if code in ("f", "d") else "i"
        yield _number(name, start, kind, size, count)
        return
    members = [member for base in reversed(item.__mro__) for member in vars(base).get("_fields_", ())]
    for index in range(1 if is_outermost else count):
        for inner, member, *bits in members:
            offset = start + index * size + getattr(item, inner).offset
            if bits:
                yield _BIT_FIELD
            else:
                yield from _of_ctype(member, inner if is_outermost else "", offset, False)


def _of_description(description: Any, start: int = 0, is_outermost: bool = True) -> list[Field]:
    """The array interface's list, in which padding has entries too."""
    fields: list[Field] = []
    for name, member, *shape in description:
        count = math.prod(shape[0]) if shape else 1
        if isinstance(member, str):
            size = int(member[2:].partition("[")[0]) * (4 if member[1] == "U" else 1)
            fields.append(
                _number(name if is_outermost and isinstance(name, str) else "", start, member[1], size, count)
            )
        else:
            for _ in range(count):
                fields += _of_description(member, fields[-1].end if fields else start, False)
        start = fields[-1].end if fields else start
    return fields


def _fields_of(value: Any) -> list[Field]:
    if isinstance(value, memoryview):
        value = value.obj
    if isinstance(value, ctypes.Array | ctypes.Structure):
        # A compiler shows a bit-field as a whole integer, and so misplaces what follows it.
        fields = list(_of_ctype(type(value)))
        return [] if _BIT_FIELD in fields else fields
    if getattr(getattr(value, "dtype", None), "names", None):
        return list(_of_dtype(value.dtype))
    try:
        return _of_description(value.__cuda_array_interface__["descr"])
    except Exception:  # as when the array was taken through DLPack
        return []


def _clash(given: Field, wanted: Field) -> bool:
    """Signs don't count, and a 16-bit float may be held as an integer."""
    if "V" in (given.kind, wanted.kind):
        return False
    if given.name == wanted.name != "" and given.offset != wanted.offset:
        return True
    if given.end <= wanted.offset or wanted.end <= given.offset:
        return False
    in_step = given.size == wanted.size and (given.offset - wanted.offset) % given.size == 0
    return not (in_step and (given.kind == wanted.kind or (given.size == 2 and "i" in (given.kind, wanted.kind))))


def compare(value: object, struct: list[tuple[str, int, str, int, int]]) -> str | None:
    """Says how they differ, if they do. Names may differ, but a name that both have is the same field's."""
    wanted_fields = [_number(*field) for field in struct]
    for given in _fields_of(value):
        for wanted in wanted_fields:
            if _clash(given, wanted):
                return f"has {given}, but the kernel's struct has {wanted}"
    return None
