"""Functions in shapes that invite quadratic time, at any size. usage: shapes.py SHAPE INSTRUCTIONS"""

import sys
from collections.abc import Callable

TARGET = ["-mtriple=amdgcn-amd-amdpal", "-mcpu=gfx1030", "-mattr=+wavefrontsize64"]
SETS_SCC = "implicit-def dead $scc"
SETS_EXEC = f"implicit-def $exec, {SETS_SCC}, implicit $exec"
ARGUMENTS = {
    "%buffer:sgpr_128": "$sgpr0_sgpr1_sgpr2_sgpr3",
    "%mask:sreg_64_xexec": "$sgpr4_sgpr5",
    "%scalar:sreg_32": "$sgpr6",
    "%image:sgpr_256": "$" + "_".join(f"sgpr{n}" for n in range(8, 16)),
    "%pointer:vreg_64": "$vgpr0_vgpr1",
    "%lane:vgpr_32": "$vgpr2",
}


class Module:
    """MIR under construction. Each function starts by copying ARGUMENTS."""

    def __init__(self) -> None:
        self.bodies: list[list[str]] = []
        self.registers = self.block = 0
        self.start_function()

    def start_function(self) -> None:
        self.bodies.append(["  bb.0:", "    liveins: " + ", ".join(ARGUMENTS.values())])
        self.registers = self.block = 0
        for name, register in ARGUMENTS.items():
            self.emit(f"{name} = COPY {register}")

    def emit(self, text: str) -> None:
        self.bodies[-1].append("    " + text)

    def define(self, register_class: str, text: str) -> str:
        self.registers += 1
        self.emit(f"%{self.registers}:{register_class} = {text}")
        return f"%{self.registers}"

    def next_block(self) -> None:
        self.block += 1
        self.bodies[-1].append(f"  bb.{self.block}:")

    def branch(self, block: int) -> None:
        """There, or on to the next block."""
        self.emit(f"S_CBRANCH_SCC1 %bb.{block}, implicit undef $scc")
        self.next_block()

    def add(self, value: str) -> str:
        return self.define("vgpr_32", f"V_ADD_U32_e32 {value}, %lane, implicit $exec")

    def bump(self, register: str) -> None:
        self.emit(f"{register} = V_ADD_U32_e32 1, {register}, implicit $exec")

    def sample(self, value: str) -> str:
        return self.define("vgpr_32", f"IMAGE_SAMPLE_V1_V1_gfx10 {value}, %image, %buffer, 1, 0, 0, 0, 0, 0, 0, 0, 0,"
                           " implicit $exec :: (dereferenceable load (s32), addrspace 8)")

    def store(self, value: str) -> None:
        self.emit(f"BUFFER_STORE_DWORD_OFFSET_exact {value}, %buffer, 0, 0, 0, 0, implicit $exec"
                  " :: (store (s32), addrspace 8)")

    def text(self) -> str:
        names = [f"f{n}" for n in range(len(self.bodies))]
        definitions = "".join(f"  define amdgpu_ps void @{name}() {{ unreachable }}\n" for name in names)
        functions = ("\n".join([f"---\nname: {name}\ntracksRegLiveness: true\nbody: |", *body, "    S_ENDPGM 0\n...\n"])
                     for name, body in zip(names, self.bodies))
        return f"--- |\n{definitions}...\n" + "".join(functions)


def chain(m: Module, size: int) -> None:
    """Each value feeds the next, in one block."""
    value = "%lane"
    for _ in range(size):
        value = m.add(value)
    m.store(m.sample(value))


