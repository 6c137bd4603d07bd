"""Lending a NumPy generator to a kernel by its address.

numba's own conversion of a new generator takes as long as five generations of a small GA.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from numba import typeof, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.random import Generator, default_rng

BITGEN_FIELDS = ("state", "fnptr_next_uint64", "fnptr_next_uint32", "fnptr_next_double")
"""numba's names for the first members of `bitgen_t`, in NumPy's C API."""

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def address_of(rng: Generator) -> int:
    """Where the generator's `bitgen_t` is, for as long as the caller keeps the generator."""
    address: int = _capsule_pointer(rng.bit_generator.capsule, b"BitGenerator")
    return address


def _generator_at(typing: Any, address: Any) -> Any:
    example = default_rng(0)
    kind, bits_kind = typeof(example), typeof(example.bit_generator)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        members = builder.inttoptr(values[0], cgutils.intp_t.as_pointer())
        bits = cgutils.create_struct_proxy(bits_kind)(context, builder)
        for place, name in enumerate(BITGEN_FIELDS):
            setattr(bits, name, builder.load(cgutils.gep(builder, members, place)))
        generator = cgutils.create_struct_proxy(kind)(context, builder)
        generator.bit_generator = bits._getvalue()
        return generator._getvalue()

    return kind(types.intp), generate


generator_at: Callable[[int], Generator] = intrinsic(_generator_at)
"""In a kernel, the generator whose `address_of` this is."""
