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

# Its result depends on which lane runs it, or on what the other lanes hold.
def knows_its_lane(i: inst) =
  i.IsNeverUniform or i.isCall or is_inline_asm(i) or (i.isConvergent and not i.isCompare)
  or i.DPP or i.VINTRP or i.VINTERP or i.LDSDIR or i.IsMAI or i.IsWMMA or i.IsSWMMAC
  or i is V_MBCNT_LO_U32_B32_e32 | V_MBCNT_LO_U32_B32_e64 | V_MBCNT_HI_U32_B32_e32 | V_MBCNT_HI_U32_B32_e64
  or (i.mayLoad and i.mayStore)
  # Each lane has its own scratch memory, which a flat address or a buffer may lead to.
  or (i.mayLoad and (i.MUBUF or i.MTBUF or (i.FLAT and not i.FlatGlobal)))
  or (i.mayLoad and ((i.DS and not i.addr) or (i.FlatGlobal and not i.vaddr)))

# Each bit of its result depends on that bit of its operands alone.
def is_bitwise(i: inst) =
  only_copies(i) or i is IMPLICIT_DEF | SI_IF | SI_ELSE | SI_LOOP | SI_IF_BREAK
  or i is S_MOV_B@ | S_NOT_B@ | S_CSELECT_B@ | S_AND_B@ | S_OR_B@ | S_XOR_B@ | S_ANDN2_B@ | S_ORN2_B@
  or i is S_MOV_B@_term | S_AND_B@_term | S_OR_B@_term | S_XOR_B@_term | S_ANDN2_B@_term

def is_vector_read(u: operand) = is_vector(u.class)
def is_mask_read(u: operand) =
  not is_vector_read(u) and not u.reg.overlaps($exec) and not u is $scc
  and (is_bitwise(u.inst) or u.needed_class is sreg_32_xm0_xexec | sreg_64_xexec and u.inst.VALU
       or u.implicit and u.reg.overlaps($vcc))

# Lanes that took different ways may hold what different runs of the instruction wrote.
def outlives_loop(u: operand) =
  let loop = u.reg.definition.inst.block.loop in loop.uneven and not loop.loop_contains(u.inst.block)
def overwrites(i: inst) = any(d in i.defs: not d.reg.definition and not d is $scc)

solve {
  fact inst.divergent  : bool
  fact inst.mixed      : bool
  fact block.forks     : bool
  fact block.in_branch : bool   # between a fork and the block where its ways meet
  fact block.uneven    : bool   # a loop's header: lanes may leave it, or one around it, in different rounds

  # Through values.
  lane:     inst i if knows_its_lane(i) and any(d in i.defs: is_vector(d.class)) => i.divergent += true
  argument: operand u if u.use and u.reg.physical and u.from_outside
              => u.inst.divergent += is_vector_read(u), u.inst.mixed += is_mask_read(u)
  vector:   operand u if u.use and is_vector_read(u) => u.inst.divergent += u.inputs.inst.divergent
  mask:     operand u if u.use and is_mask_read(u)   => u.inst.mixed += u.inputs.inst.mixed
  select:   inst i if i.VALU and any(u in i.uses if is_mask_read(u): u.inputs.inst.mixed or u.from_outside)
              => i.divergent += true
  compare:  inst i if i.divergent => i.mixed += true
  number:   inst i if not (is_bitwise(i) or i.isCompare) => i.mixed += true
  constant: inst i if is_bitwise(i) and any(o in i.operands: o.imm != none and not o is 0 | -1)
              => i.mixed += true

  # From values to control flow.
  branch:   inst i if i.isTerminator and i.writes($exec) and count(i.block.succs) > 1
              => i.block.forks += i.mixed
  arm:      block b if b.dominator and not b.post_dominates(b.dominator) => b.in_branch += b.preds.forks
  nested:   block b => b.in_branch += b.dominator.in_branch
  exit:     block b if b.forks and any(s in b.succs: not b.loop.loop_contains(s)) => b.loop.uneven += true
  inner:    block b if b.loop == b => b.uneven += b.outer_loop.uneven

  # And back.
  meet:     block b if b.forks for i in b.post_dominator.insts if i is PHI => i.divergent += true
  merge:    inst i if overwrites(i) and (i.block.in_branch or i.block.loop.uneven) => i.divergent += true
  late:     operand u if u.use and outlives_loop(u) and (is_vector_read(u) or is_mask_read(u))
              => u.inst.divergent += true
}

def partly_active(b: block) = b.in_branch or b.loop.uneven

# The operand has one value in all active lanes. A scalar always has.
def uniform(u: operand) =
  not is_vector_read(u)
  or not (u.inputs.inst.divergent or outlives_loop(u) or (u.reg.physical and not any(u.inputs)))
