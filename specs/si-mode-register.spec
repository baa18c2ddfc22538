pass si-mode-register "Sets the rounding mode that 16-bit and 64-bit arithmetic needs"

# Two bits of the MODE register say how such arithmetic rounds. A function starts with rounding to the nearest, which
# nearly every instruction wants. The others get a write of those bits before them, and so does the next that wants the
# usual mode back.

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

def wanted_mode(i: inst) =
  if plain_conversion(i.opcode) then last(i.explicit_operands).imm
  else if is_half_interpolation(i) then to_zero
  else if i.FPDPRounding then to_nearest

# The operand of S_SETREG names a register, and a field of it by its lowest bit and its width.
def mode_register = 1
def is_setreg(i: inst) = i is S_SETREG_B32 | S_SETREG_B32_mode | S_SETREG_IMM32_B32 | S_SETREG_IMM32_B32_mode
def sets_mode(i: inst) = is_setreg(i) and i.simm16.imm & 63 == mode_register
def field_start(i: inst) = i.simm16.imm >> 6 & 31
def field_width(i: inst) = (i.simm16.imm >> 11 & 31) + 1
def mode_field(start: int, width: int) = mode_register | start << 6 | width - 1 << 11

flags Bit { low, high }
table position { low => 2, high => 3 }
def of_mode(b: Bit, mode: int) = mode >> b.position - low.position & 1

state rounding(Bit) : flat int
# The runs of instructions that want one mode, in the block so far.
state last_wanted : flat int
state runs : max 0..3

solve {
  fact func.changes_mode : bool
  unusual: inst i if plain_conversion(i.opcode) or is_half_interpolation(i) or sets_mode(i) => func.changes_mode += true
}

stop if is_strict or not func.changes_mode

transfer {
  entry: func => for b in low | high { set rounding(b) = b.of_mode(to_nearest) }

  explicit: inst i if sets_mode(i) =>
    for b in low | high {
      let offset = b.position - i.field_start,
      if offset >= 0 and offset < i.field_width { set rounding(b) = i.imm.imm >> offset & 1 or many }
    }

  count_runs: inst i with mode = wanted_mode(i) if last_wanted != mode =>
    set last_wanted = mode, set runs = (runs or 0) + 1
  block_end: block => forget(last_wanted), forget(runs)

  # Only the bits that may be wrong are written, but that llc writes both for a block's second run.
  switch: inst i with mode = wanted_mode(i)
    with differing = join(b in low | high if rounding(b) != b.of_mode(mode): b) =>
    let wrong = if runs == 2 then low | high else differing,
    let start = first(wrong).position,
    before i `S_SETREG_IMM32_B32 {mode >> start - low.position & (1 << count(wrong)) - 1}, {mode_field(start, count(wrong))}, implicit-def $mode`,
    for b in wrong { set rounding(b) = b.of_mode(mode) }
}

rewrite {
  must convert: inst i with plain = plain_conversion(i.opcode) =>
    `{i.operand(0)} = {plain} {each(o in i.explicit_operands if o.use or o.imm != none and o != last(i.explicit_operands))}` as new,
    inherit(new, i)
}
