pass si-mode-register "Sets the rounding mode that 16-bit and 64-bit arithmetic needs"

# Two bits of the MODE register say how such arithmetic rounds. A function starts with rounding to the nearest, which
# nearly every instruction wants. Each of the others gets a write of those bits before it, and so does the next
# instruction that wants the usual mode back.

import machine
import opcode-groups

# Such a function manages the mode itself.
def is_strict = attribute("strictfp")

def to_nearest = 0
def to_zero = 3

# A conversion with a rounding mode of its own, which is its last operand.
table plain_conversion {
  FPTRUNC_ROUND_F16_F32_PSEUDO => V_CVT_F16_F32_e32,
  FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32 => V_CVT_F16_F32_fake16_e32,
  FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64 => V_CVT_F16_F32_t16_e64,
  FPTRUNC_ROUND_F32_F64_PSEUDO => V_CVT_F32_F64_e32,
}

def is_half_interpolation(i: inst) = i is V_INTERP_P1LL_F16 | V_INTERP_P1LV_F16 | V_INTERP_P2_F16
def sets_mode(i: inst) = is_setreg(i) and hwreg_id(i) == hwreg_mode

stop if is_strict or not any(i in func.insts: plain_conversion(i.opcode) or is_half_interpolation(i) or sets_mode(i))

# The two bits are followed apart, since a write may cover only one.
flags Bit { low, high }
table position { low => 2, high => 3 }
def bit_of(mode: int, b: Bit) = mode >> (b.position - low.position) & 1

state rounding(Bit) : flat int
state is_borrowed : bool   # on some path, this pass has left another mode than the usual one

# Assembly can round only if it names a vector register, or if the scalar unit has floats too.
def may_round(assembly: inst) = feature("salu-float") or any(o in assembly.operands: is_vector(o.class))

# A callee, a caller and inline assembly all expect the usual mode. One that the program has set itself stays.
def runs_other_code(i: inst) = i.isCall or is_inline_asm(i) and may_round(i) or i is SI_RETURN | S_SETPC_B64_return

def wanted_mode(i: inst) =
  if plain_conversion(i.opcode) then last(i.explicit_operands).imm
  else if is_half_interpolation(i) then to_zero
  else if i.FPDPRounding or is_borrowed and runs_other_code(i) then to_nearest

# The program writes `bits` to that field of MODE. They are `none` if they come from a register.
action note_write(start: int, width: int, bits: int) {
  for b in low | high {
    if b.position >= start and b.position < start + width {
      set rounding(b) = bits >> (b.position - start) & 1 or many, forget(is_borrowed)
    }
  }
}

action write_bits(i: inst, mode: int, these: Bit) {
  let start = first(these).position,
  let bits = mode >> (start - low.position) & (1 << count(these)) - 1,
  before i `S_SETREG_IMM32_B32 {bits}, {hwreg(hwreg_mode, start, count(these))}, implicit-def $mode`,
  for b in these { set rounding(b) = mode.bit_of(b) },
  set is_borrowed = mode != to_nearest
}

# Only the bits that may be wrong need a write. llc writes both when the wanted mode first changes inside a block,
# so these count the changes, to give the same code.
state last_wanted : flat int
state runs : max 0..3

transfer {
  entry:      func                    => for b in low | high { set rounding(b) = to_nearest.bit_of(b) }
  setreg:     inst i if sets_mode(i)  => note_write(hwreg_start(i), hwreg_width(i), i.imm.imm)
  round_mode: `S_ROUND_MODE {modes}`  => note_write(0, high.position + 1, modes.imm)

  count_runs: inst i with mode = wanted_mode(i) if last_wanted != mode
    => set last_wanted = mode, set runs = (runs or 0) + 1
  block_end: block => forget(last_wanted), forget(runs)

  switch: inst i with mode = wanted_mode(i) with wrong = join(b in low | high if rounding(b) != mode.bit_of(b): b)
    => write_bits(i, mode, if runs == 2 then low | high else wrong)
}

def conversion_sources(i: inst) = each(o in i.explicit_operands if not o.def and o != last(i.explicit_operands))

rewrite {
  must convert: inst i with plain = plain_conversion(i.opcode)
    => `{i.operand(0)} = {plain} {conversion_sources(i)}` as new, inherit(new, i)
}

# Tests

test "there and back" gfx900 {
  - $vgpr1 = FPTRUNC_ROUND_F16_F32_PSEUDO $vgpr0, 1
  + S_SETREG_IMM32_B32 1, 129
  + $vgpr1 = V_CVT_F16_F32_e32 $vgpr0
  + S_SETREG_IMM32_B32 0, 2177
    $vgpr2 = V_ADD_F16_e32 $vgpr1, $vgpr1
}

test "the caller gets the usual mode back" gfx900 ccc {
  - $vgpr0 = FPTRUNC_ROUND_F16_F32_PSEUDO $vgpr0, 3
  + S_SETREG_IMM32_B32 3, 2177
  + $vgpr0 = V_CVT_F16_F32_e32 $vgpr0
  + S_SETREG_IMM32_B32 0, 2177
    SI_RETURN implicit $vgpr0
}

test "a mode that the function sets for its caller stays" gfx900 ccc {
  S_SETREG_IMM32_B32_mode 3, 2177
  SI_RETURN
}

test "S_ROUND_MODE has changed the mode" gfx1100 -real-true16 {
    S_ROUND_MODE 12
  - $vgpr2 = FPTRUNC_ROUND_F32_F64_PSEUDO $vgpr0_vgpr1, 0
  + S_SETREG_IMM32_B32 0, 2177
  + $vgpr2 = V_CVT_F32_F64_e32 $vgpr0_vgpr1
}
