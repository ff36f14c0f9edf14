"""Single processor instructions that Python has no syntax for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

_INT32 = ir.IntType(32)


def popcount(bits: int) -> int:
    """Count the bits that are set."""
    return bits.bit_count()


@intrinsic  # type: ignore[untyped-decorator]
def _ctpop(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


overload(popcount, jit_options={"forceinline": True})(lambda bits: lambda bits: _ctpop(bits))


@intrinsic  # type: ignore[untyped-decorator]
def words(_: Any, address: Any) -> Any:
    """View an address as 64-bit integers. One register carries it; an array would take seven."""
    pointer = types.CPointer(types.int64)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(types.int64), generate
