# A part of fix-sgpr-copies.spec: constants and undefined values, and how an operand is copied to another bank.

import machine

def marks_mode(i: inst) = i is WQM | SOFT_WQM | STRICT_WQM | STRICT_WWM

# Constants and undefined values

def constant_move(r: reg) =
  let source = r.definition.inst in if source.isMoveImm and not source.src0.reg then source
def constant(r: reg) = constant_move(r).src0.imm

# Copies may form a cycle, in a block that is never reached. A least fixed point does not mind.
solve {
  fact reg.undefined : bool
  nothing: inst i if i is IMPLICIT_DEF => i.result.undefined += true
  copied:  reg r if r.undefined        => each(u in r.uses if u.inst is COPY).inst.result.undefined += true
}

# A copy that has moved to the vector unit since then has a new result.
def holds_nothing(r: reg) =
  r.undefined or (r.definition.inst is COPY and r.definition.next.reg.undefined)

# Copying an input

# A literal is written out again only for its one reader. Inline constants and pairs are free to repeat.
def worth_repeating(r: reg, c: class) =
  let number = constant(r) in
  number != none and c.bits == r.class.bits
  and (c.banks == agpr and c.bits == 32 and number.is_inline(32)
       or c.banks == vgpr and (c.bits == 64 or c.bits == 32 and (number.is_inline(32) or count(r.uses) == 1)))

def input_place(u: operand) = if u.inst is PHI then u.next.target.before_terminators else u.inst.before

# The operand reads a copy of its register in this class. A copy of a defined value depends on $exec.
action copy_input(u: operand, c: class) {
  if worth_repeating(u.reg, c) {
    let write = if c.banks == agpr then V_ACCVGPR_WRITE_B32_e64 else move_for(c),
    at input_place(u) `{copy: c} = {write} {constant(u.reg)}`, set u.reg = copy
  } else if holds_nothing(u.reg) {
    at input_place(u) `{copy: c} = COPY {u.reg}`, set u.reg = copy, set copy.undefined
  } else if any(u.reg.defs) {
    at input_place(u) `{copy: c} = COPY {u.reg}, implicit $exec`, set u.reg = copy
  } else {
    at input_place(u) `{copy: c} = COPY undef {u.reg}`, set u.reg = copy
  }
}
