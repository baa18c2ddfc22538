pass si-pre-emit-peephole "Drops needless branches and mode switches from final code"

import machine
import neighbours
import constants
import layout
import opcode-groups

# How many instructions each search passes. These are llc's limits, so that the same code is changed.
def masking_window = 4
def indexing_window = 20

# 1. A uniform branch tests `$vcc = $exec & mask`. Often the mask is known by now.

def is_first_terminator(i: inst) = not i.prev.isTerminator
def local_definition(o: operand) = if not o.unchanged(o.inst.block.start, o.inst.before) then o.definition
def known_mask(o: operand) =
  if not o.reg then o.imm else let d = local_definition(o) in if d.inst.isMoveImm and same(d, o) then d.next.imm

def masking_for(branch: inst) =
  let j = first(j in just_before(branch, masking_window) if j.writes($vcc@) or j.writes($exec@)) in
  if j is S_AND_B@ | S_ANDN2_B@ and j.result == $vcc@ then j

rules simplify_branch {
  # A compare has already cleared the bits of the lanes that are off.
  masked_compare: inst branch with `_ = S_AND_B@ $exec@, {mask}` at masking_for(branch) as masking
    if mask is $vcc@ with compare = local_definition(mask).inst if compare.VOPC
    if $exec@.unchanged(compare.after, masking.before)
    => drop_write(masking.sdst), erase masking

  known: `{op} {target}` as branch
    with masking = masking_for(branch) if masking.src0 is $exec@
    with mask = known_mask(masking.src1) if mask is 0 | -1
    let is_empty = (mask == 0) == (masking is S_AND_B@)
    let is_spent = masking.src1.killed and masking.src1 is not $exec@ and masking.src1.definition.reader == masking.src1
    => if is_spent { erase masking.src1.definition.inst },
       if any(j in between(masking, branch): j.reads($vcc@)) or any(d in masking.defs: d is $scc and not d.dead) {
         if is_spent { set masking.src1 = mask }
       } else {
         erase masking,
         if not any(u in branch.uses: u.killed) {
           before masking `$vcc@ = S_MOV_B@ {if is_empty then 0 else $exec@}`
         }
       },
       if not is_empty and masking.src1 is not $exec@ {
         `{if op == S_CBRANCH_VCCZ then S_CBRANCH_EXECZ else S_CBRANCH_EXECNZ} {target}`
       } else if is_empty == (op == S_CBRANCH_VCCNZ) { erase }
       else { `S_BRANCH {target}`, for j in each(j in branch.later if j.isBranch) { erase j } }
}

# 2. A branch around code that no lane runs is only for speed, unless that code acts without lanes.

def is_wait(i: inst) =
  i is S_WAITCNT | S_WAITCNT_soft | S_WAITCNT_VSCNT | S_WAITCNT_VSCNT_soft | S_WAITCNT_VMCNT | S_WAITCNT_EXPCNT
     | S_WAITCNT_LGKMCNT | S_WAIT_LOADCNT | S_WAIT_LOADCNT_DSCNT | S_WAIT_STORECNT | S_WAIT_STORECNT_DSCNT
     | S_WAIT_SAMPLECNT | S_WAIT_BVHCNT | S_WAIT_EXPCNT | S_WAIT_DSCNT | S_WAIT_KMCNT | S_WAIT_IDLE

# The branch stays if it skips one of these: a wait, which is slow; a branch, since a loop without lanes might never
# end; or a bundle, which may hide either.
def must_be_skipped(i: inst) =
  acts_without_lanes(i) or is_wait(i) or i is BUNDLE
  or (i.isBranch and not (i is S_BRANCH and i.operand(0).target == i.block.next))

# The most cycles that are worth spending in vain: the branch costs its latency when taken, and 1 when not.
def budget(branch: inst, body: block) =
  let p = branch.block.probability(body).min(certain - 1) in branch.latency + p / (certain - p)

def lies_in(i: inst, start: block, end: block) = i.block.position >= start.position and i.block.position < end.position

rewrite {
  on_vcc: `S_CBRANCH_VCCZ | S_CBRANCH_VCCNZ _` as branch if is_first_terminator(branch)
    with masking = masking_for(branch)
    => if masking is S_AND_B@ and masking.src1 is $exec@ and masking.src0 is not $exec@ {
         before masking `S_AND_B@ src0: {masking.src1}, src1: {masking.src0}, ...{masking}`, erase masking
       },
       then simplify_branch(branch)

  short_skip: `S_CBRANCH_EXECZ {join}` as branch if is_first_terminator(branch)
    let end = join.target
    with body = if branch.next is S_BRANCH then branch.next.operand(0).target
                else if not branch.next then branch.block.next
    if branch.block.position < body.position and body.position <= end.position
    with most = budget(branch, body)
    if not any(j after branch by (if j != branch.next then j.latency)
               until j != branch.next and not lies_in(j, body, end):
                 lies_in(j, body, end) and (must_be_skipped(j) or j.distance + (j.latency or 1) > most))
    => erase
}

