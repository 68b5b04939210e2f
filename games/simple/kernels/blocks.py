"""A table laid out for play: all that a game needs from a state lies together, as one block.

A large game's moves each wait for memory, so it matters that they wait once and not six times.
The cells are unsigned, which spares Numba's test for a negative index.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ...compiling import instruction, kernel
from .table import Table

MOVER, STATE, FIRST_MOVE, MOVES, ONLY_BEST, HEAD = range(6)
"""A block's first cells. ONLY_BEST is a place among its moves, or TIED."""
FIRST_CHANCE, FIRST_TARGET, TARGETS, MOVE = range(4)
"""The cells that follow for each move. Last come the outcomes' targets, as places of blocks."""
TIED = 2**32 - 1


@kernel
def blocks_of(table: Table, is_best: np.ndarray) -> np.ndarray:
    states, first_move = len(table.mover), table.first_move
    places = HEAD * np.arange(states + 1) + MOVE * first_move + table.first_outcome[first_move]
    blocks = np.empty(places[-1], np.uint32)
    for state in range(states):
        block, first, end = places[state], first_move[state], first_move[state + 1]
        blocks[block + MOVER], blocks[block + STATE] = table.mover[state], state
        blocks[block + FIRST_MOVE], blocks[block + MOVES] = first, end - first
        best = is_best[first:end]
        blocks[block + ONLY_BEST] = best.argmax() if best.sum() == 1 else TIED
        cell = block + HEAD + MOVE * (end - first)
        for move in range(first, end):
            entry = block + HEAD + MOVE * (move - first)
            blocks[entry + FIRST_CHANCE], blocks[entry + FIRST_TARGET] = (
                table.first_chance[move],
                cell,
            )
            blocks[entry + TARGETS] = table.first_outcome[move + 1] - table.first_outcome[move]
            for outcome in range(table.first_outcome[move], table.first_outcome[move + 1]):
                blocks[cell] = places[table.target[outcome]]
                cell += 1
    return blocks


@instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Have the processor start to fetch this cell. An index past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        whole = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, whole, whole, whole])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        for_reading, keep_close, is_data = whole(0), whole(3), whole(1)
        builder.call(function, [address, for_reading, keep_close, is_data])

    return types.void(array, types.intp), emit
