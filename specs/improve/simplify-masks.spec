pass simplify-masks "Shortens the arithmetic on lane masks, once no pass will change $exec any more"

# This cannot be done in SSA form: si-wqm may yet turn lanes on or off between any two instructions.

import machine
import neighbours

stop if not func.allocated or func.attribute("optnone")

# The instruction that made the whole mask, shortly before it is read and with the same lanes on.
def recent_writer(mask: operand) =
  let writer = first(j in just_before(mask.inst, 24) if j.writes(mask.reg) or j.writes($exec)) in
  if not writer.writes($exec) and writer is not BUNDLE and any(d in writer.defs: d.reg == mask.reg) then writer

def is_scc_unread(i: inst) = not $scc.live_at(i.after)

# 1. A compare writes 0 for each lane that is off, so an AND with $exec changes nothing.

fact inst.is_within_exec : bool
def within_exec(mask: operand) = mask is $exec@ or recent_writer(mask).is_within_exec

rewrite {
  compare: inst i if i.VALU and i.isCompare and not i.DPP => set i.is_within_exec
  conjunction: `_ = S_AND_B@ {a}, {b}` as i if within_exec(a) or within_exec(b) => set i.is_within_exec
  union: `_ = S_OR_B@ | S_XOR_B@ {a}, {b}` as i if within_exec(a) and within_exec(b) => set i.is_within_exec
}

rewrite {
  masked_twice: `{result} = S_AND_B@ {mask}, $exec@` as i
    if result is not $exec@ and within_exec(mask) and is_scc_unread(i)
    => replace result by mask, erase

  test "the union of two compares" gfx1030 {
      $sgpr0 = V_CMP_LT_I32_e64 $vgpr0, $vgpr1
      $sgpr1 = V_CMP_EQ_U32_e64 0, $vgpr1
      $sgpr0 = S_OR_B32 $sgpr0, $sgpr1
    - $sgpr2 = S_AND_B32 $sgpr0, $exec_lo
    - $sgpr3 = S_OR_B32 $sgpr3, $sgpr2
    + $sgpr3 = S_OR_B32 $sgpr3, $sgpr0
  }

  # 2. The last `if` of a kernel never turns its lanes back on, but llc saves them all the same.

  needless_save: `{saved} = S_AND_SAVEEXEC_B@ {mask}` as i if not saved.live_at(i.after)
    => `$exec@ = S_AND_B@ $exec@, {mask}`
  needless_copy: `{saved} = S_MOV_B@ $exec@` as i if not saved.reg.reserved => erase_if_unused(i)

  test "nothing reads the saved lanes" gfx1030 {
    - $sgpr1 = S_MOV_B32 $exec_lo
    - $sgpr2 = S_AND_SAVEEXEC_B32 $sgpr0
    + $exec_lo = S_AND_B32 $exec_lo, $sgpr0
      $vgpr0 = V_MOV_B32_e32 1
      S_ENDPGM 0, implicit $vgpr0
  }
}

# 3. `if (a && b)` compares twice, ANDs the two masks, and ANDs that into $exec. V_CMPX ANDs its result into $exec
#    itself. It has no second result from gfx10 on, and gfx10.1 needs waits around it.

def narrowed_by(switch: inst) =
  if switch is S_AND_SAVEEXEC_B@ then switch.src0
  else if switch is S_AND_B@ and switch.sdst is $exec@ and switch.src0 is $exec@ then switch.src1

# The writer of a mask that has no other reader.
def sole_source(mask: operand) =
  let made = recent_writer(mask) in
  if made.removable and all(d in made.defs: d.dead or d.reg == mask.reg)
     and not any(j in between(made, mask.inst): j.reads(mask.reg))
     and (mask.inst.writes(mask.reg) or not mask.live_at(mask.inst.after))
  then made

def cmpx_for(compare: inst) = if func.feature("gfx10-3-insts") then compare.opcode.getVCMPXOpFromVCMP

rules take_one_compare {
  second_compare: inst switch with mask = narrowed_by(switch)
    with `_ = S_AND_B@ {rest}, {term}` at sole_source(mask) as both if rest.reg and not same(rest, term)
    with compare = sole_source(term) with cmpx = cmpx_for(compare)
    => set mask = rest, after switch `{cmpx} sdst: _, ...{compare}, implicit-def $exec`, erase both, erase compare
}

rewrite {
  conjunction_of_compares: inst switch if narrowed_by(switch) and is_scc_unread(switch)
    => then take_one_compare(switch), then take_one_compare(switch), then take_one_compare(switch)

  test "a bounds check in two dimensions" gfx1030 {
      $sgpr2 = V_CMP_GT_I32_e64 $sgpr0, $vgpr0
    - $sgpr3 = V_CMP_GT_I32_e64 $sgpr1, $vgpr1
    - $sgpr2 = S_AND_B32 $sgpr2, $sgpr3
      $sgpr4 = S_AND_SAVEEXEC_B32 $sgpr2
    + V_CMPX_GT_I32_nosdst_e64 $sgpr1, $vgpr1
      $vgpr0 = V_MOV_B32_e32 1
      $exec_lo = S_OR_B32 $exec_lo, $sgpr4
      S_ENDPGM 0, implicit $vgpr0
  }
}

rewrite {
  last_compare: `$exec@ = S_AND_B@ $exec@, {mask}` as switch if is_scc_unread(switch)
    with compare = sole_source(mask) with cmpx = cmpx_for(compare)
    => `{cmpx} sdst: _, ...{compare}, implicit-def $exec`, erase compare

  test "a compare whose mask is not saved" gfx1100 {
    - $sgpr2 = V_CMP_GT_I32_e64 $sgpr0, $vgpr0
    - $exec_lo = S_AND_B32 $exec_lo, $sgpr2
    + V_CMPX_GT_I32_nosdst_e64 $sgpr0, $vgpr0
      $sgpr0 = S_MOV_B32 $exec_lo
      S_ENDPGM 0, implicit $sgpr0
  }

  # Without V_CMPX, the AND can still write $exec itself.
  straight_into_exec: `$exec@ = S_AND_B@ $exec@, {mask}` if within_exec(mask)
    with `_ = {logic} {a}, {b}` at sole_source(mask) as both if both is S_AND_B@ | S_OR_B@
    => `$exec@ = {logic} {a}, {b}`, erase both

  test "gfx9 has no V_CMPX of that kind" gfx900 {
      $sgpr2_sgpr3 = V_CMP_GT_I32_e64 $sgpr0, $vgpr0
    - $sgpr2_sgpr3 = S_AND_B64 $sgpr2_sgpr3, $sgpr4_sgpr5
    - $exec = S_AND_B64 $exec, $sgpr2_sgpr3
    + $exec = S_AND_B64 $sgpr2_sgpr3, $sgpr4_sgpr5
      $sgpr0_sgpr1 = S_MOV_B64 $exec
      S_ENDPGM 0, implicit $sgpr0_sgpr1
  }
}

test "lanes have gone off since the compare" gfx1030 {
  $sgpr0 = V_CMP_LT_I32_e64 $vgpr0, $vgpr1
  $exec_lo = S_ANDN2_B32 $exec_lo, $sgpr1
  $sgpr2 = S_AND_B32 $sgpr0, $exec_lo
}