# 3. Indexing of VGPRs can stay on from one indexed move to the next.

def uses_vgprs(i: inst) = any(o in i.operands: is_vector(o.class))
def is_indexed_move(i: inst) = i is V_MOV_B32_indirect_read | V_MOV_B32_indirect_write

when func.feature("vgpr-index-mode") and any(i in func.insts: i is S_SET_GPR_IDX_ON | BUNDLE and i.writes($mode)) {
  run open_bundles()
  rewrite backward {
    still_on: `S_SET_GPR_IDX_ON {index}, {mode}` as again
      with `S_SET_GPR_IDX_ON {index}, {mode}`
        at first(j in just_before(again, indexing_window) if j is S_SET_GPR_IDX_ON) as on
      let off = first(j in between(on, again) if j is S_SET_GPR_IDX_OFF)
      if not any(j in between(on, again):
                   j is S_SET_GPR_IDX_MODE or j.writes($m0)
                   or (uses_vgprs(j) and (not is_indexed_move(j) or off.dominates(j))))
      => erase, for d in again.defs { drop_write(d) },
         for j in each(j in between(on, again) if j is S_SET_GPR_IDX_OFF) { erase j, for d in j.defs { drop_write(d) } }
  }
  run close_bundles()
}

# 4. On gfx940, plain arithmetic can issue while a matrix instruction runs, and packed arithmetic cannot. So in
# that shadow two plain instructions are faster than a packed one.

stop if not func.feature("gfx940-insts")

table unpacked { V_PK_ADD_F32 => V_ADD_F32_e64, V_PK_MUL_F32 => V_MUL_F32_e64, V_PK_FMA_F32 => V_FMA_F32_e64 }

def waits_for_matrix(i: inst) =
  i.VALU and (i.TRANS or i.IsDOT or is_mfma(i) or i.VOP3P and not i.IsMAI
              or i is V_QSAD_PK_U16_U8_e64 | V_MQSAD_PK_U16_U8_e64 | V_MQSAD_U32_U8_e64)

# A source's modifiers stand just before it, and say for each half of the result which half to read.
def is_source(o: operand) = o == o.inst.src0 or o == o.inst.src1 or o == o.inst.src2
def half(source: operand, select: int) =
  if source.reg then source.part(if source.prev.imm & select == 0 then sub0 else sub1) else source
def sign(source: operand, negate: int) = if (source.prev.imm or 0) & negate == 0 then 0 else modifier_neg
def overwrites_own_source(i: inst) =
  any(o in i.uses if is_source(o): same(half(o, modifier_op_sel_hi), i.result.part(sub0)))

def ends_shadow(i: inst, mfma: inst) =
  not i.next or i.isTerminator or any(o in i.operands: o.reg.overlaps(mfma.result))
  or (if unpacked(i.opcode) then overwrites_own_source(i) else waits_for_matrix(i))
def shadow(mfma: inst) =
  each(j after (if mfma.next then mfma) within mfma.issue_cycles - 3
       by (if unpacked(j.opcode) then 2 else j.issue_cycles)
       until ends_shadow(j, mfma) if not ends_shadow(j, mfma))

action compute_half(i: inst, index: subreg, select: int, negate: int) {
  before i `{i.result}.{index} = {unpacked(i.opcode)} clamp: {i.clamp},
              src0_modifiers: {sign(i.src0, negate)}, src0: {half(i.src0, select)},
              src1_modifiers: {sign(i.src1, negate)}, src1: {half(i.src1, select)},
              src2_modifiers: {sign(i.src2, negate)}, src2: {half(i.src2, select)}, ...` as new,
  inherit(new, i)
}

rules unpack {
  in_halves: inst i
    => compute_half(i, sub0, modifier_op_sel, modifier_neg),
       compute_half(i, sub1, modifier_op_sel_hi, modifier_neg_hi), erase
}

rewrite {
  in_shadow: inst mfma if is_mfma(mfma) => then unpack(each(j in shadow(mfma) if unpacked(j.opcode)))
}

# Tests

test "one instruction is not worth a branch" gfx1100 {
    bb.0:
  -   S_CBRANCH_EXECZ %bb.2
    bb.1:
      $vgpr0 = V_MOV_B32_e32 0
    bb.2:
      S_ENDPGM 0, implicit $vgpr0
}

test "a message is sent even without lanes, so the branch stays" gfx1100 {
  bb.0:
    S_CBRANCH_EXECZ %bb.2
  bb.1:
    S_SENDMSG 1
  bb.2:
    S_ENDPGM 0
}

test "a compare needs no masking" gfx1100 {
    bb.0:
      V_CMP_EQ_U32_e32 0, $vgpr0
  -   $vcc_lo = S_AND_B32 $exec_lo, $vcc_lo
      S_CBRANCH_VCCNZ %bb.2
    bb.1:
      S_SENDMSG 1
    bb.2:
      S_ENDPGM 0
}
