"""LLVM IR for a module of pixel shaders, made from a seed: arithmetic, samples, branches, loops and kills."""

import random

DECLARATIONS = """
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32, float, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare void @llvm.amdgcn.raw.buffer.store.f32(float, <4 x i32>, i32, i32, i32)
declare void @llvm.amdgcn.kill(i1)
"""


class Shader:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.block = "entry"

    def define(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        return name

    def start(self, block: str) -> None:
        self.lines.append(f"{block}:")
        self.block = block

    def pick(self, values: list[str]) -> str:
        return self.random.choice(values[-12:])

    def test(self, values: list[str]) -> str:
        return self.define(f"fcmp olt float {values[-1]}, {self.random.randrange(1, 99)}.0")

    def sample(self, values: list[str]) -> str:
        texel = self.define(f"call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float {values[-1]}, "
                            f"float {self.pick(values)}, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)")
        first, second = (self.define(f"extractelement <4 x float> {texel}, i32 {lane}") for lane in (0, 3))
        return self.define(f"fmul float {first}, {second}")

    def branch(self, values: list[str], size: int) -> str:
        label, entered_from = f"b{len(self.lines)}", self.block
        self.lines.append(f"  br i1 {self.test(values)}, label %{label}.then, label %{label}.end")
        self.start(f"{label}.then")
        result = self.statements(values, size)
        left_from = self.block
        self.lines.append(f"  br label %{label}.end")
        self.start(f"{label}.end")
        return self.define(f"phi float [{values[-1]}, %{entered_from}], [{result}, %{left_from}]")

    def loop(self, values: list[str], size: int) -> str:
        label, entered_from = f"b{len(self.lines)}", self.block
        self.lines.append(f"  br label %{label}")
        self.start(label)
        phi_line = len(self.lines)
        result = self.statements([*values, self.define("")], size)
        self.lines[phi_line] += f"phi float [{values[-1]}, %{entered_from}], [{result}, %{self.block}]"
        self.lines.append(f"  br i1 {self.test([result])}, label %{label}, label %{label}.end")
        self.start(f"{label}.end")
        return result

    def statements(self, outer: list[str], size: int) -> str:
        """Gives a value that depends on all of them."""
        values, end = outer[-12:], len(self.lines) + size
        while len(self.lines) < end:
            roll = self.random.randrange(200)
            if roll < 4 and size > 30:
                values.append((self.loop if roll == 0 else self.branch)(values, min(size // 3, 120)))
            elif roll < 9:
                values.append(self.sample(values))
            elif roll < 11:
                self.lines.append(f"  call void @llvm.amdgcn.raw.buffer.store.f32(float {values[-1]}, "
                                  f"<4 x i32> %buffer, i32 {4 * len(self.lines)}, i32 0, i32 0)")
            elif roll < 12:
                self.lines.append(f"  call void @llvm.amdgcn.kill(i1 {self.test(values)})")
            else:
                operation = self.random.choice(["fadd", "fmul", "fsub"])
                values.append(self.define(f"{operation} float {values[-1]}, {self.pick(values)}"))
        return values[-1]


def module(functions: int, size: int) -> str:
    """So many shaders, each of about `size` instructions."""
    text = 'target triple = "amdgcn-amd-amdpal"\n' + DECLARATIONS
    for seed in range(functions):
        shader = Shader(seed)
        result = shader.statements(["%u", "%w"], size)
        text += "\n".join([f"define amdgpu_ps float @shader{seed}(<8 x i32> inreg %image, <4 x i32> inreg %sampler, "
                           "<4 x i32> inreg %buffer, float %u, float %w) {\nentry:", *shader.lines,
                           f"  ret float {result}\n}}\n"])
    return text
