pass si-optimize-exec-masking-pre-ra "Simplifies the arithmetic on the exec mask, before register allocation"

import machine

run refresh_and_split_live_ranges()
stop if func.attribute("optnone")

# 1. Branches on a negated select, and elses
#
# The engine refuses a clause whose new code would read a register that was overwritten since the match, so the folds
# into S_ANDN2 do not test that. `plain_else` does: it drops an AND, and only a clause can know when that is needless.

def feeds_branch(i: inst) = any(r in i.readers: r is S_CBRANCH_VCCZ | S_CBRANCH_VCCNZ and r.block == i.block)

# Each read of these lanes sees one definition, so the register is no variable of a loop or a join.
def never_merged(o: operand) =
  o.reg.virtual and (o.reg.definition or all(u in o.reg.uses if u.lanes == o.lanes: u.definition or u.undef))

# Folding pays if it feeds a branch, and does not stretch the life of a condition that has other readers.
def pays(i: inst, compare: inst, select: inst) =
  compare.block == i.block and feeds_branch(i) and never_merged(select.vdst)
  and (select.src2.live_at(i.before) or not select.src2.live_at(select.after))

# The compare goes if only the AND read it, and then perhaps the select.
action negate(i: inst, condition: operand, compare: inst, select: inst) {
  before i `$vcc@ = S_ANDN2_B@ $exec@, {condition}, {i.implicit_operands}`, erase i,
  if only(compare.defs).reader { erase compare },
  if only(select.result.uses) { erase_if_unused(select) }
}

rewrite {
  # $exec & (select(0, 1, condition) != 1) is $exec & ~condition.
  negated_select: `$vcc@ = S_AND_B@ $exec@, {test}` as i
    with `{test} = V_CMP_NE_U32_e64 1, {selected}` as compare
    with `{selected} = V_CNDMASK_B32_e64 0, 0, 0, 1, {condition}` as select
    if pays(i, compare, select)
    => negate(i, condition, compare, select)

  negated_select_in_vcc: `$vcc@ = S_AND_B@ $exec@, {test}` as i
    with `V_CMP_NE_U32_e32 1, {selected}` at test.definition.inst as compare
    with `{selected} = V_CNDMASK_B32_e64 0, 0, 0, 1, {condition}` as select
    if pays(i, compare, select)
    => negate(i, condition, compare, select)

  # llc drops the `killed` flags of $vcc around such a branch, folded or not. Doing so too keeps later code the same.
  tested_vcc: `S_CBRANCH_VCCZ | S_CBRANCH_VCCNZ _` as i
    => for u in i.uses { set u.killed = false },
       for u in i.uses.definition.inst.uses { if u is $vcc@ { set u.killed = false } }

  # An else leaves out the lanes that its block turned off. Most blocks turn none off.
  plain_else: `$exec@ = S_XOR_B@_term $exec@, {done}` as i
    with `{done} = S_AND_B@ $exec@, {ran}` as recheck
    let save = i.block.first
    if save is S_OR_SAVEEXEC_B@ and save.sdst.reader == ran and $exec@.unchanged(save.after, recheck.before)
    if done.unchanged(save.after, recheck.before) and not done.live_at(save.after)
    => set save.sdst = done, erase recheck
}

# 2. Copies of $exec
#
# A copy of $exec that is read once need not be made. An if whose mask is never restored then saves nothing.

def copies_exec(i: inst) = is_full_copy(i) and i.operand(1) is $exec@

# In place of a vector register, $exec could overload the constant bus.
def takes_exec(u: operand) =
  not u.implicit and (not u.needed_class or u.needed_class.contains($exec@))
  and (is_scalar(u.class) or not u.inst.VALU)

# The one read of the last copy near the end of a block, if it is in that block. llc looks no further back.
def copy_window = 10
def read_of_copy(b: block) =
  let copy = last(i in b.insts if copies_exec(i)) in
  let read = only(copy.result.uses) in
  if any(b.succs) and count(copy.later) < copy_window and read.inst.block == b and read.definition.inst == copy
  then read

rewrite {
  # The only kill of a shader has no use for a mask of live lanes. It may as well change $exec at once.
  only_kill: block b
    with read = read_of_copy(b)
    with `{alive} = S_ANDN2_B@ {read}, {dying}` at read.inst as kill
    if alive.reg == read.reg and kill.next is SI_EARLY_TERMINATE_SCC0 and kill.next.next.writes($exec)
    let copy = read.definition.inst
    => before kill `$exec@ = S_ANDN2_B@ {copy.operand(1)}, {dying}, implicit-def $scc`, erase kill, erase copy

  exec_copy: block b
    with read = read_of_copy(b)
    if takes_exec(read)
    let copy = read.definition.inst
    => replace copy.operand(0) by copy.operand(1), erase copy
}

# 3. The end of the program
#
# Nothing sees a register once the wave has ended. So whatever follows its last effect is wasted, above all
# the restoring of $exec.

def is_idle(i: inst) =
  not (i.mayStore or may_be_ordered(i) or i.isBarrier or i.isCall or i.hasSideEffects)

def passes_quietly(i: inst) =
  if i.next then is_idle(i)
  else only(i.block.succs) and (i is S_BRANCH or (is_idle(i) and not i.isBranch))

solve {
  fact inst.past_effects : bool  # from here the wave goes straight to its end, and leaves no trace

  end:  `S_ENDPGM _` as i if not any(i.implicit_operands) and not any(i.block.succs) => i.past_effects += true
  back: inst i if i.past_effects for p in i.preceding if passes_quietly(p)          => p.past_effects += true
}

rewrite {
  wasted: func
    => for i in each(j in func.insts if j.past_effects and is_idle(j)) {
         erase i, for d in i.defs { drop_write(d) }
       }
}

# What has lost its last reader is marked `dead`.
run refresh_and_split_live_ranges()

# Tests

test "a branch on a negated select" gfx1100 {
    bb.0:
  -   %1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %0
  -   %2 = V_CMP_NE_U32_e64 1, %1
  -   $vcc_lo = S_AND_B32 $exec_lo, %2
  +   $vcc_lo = S_ANDN2_B32 $exec_lo, %0
      S_CBRANCH_VCCNZ %bb.2
    bb.1:
      S_SENDMSG 1
    bb.2:
      S_ENDPGM 0
}

test "$exec need not be restored at the end" gfx1100 {
    DS_WRITE_B32_gfx9 %0, %0, 0, 0
  - $exec_lo = S_OR_B32 $exec_lo, %1
    S_ENDPGM 0
}
