# For import: what the passes of -improve ask about values in SSA form.

import machine

stop if not func.ssa or func.attribute("optnone")

# The instruction that computes the whole of what the operand reads.
def definer(o: operand) = if not o.subreg then o.reg.definition.inst

# What a REG_SEQUENCE puts in that part of its result.
def piece(sequence: inst, part: subreg) =
  if sequence is REG_SEQUENCE then first(u in sequence.uses if u.next.subreg == part)

def copied(o: operand) =
  let made = o.reg.definition.inst in
  if o.subreg then piece(made, o.subreg)
  else if made is COPY and made.operand(1).reg.virtual and made.operand(1).class.bits == o.class.bits
  then made.operand(1)

# The same value, from before the copies that instruction selection leaves.
def behind(o: operand) = let once = copied(o) in copied(once) or once or o

# The number that a 32-bit operand stands for, without sign.
def constant(o: operand) =
  let move = definer(o) in
  (if move is S_MOV_B32 | V_MOV_B32_e32 then move.src0.imm else o.imm) & 0xffffffff

# An instruction from outside a loop runs once, so nothing is gained by doing its work inside.
def in_same_loop(a: inst, b: inst) = a.block.loop == b.block.loop

# The first two sources of an instruction, and the one of them that `o` is not.
def sources_of(i: inst) = each(o in i.operands if o == i.src0 or o == i.src1)
def other_source(i: inst, o: operand) = if o == i.src0 then i.src1 else i.src0
