pass uniformity "Finds the values that are the same in all active lanes, and the blocks that all lanes reach"

# For import. It holds from instruction selection until register allocation, before and after
# si-lower-control-flow. What it cannot prove uniform is divergent.
#
#   i.divergent          its vector result may differ between lanes
#   i.mixed              its scalar result, read as a lane mask, may hold some active lanes but not all
#   b.forks              the lanes may take different ways out of the block
#   partly_active(b)     some lanes may be off in the block that were on at the function's entry

import machine
import copies

# Each bit of its result depends on that bit of its operands alone. A mask that is put together from halves may
# have one half set and the other clear.
def is_bitwise(i: inst) =
  (i is COPY | PHI | IMPLICIT_DEF and not i.operand(0).subreg and i.result.class.bits <= @
   and (is_scalar(i.result.class) or i.result.class is vreg_1))
  or i is SI_IF | SI_ELSE | SI_LOOP | SI_IF_BREAK
  or i is S_MOV_B@ | S_NOT_B@ | S_CSELECT_B@ | S_AND_B@ | S_OR_B@ | S_XOR_B@ | S_ANDN2_B@ | S_ORN2_B@
  or i is S_MOV_B@_term | S_AND_B@_term | S_OR_B@_term | S_XOR_B@_term | S_ANDN2_B@_term

def is_vector_read(u: operand) = is_vector(u.class)
def is_mask_read(u: operand) =
  not is_vector_read(u) and not u is $exec | $exec@ | $scc
  and (is_bitwise(u.inst) or (u.inst.VALU and is_scalar(u.needed_class)) or (u.implicit and u.reg.overlaps($vcc)))

# Lanes that took different ways may hold what different runs of the instruction wrote.
def outlives_loop(u: operand) =
  let loop = u.reg.definition.inst.block.loop in loop.uneven and not loop.loop_contains(u.inst.block)
def overwrites(i: inst) = any(d in i.defs: not d.reg.definition and not d is $scc)

# A lane that is on at the read was masked at the write, as when S_WQM or a restored $exec lies between them. It
# holds an older value, or a clear bit. Of several writes, the rule `merge` finds those that mask launched lanes.
def has_unwritten_lanes(u: operand) =
  let place = if u.inst is PHI then u.next.target.before_terminators else u.inst.before in
  not (u.definition.inst.before or func.entry.start).serves(place)

solve {
  fact inst.divergent  : bool
  fact inst.mixed      : bool
  fact inst.needs_vgpr : bool   # its scalar result is divergent, and si-fix-sgpr-copies has yet to move it
  fact block.forks     : bool
  fact block.in_branch : bool   # between a fork and the block where its ways meet
  fact block.uneven    : bool   # a loop's header: lanes may leave it, or one around it, in different rounds

  # Through values.
  lane:     inst i if not i.lanewise and any(d in i.defs: is_vector(d.class)) => i.divergent += true
  argument: operand u if u.use and u.reg.physical and u.from_outside
              => u.inst.divergent += is_vector_read(u), u.inst.mixed += is_mask_read(u)
  vector:   operand u if u.use and is_vector_read(u) => u.inst.divergent += u.inputs.inst.divergent
  mask:     operand u if u.use and is_mask_read(u)   => u.inst.mixed += u.inputs.inst.mixed
  select:   inst i if i.VALU and any(u in i.uses if is_mask_read(u): u.inputs.inst.mixed or u.from_outside)
              => i.divergent += true
  compare:  inst i if i.divergent => i.mixed += true
  number:   inst i if not (is_bitwise(i) or (i.VALU and i.lanewise)) => i.mixed += true
  constant: inst i if is_bitwise(i)
              and any(o in i.explicit_operands: is_vector_read(o) or not (o.reg or o.target or o is 0 | -1))
              => i.mixed += true

  # What selection leaves: a mask in the class vreg_1, and a copy of a vector to a scalar.
  boolean:  inst i if i.result.class is vreg_1 => i.divergent += i.mixed
  illegal:  inst i if only_copies(i) and is_scalar(i.result.class)
              and any(u in i.uses: is_vector_read(u) and not u.class is vreg_1)
              => i.needs_vgpr += i.divergent
  moved:    operand u if u.use and not is_vector_read(u) and u.inputs.inst.needs_vgpr
              => u.inst.divergent += true, u.inst.needs_vgpr += not u.inst.VALU

  # From values to control flow.
  branch:   inst i if i.writes($exec) and count(i.block.succs) > 1
              and (i.isTerminator or i.block.terminators.reads($exec) and not any(j in i.later: j.writes($exec)))
              => i.block.forks += i.mixed
  arm:      block b if b.dominator and not b.post_dominates(b.dominator) => b.in_branch += b.preds.forks
  nested:   block b => b.in_branch += b.dominator.in_branch
  exit:     block b if b.forks and any(s in b.succs: not b.loop.loop_contains(s)) => b.loop.uneven += true
  inner:    block b if b.loop == b => b.uneven += b.outer_loop.uneven

  # And back. A fork has no post-dominator if one way ends the wave, so `rejoin` looks at its successors.
  meet:     block b if b.forks for i in b.post_dominator.insts if i is PHI => i.divergent += true
  rejoin:   block b if b.loop != b and count(b.preds) > 1 and b.preds.forks for i in b.insts if i is PHI
              => i.divergent += true
  merge:    inst i if overwrites(i)
              and (i.block.in_branch or i.block.loop.uneven or not i.before.serves(func.entry.start))
              => i.divergent += true
  late:     operand u if u.use and (is_vector_read(u) or is_mask_read(u))
              and (outlives_loop(u) or has_unwritten_lanes(u))
              => u.inst.divergent += true
}

def partly_active(b: block) = b.in_branch or b.loop.uneven

# The operand has one value in all active lanes. A scalar has, once si-fix-sgpr-copies has run.
def uniform(u: operand) =
  if not is_vector_read(u) then not u.inputs.inst.needs_vgpr
  else not (u.inputs.inst.divergent or outlives_loop(u) or has_unwritten_lanes(u)
            or (u.reg.physical and not any(u.inputs)))

# Tests

test "a lane's number is divergent, and a copy of a scalar is not" gfx1100 {
    %0 = V_MBCNT_LO_U32_B32_e64 -1, 0
  ! facts: divergent, mixed
    %1 = V_MOV_B32_e32 $sgpr0
    %2 = V_ADD_U32_e64 %0, %1, 0
  ! facts: divergent, mixed
}
