"""Compiles a matrix product through mirflow. It needs no GPU.

usage: python matmul.py PROCESSOR OUTPUT.hsaco [MIRFLOW-OPTION...]
"""

import sys
from pathlib import Path

import through_mirflow
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def matmul(left: tl.tensor, right: tl.tensor, product: tl.tensor, size: tl.tensor, TILE: tl.constexpr) -> None:
    """For square matrices whose size is a multiple of TILE."""
    span = tl.arange(0, TILE)
    row_starts = (tl.program_id(0) * TILE + span)[:, None] * size
    columns = (tl.program_id(1) * TILE + span)[None, :]
    sums = tl.zeros((TILE, TILE), tl.float32)
    for depth in range(0, size, TILE):
        left_tile = tl.load(left + row_starts + depth + span[None, :])
        right_tile = tl.load(right + (depth + span)[:, None] * size + columns)
        sums += tl.dot(left_tile, right_tile)
    tl.store(product + row_starts + columns, sums)


def main(processor: str, output: str, *mirflow_options: str) -> None:
    through_mirflow.enable(*mirflow_options)
    signature = {"left": "*fp16", "right": "*fp16", "product": "*fp32", "size": "i32", "TILE": "constexpr"}
    aligned = {(n,): [["tt.divisibility", 16]] for n in range(4)}
    source = triton.compiler.ASTSource(matmul, signature, {"TILE": 64}, aligned)
    wave_size = 64 if processor.startswith("gfx9") else 32
    kernel = triton.compile(source, target=GPUTarget("hip", processor, wave_size))
    Path(output).write_bytes(kernel.asm["hsaco"])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
