pass si-optimize-exec-masking "Fuses the arithmetic on the exec mask, once registers are allocated"

# Control flow was lowered to plain copies and logic, so that the register allocator could spill between them. The
# hardware does several of those steps in one instruction.

import machine
import neighbours

stop if func.attribute("optnone")

# How many instructions each search passes. These are llc's limits, so that the same code is fused.
def save_window = 25
def phi_copy_window = 4
def idiom_window = 9
def compare_window = 20

# 1. Writes of $exec were terminators only to keep spills ahead of them.

table ordinary {
  S_MOV_B32_term => S_MOV_B32, S_AND_B32_term => S_AND_B32, S_OR_B32_term => S_OR_B32,
  S_MOV_B64_term => S_MOV_B64, S_AND_B64_term => S_AND_B64, S_OR_B64_term => S_OR_B64,
  S_XOR_B32_term => S_XOR_B32, S_ANDN2_B32_term => S_ANDN2_B32, S_AND_SAVEEXEC_B32_term => S_AND_SAVEEXEC_B32,
  S_XOR_B64_term => S_XOR_B64, S_ANDN2_B64_term => S_ANDN2_B64, S_AND_SAVEEXEC_B64_term => S_AND_SAVEEXEC_B64
}

rewrite {
  release: block b if any(t in b.terminators: ordinary(t.opcode))
    => for t in each(t in b.terminators if ordinary(t.opcode)) {
         set t.opcode = if t is S_MOV_B32_term | S_MOV_B64_term and t.operand(1).reg then COPY else ordinary(t.opcode)
       }
}

# 2. Compute the new mask straight into $exec, and save the old one on the way.

def is_move(i: inst) = i is COPY | S_MOV_B@
def saves_exec(i: inst) = is_move(i) and i.operand(1) is $exec@
def save_for(i: inst) = first(j in just_before(i, save_window) if saves_exec(j))
def is_last_read(u: operand) = u.killed or not u.live_at(u.inst.after)
def sets_exec(i: inst) = is_move(i) and i.result == $exec@ and i.operand(1).reg

# The write of $exec belongs to the branch that ends its block. Copies for PHIs may follow it.
def is_last_switch(i: inst) =
  not any(j after (if i.next then i) until not j.next:
            sets_exec(j) or (j.distance >= phi_copy_window and not j.isTerminator))

# The old $exec is the second operand of these, so ANDN2 and ORN2 invert it, and not their source.
table saving {
  S_AND_B@ => S_AND_SAVEEXEC_B@, S_NAND_B@ => S_NAND_SAVEEXEC_B@, S_ANDN2_B@ => S_ANDN2_SAVEEXEC_B@,
  S_OR_B@  => S_OR_SAVEEXEC_B@,  S_NOR_B@  => S_NOR_SAVEEXEC_B@,  S_ORN2_B@  => S_ORN2_SAVEEXEC_B@,
  S_XOR_B@ => S_XOR_SAVEEXEC_B@, S_XNOR_B@ => S_XNOR_SAVEEXEC_B@
}

rules fuse_switch {
  save_and_switch: `$exec@ = COPY | S_MOV_B@ {mask}` as switch if mask.reg and is_last_switch(switch)
    with save = save_for(switch)
    with logic = first(j in between(save, switch) if j.writes(mask.reg) or j.reads(save.result))
    with `{made} = {op} {condition}, {saved}` at logic
    with fused = saving(op)
    if same(made, mask) and saved.reg == save.result and condition.reg and not condition.reg.overlaps(saved.reg)
    if $exec@.unchanged(save.after, switch.before) and saved.unchanged(save.after, logic.before)
    if is_last_read(mask)
    if not any(j in between(logic, switch): j.reads($exec) or j.writes(mask.reg))
    => before logic `{saved.reg} = {fused} {condition.reg}, implicit-def $exec`,
       erase save, erase logic, erase,
       for u in each(u in between(logic, switch).uses if same(u, mask)) { set u.reg = $exec@ }

  switch_in_place: `$exec@ = COPY | S_MOV_B@ killed {mask}` as switch
    with `{mask} = {op} _, _` at switch.prev as logic if saving(op) and logic.reads($exec@)
    if is_last_switch(switch) and not save_for(switch)
    => set logic.sdst = $exec@, erase
}

# 3. Two idioms at the end of a block have an instruction of their own.

def is_final(i: inst) =
  not any(j after (if i.next then i) until not j.next: j.writes($exec@) or j.distance >= idiom_window)

rules fuse_idiom {
  # An else: the lanes that waited go on, and those that ran go off.
  swap_sides: `$exec@ = S_XOR_B@ $exec@, {ran}` as flip
    with `{ran} = S_OR_SAVEEXEC_B@ {waiting}` at flip.prev as both if is_final(flip)
    => before both `{ran.reg} = S_ANDN2_SAVEEXEC_B@ {waiting.reg}`, erase both, erase

  # An if on a compare. From gfx10.3 on, the scalar unit is slow to get a mask from the vector unit.
  compare_into_exec: `{saved} = S_AND_SAVEEXEC_B@ {condition}` as switch
    if func.feature("gfx10-3-insts") and is_final(switch)
    with compare = first(j in just_before(switch, compare_window) if j.writes(condition.reg) or j.writes($exec@))
    with cmpx = compare.opcode.getVCMPXOpFromVCMP
    if same(compare.sdst, condition) and is_last_read(condition)
    if not switch.block.succs.live_ins has condition.reg
    if not any(j in between(compare, switch): j.reads(condition.reg))
    if not any(u in compare.uses: not u.implicit and switch.writes(u.reg))
    => `{saved.reg} = S_MOV_B@ $exec@
        {cmpx} sdst: _, ...{compare}`, erase compare
}

# Both concern only the last write of $exec in a block, so the search goes back from its end.

def final_switch(b: block) =
  if sets_exec(b.last) then b.last
  else first(j before (if b.last.prev then b.last) within phi_copy_window + 1 by (if not j.isTerminator then 1)
               until not j.prev if sets_exec(j))
def final_write(b: block) =
  if b.last.writes($exec@) then b.last else first(j in just_before(b.last, idiom_window) if j.writes($exec@))

rewrite all {
  switches: block b with switch = final_switch(b) => then fuse_switch(switch)
  idioms:   block b with write = final_write(b) if write is S_XOR_B@ | S_AND_SAVEEXEC_B@ => then fuse_idiom(write)
}

# Tests

test "an if becomes one instruction" gfx900 {
  - $sgpr0_sgpr1 = COPY $exec
  - $sgpr2_sgpr3 = S_AND_B64 $sgpr0_sgpr1, $vcc
  - $exec = S_MOV_B64_term $sgpr2_sgpr3
  + $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc
    S_ENDPGM 0, implicit $sgpr0_sgpr1
}

test "from gfx10.3 on, a compare writes $exec itself" gfx1030 {
  - $sgpr1 = V_CMP_LT_U32_e64 $vgpr0, $vgpr1
  - $sgpr0 = S_AND_SAVEEXEC_B32 $sgpr1
  + $sgpr0 = S_MOV_B32 $exec_lo
  + V_CMPX_LT_U32_nosdst_e64 $vgpr0, $vgpr1
    $vgpr0 = V_MOV_B32_e32 0
    S_ENDPGM 0, implicit $sgpr0, implicit $vgpr0
}
