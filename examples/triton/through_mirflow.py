"""Makes Triton 3.6 compile its AMD kernels from LLVM IR through mirflow.

    import through_mirflow
    through_mirflow.enable("-replace=machine-scheduler=interleave.spec")
"""

import re
import subprocess
import tempfile
from collections.abc import Callable
from typing import Any

from triton import knobs

Metadata = dict[str, Any]
Stage = Callable[[str, Metadata], str | bytes]
CACHE = tempfile.TemporaryDirectory(prefix="triton-mirflow-")


def target_options(options: Any) -> list[str]:
    """What Triton tells its own LLVM, and its IR does not say."""
    of_llc = ["-O3", "-relocation-model=pic", "-enable-no-nans-fp-math", "-trap-unreachable"]
    if options.enable_fp_fusion:
        of_llc.append("-fp-contract=fast")
    features = ["-mattr=-real-true16"] if options.arch.startswith("gfx11") else []
    return [f"-mcpu={options.arch}", *features, *(f"-llc-option={option}" for option in of_llc)]


def enable(*mirflow_options: str) -> None:
    def replace_stage(_backend: object, stages: dict[str, Stage], options: Any, *_: object) -> None:
        def make_assembly(llvm_ir: str, metadata: Metadata) -> str:
            (metadata["name"],) = re.findall(r"^define amdgpu_kernel void @(\w+)", llvm_ir, re.MULTILINE)
            command = ["mirflow", "-compile", *target_options(options), *mirflow_options]
            return subprocess.run(command, input=llvm_ir, stdout=subprocess.PIPE, text=True, check=True).stdout

        stages["amdgcn"] = make_assembly

    knobs.runtime.add_stages_inspection_hook = replace_stage
    # Triton's cache knows nothing of the options or the specs, so these kernels must not stay in it.
    knobs.cache.dir = CACHE.name