def copy_chain(m: Module, size: int) -> None:
    """A vector value is copied through scalar registers."""
    value = m.add("%lane")
    for _ in range(size // 2):
        value = m.define("sreg_32", f"S_NOT_B32 {m.define('sreg_32', f'COPY {value}')}, {SETS_SCC}")
    m.store(m.define("vgpr_32", f"COPY {value}"))


def nested_ifs(m: Module, size: int) -> None:
    depth = size // 5
    saved = []
    for level in range(depth):
        saved.append(m.define("sreg_64", f"SI_IF %mask, %bb.{2 * depth - level}, {SETS_EXEC}"))
        m.emit(f"S_BRANCH %bb.{m.block + 1}")
        m.next_block()
        m.store(m.sample("%lane"))
    for mask in reversed(saved):
        m.next_block()
        m.emit(f"SI_END_CF {mask}, {SETS_EXEC}")


def nested_loops(m: Module, size: int) -> None:
    counter = m.add("%lane")
    for _ in range(size // 3):
        m.next_block()
        m.bump(counter)
    for header in range(m.block, 0, -1):
        m.store(counter)
        m.branch(header)
    m.store(m.sample(counter))


def irreducible(m: Module, size: int) -> None:
    """Overlapping loops, each with two entries."""
    counter = m.add("%lane")
    for _ in range(size // 4):
        m.branch(m.block + 2)
        m.bump(counter)
        m.next_block()
        m.bump(counter)
        m.branch(max(1, m.block - 4))
    m.store(m.sample(counter))


def definitions(m: Module, size: int) -> None:
    """One register is written on one side of each branch, and read after it."""
    value = m.add("%lane")
    for _ in range(size // 4):
        m.branch(m.block + 2)
        m.emit(f"{value} = V_MOV_B32_e32 {m.block % 60}, implicit $exec")
        m.next_block()
        m.store(m.sample(value))


def readers(m: Module, size: int) -> None:
    """One copy of a vector to a scalar register is read everywhere."""
    value = m.define("sreg_32", "COPY %lane")
    for _ in range(size // 3):
        m.store(m.add(m.define("sreg_32", f"S_NOT_B32 {value}, {SETS_SCC}")))


def parts(m: Module, size: int) -> None:
    """The halves of one register are written by turns."""
    for n in range(size // 3):
        m.emit(f"%pointer.sub{n % 2} = V_ADD_U32_e32 1, %pointer.sub{1 - n % 2}, implicit $exec")
        m.store(m.sample("%pointer.sub0"))


def kills(m: Module, size: int) -> None:
    """In one block."""
    for _ in range(size // 2):
        m.store("%lane")
        m.emit(f"SI_KILL_I1_PSEUDO %mask, 0, {SETS_EXEC}")


def demotes(m: Module, size: int) -> None:
    for _ in range(size // 3):
        m.store(m.sample("%lane"))
        m.emit(f"SI_DEMOTE_I1 %mask, 0, {SETS_EXEC}")
        m.next_block()


def exits(m: Module, size: int) -> None:
    """In one block."""
    for _ in range(size // 2):
        m.emit("S_CMP_EQ_U32 %scalar, 0, implicit-def $scc")
        m.emit("SI_EARLY_TERMINATE_SCC0 implicit $scc, implicit $exec")


def wide_phis(m: Module, size: int) -> None:
    """Thousands of blocks meet in one, in PHIs of a thousand inputs and more."""
    count = size // 10
    inputs = []
    for _ in range(count):
        inputs.append(f"{m.add(m.add(m.add(m.add(m.add('%lane')))))}, %bb.{m.block}")
        m.branch(count + 1)
    inputs.append(f"%lane, %bb.{m.block}")
    m.next_block()
    for phi in [m.define(name, "PHI " + ", ".join(inputs)) for name in ("vgpr_32", "sreg_32")]:
        m.store(m.sample(m.add(phi)))


def live_values(m: Module, size: int) -> None:
    """All are loaded first, and read after a long way."""
    values = [m.define("vgpr_32", f"GLOBAL_LOAD_DWORD %pointer, {n % 500 * 4}, 0, implicit $exec"
                       " :: (load (s32), addrspace 1)") for n in range(size // 3)]
    for _ in values:
        m.branch(m.block + 1)
    for value in values:
        m.store(value)


def m0_writes(m: Module, size: int) -> None:
    for n in range(size // 3):
        m.emit(f"$m0 = S_MOV_B32 {n // 5 % 3}")
        m.emit("S_SENDMSG 1, implicit $exec, implicit $m0")
        m.branch(m.block + 1)


def aliases(m: Module, size: int) -> None:
    """One region of loads and stores through pointers that nothing tells apart."""
    pointer = "%pointer"
    for n in range(size // 3):
        pointer = m.define("vreg_64", f"V_LSHLREV_B64_e64 1, {pointer}, implicit $exec")
        value = m.define("vgpr_32", f"GLOBAL_LOAD_DWORD {pointer}, 0, 0, implicit $exec :: (load (s32), addrspace 1)")
        m.emit(f"GLOBAL_STORE_DWORD %pointer, {value}, {n % 500 * 4}, 0, implicit $exec :: (store (s32), addrspace 1)")


def all_ready(m: Module, size: int) -> None:
    """One region in which half of the instructions wait for nothing."""
    values = [m.sample("%lane") if n % 2 else m.add("%lane") for n in range(size // 2)]
    total = "%lane"
    for value in values:
        total = m.define("vgpr_32", f"V_XOR_B32_e32 {total}, {value}, implicit $exec")
    m.store(total)


def dead_writes(m: Module, size: int) -> None:
    """Many writes of one physical register, of which each may reach all of its readers. Nothing needs those."""
    write = "$vgpr9 = V_MOV_B32_e32 1, implicit $exec"
    m.emit(write)
    for _ in range(size // 4):
        m.branch(m.block + 2)
        m.emit(write)
        m.next_block()
        m.emit("liveins: $vgpr9")
    for _ in range(size // 2):
        m.add("$vgpr9")


def functions(m: Module, size: int) -> None:
    """Of twenty instructions each."""
    for n in range(size // 20):
        if n:
            m.start_function()
        nested_ifs(m, 10)
        chain(m, 1)


SHAPES: dict[str, Callable[[Module, int], None]] = {
    shape.__name__: shape
    for shape in (chain, copy_chain, nested_ifs, nested_loops, irreducible, definitions, readers, parts, kills,
                  demotes, exits, wide_phis, live_values, m0_writes, aliases, all_ready, dead_writes, functions)
}


def generate(shape: str, size: int) -> str:
    module = Module()
    SHAPES[shape](module, size)
    return module.text()


if __name__ == "__main__":
    sys.stdout.write(generate(sys.argv[1], int(sys.argv[2])))
