"""Makes Triton 3.6 finish its AMD kernels through mirflow.

    import through_mirflow
    through_mirflow.enable("-replace=machine-scheduler=interleave.spec")
"""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

from triton import knobs

Metadata = dict[str, Any]
Stage = Callable[[str, Metadata], str | bytes]
CACHE = tempfile.TemporaryDirectory(prefix="triton-mirflow-")


def dump_mir(make_assembly: Stage, llvm_ir: str, metadata: Metadata) -> bytes:
    """Runs Triton's own stage, which also names the kernel, for the MIR that it dumps."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TRITON_DUMP_MIR=folder):
        make_assembly(llvm_ir, metadata)
        (dump,) = Path(folder).iterdir()
        return dump.read_bytes()


def compile_mir(mir: bytes, arguments: list[str], output_name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, output_name)
        subprocess.run(["mirflow", "-compile", *arguments, "-o", output], input=mir, check=True)
        return output.read_bytes()


def enable(*mirflow_options: str) -> None:
    def replace_stages(_backend: object, stages: dict[str, Stage], options: Any, *_: object) -> None:
        # Triton's dump names neither its processor nor its features.
        arguments = [f"-mcpu={options.arch}", "-llc-option=-O3", *mirflow_options]
        if options.arch.startswith("gfx11"):
            arguments.append("-mattr=-real-true16")
        make_assembly = stages["amdgcn"]
        mir = b""

        def assembly(llvm_ir: str, metadata: Metadata) -> str:
            nonlocal mir
            mir = dump_mir(make_assembly, llvm_ir, metadata)
            return compile_mir(mir, arguments, "kernel.s").decode()

        stages["amdgcn"] = assembly
        stages["hsaco"] = lambda _assembly, _metadata: compile_mir(mir, arguments, "kernel.hsaco")

    knobs.runtime.add_stages_inspection_hook = replace_stages
    # Triton's cache knows nothing of the options or the specs, so these kernels must not stay in it.
    knobs.cache.dir = CACHE.name
