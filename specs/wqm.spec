pass si-wqm "Turns helper lanes on for derivatives and off for stores, and lowers kills"

# A pixel shader takes derivatives across a quad of 2x2 pixels, so it must also run the pixels of a quad
# that lie outside the triangle. These helper lanes must have no effect. The pass works out which lanes
# each instruction needs, and switches $exec between four modes:
#
#   exact       the lanes that are on and hold a live pixel
#   wqm         those and their helpers: whole quad mode
#   strict_wqm  whole quads, even the lanes that control flow has turned off
#   strict_wwm  the whole wave

import machine
import constants

flags Mode { exact, wqm, strict_wqm, strict_wwm }
def strict = strict_wqm | strict_wwm

run refresh_and_split_live_ranges()
run leave_ssa()

# 1. Where demand starts

def has_derivatives = func.cc == amdgpu_ps and func.feature("extended-image-insts")
def blends_two_sources(i: inst) = i.EXP and i.tgt is export_dual_source(0) | export_dual_source(1)
def exact_only(i: inst) = i.DisableWQM or blends_two_sources(i)
def loads_parameter(i: inst) = i is LDS_PARAM_LOAD | DS_PARAM_LOAD | LDS_DIRECT_LOAD | DS_DIRECT_LOAD
def is_kill(i: inst) = i is SI_KILL_I1_TERMINATOR | SI_KILL_F32_COND_IMM_TERMINATOR | SI_DEMOTE_I1
def writes_wqm_output(i: inst) =
  func.attribute("amdgpu-ps-wqm-outputs") != none and i.result.physical and is_vector(i.result.class)

solve {
  fact inst.own        : Mode   # the mode that it must run in
  fact inst.of_sources : Mode   # the mode that its operands must be computed in
  fact inst.refuses    : Mode   # modes that it never runs in; a reader that asks for one gets undefined lanes
  fact func.modes      : Mode
  fact func.kills      : bool
  fact func.queries    : bool

  derivative: inst i if i.WQM and has_derivatives      => i.of_sources += wqm
  whole_quad: inst i if i is WQM                       => i.own += wqm
  output:     inst i if writes_wqm_output(i)           => i.own += wqm
  whole_wave: inst i if i is STRICT_WWM                => i.of_sources += strict_wwm
  shuffle:    inst i if i is STRICT_WQM                => i.of_sources += strict_wqm
  blend:      inst i if blends_two_sources(i)          => i.of_sources += strict_wqm
  parameter:  inst i if loads_parameter(i)             => i.own += strict_wqm
  in_use:     inst i                                   => func.modes += i.own | i.of_sources

  effect:     inst i if exact_only(i)                  => i.refuses += wqm | strict, func.modes += exact
  # Its active lanes come from the ordinary code before it, so strict demand ends here.
  boundary:   inst i if i is V_SET_INACTIVE_B32        => i.refuses += strict

  kill:       inst i if is_kill(i)                     => func.kills += true
  query:      inst i if i is SI_PS_LIVE | SI_LIVE_MASK => func.queries += true
}

def leaves_exact = func.modes - exact != none

# 2. Where it spreads

# Helper lanes that later code needs must take the same branches, and keep what they put in scratch memory.
def steers(i: inst) = i.isTerminator or (i.VM_CNT and i.mayStore)

# The first lane that is on may be a helper. So what reads it either runs in exact mode, where the shader is
# done with helpers and must go there anyway, or has its source computed with them.
def reads_first_lane(i: inst) = i is V_READFIRSTLANE_B32 and func.modes has wqm

# A branch on $vcc asks whether any lane that is on has its bit set, and helpers vote too.
def takes_vote(i: inst) = i is S_AND_B@ | S_ANDN2_B@ and i.operand(0) is $vcc@ and i.src0 is $exec@

solve if func.modes has exact and any(i in func.insts: reads_first_lane(i)) {
  fact inst.before_effect : bool
  last_effect: inst i if exact_only(i) => i.preceding.before_effect += true
  earlier:     inst i                  => i.preceding.before_effect += i.before_effect
}

solve if leaves_exact {
  fact inst.asked     : Mode   # by itself, or by the readers of its results
  fact inst.needs     : Mode
  fact inst.later     : Mode   # by the code that follows it
  fact block.on_entry : Mode
  fact block.on_exit  : Mode

  seeds:     inst i if i.own | i.of_sources => i.asked += i.own, sources(i).asked += i.of_sources
  granted:   inst i                         => i.needs += i.asked - i.refuses

  # Along values.
  operands:  inst i                                       => sources(i).asked += i.needs
  inactive:  inst i if i is V_SET_INACTIVE_B32            => i.src1.inputs.inst.asked += strict_wwm
  soft:      inst i if i is SOFT_WQM | V_SET_INACTIVE_B32 => i.asked += func.modes & wqm
  steering:  inst i if steers(i)                          => i.asked += i.later & wqm
  one_lane:  inst i if reads_first_lane(i) and (i.later has wqm or not i.before_effect)
               => sources(i).asked += wqm
  vote:      inst i if i.later has wqm and takes_vote(i)  => sources(i).asked += wqm

  # Along control flow. A strict mode never outlasts its block, and both ends of an edge are in one mode.
  helpers:   inst i if i.needs has wqm => i.prev.later += wqm, i.block.on_entry += wqm
  effects:   inst i if exact_only(i)   => i.block.on_entry += exact
  backward:  inst i                    => i.prev.later += i.later
  provide:   block b                   => b.preds.on_exit += b.on_entry
  accept:    block b                   => b.succs.on_entry += b.on_exit
  through:   block b                   => b.on_entry += b.on_exit, b.last.later += b.on_exit
}

# 3. The mask that the shader starts with

fact inst.launches : bool   # it sets that mask
fact inst.resumes  : bool   # it follows the pseudo that asked for that

action launched_by(pseudo: inst, launch: inst) { set launch.launches, set pseudo.next.resumes, erase pseudo }

# That happens before anything else in the block, but for the copy of an argument that counts the lanes.
def local_copy(input: operand) =
  only(d in input.inputs if d.inst is COPY and d.inst.block == input.inst.block).inst

rewrite {
  count_first: `SI_INIT_EXEC_FROM_INPUT {input}, _` with copy = local_copy(input) if copy.prev
    => move copy to copy.block.start
}

def lane_count_bits = 7

rewrite {
  # A literal has only the low half of a mask.
  wide_mask: `SI_INIT_EXEC {mask}, implicit-def $exec` as i
    if @ == 64 and (mask.imm < least_inline or mask.imm > 0xffffffff)
    => at i.block.start `$exec = S_MOV_B64_IMM_PSEUDO {mask}` as launch, launched_by(i, launch)

  must constant_mask: `SI_INIT_EXEC {mask}, implicit-def $exec` as i
    => at i.block.start `$exec@ = S_MOV_B@ {mask}` as launch, launched_by(i, launch)

  # S_BFM cannot make a mask of the wave's full width.
  must counted_mask: `SI_INIT_EXEC_FROM_INPUT {input}, {shift}, implicit-def $exec` as i
    => at local_copy(input).after or i.block.start
         `{lane_count: sgpr_32} = S_BFE_U32 {input}, {bit_field(shift.imm & (2 * @ - 1), lane_count_bits)}
          $exec@ = S_BFM_B@ {lane_count}, 0
          S_CMP_EQ_U32 killed {lane_count}, {@}
          $exec@ = S_CMOV_B@ -1` as launch,
       launched_by(i, launch)

  must full_mask: `{result} = SI_INIT_WHOLE_WAVE implicit-def $exec` as i
    => at i.block.start `{launched: lane_mask} = S_OR_SAVEEXEC_B@ -1, implicit-def $exec` as launch,
       replace result by launched, launched_by(i, launch)
}

# The live mask holds the pixels that are neither helpers nor killed. Where nothing changes that, $exec does.
let live_mask =
  if func.kills or func.modes has wqm or (func.queries and leaves_exact) then new_reg(lane_mask) else $exec@

fact func.opening : inst   # the shader's own first instruction, if nothing sets the mask before it

action open(here: place) {
  if here == func.entry.after_phis { set func.opening = here.next },
  at here `{live_mask} = COPY $exec@` as copy, set copy.refuses = wqm | strict,
  if func.modes == wqm { at here `$exec@ = S_WQM_B@ $exec@` }
}

# The live mask is read where the pseudo stood, unless code before that may need it, or may need helper lanes.
def cannot_wait(i: inst) = is_kill(i) or i is SI_PS_LIVE | SI_LIVE_MASK or (func.modes has wqm and reads_exec(i))
def where_asked =
  let next = last(i in func.entry.insts if i.resumes) in
  if not any(i in next.earlier: cannot_wait(i)) then next.before

run open(where_asked or last(i in func.entry.insts if i.launches).after or func.entry.after_phis)
  if live_mask.virtual

rewrite {
  must live_lanes: `{result} = SI_PS_LIVE | SI_LIVE_MASK` => `{result} = COPY {live_mask}`

  # A scalar has no lanes to protect, so a plain copy does, in any mode.
  must strict_scalar: `{result} = STRICT_WWM | STRICT_WQM _` as i if result.class.banks != vgpr
    => set i.opcode = COPY, set result.early_clobber = false,
       for u in i.implicit_operands { if u is $exec { remove_operand(u) } }
}

# 4. Switching modes

# V_SET_INACTIVE matters only where strict code reads the result, and the inactive lanes are given a value.
def fills_inactive(i: inst) =
  i is V_SET_INACTIVE_B32 and i.asked & strict != none and not (i.src1.undef and i.src1_modifiers is 0)

def allowed(i: inst) =
  if not (i.isTerminator or reads_exec(i))                                then exact | wqm | strict
  else if i.refuses has wqm or (i.isBranch and i.later == exact)          then exact
  else if steers(i) and i.later has wqm                                   then wqm
  else if i.needs has strict_wwm or fills_inactive(i)                     then strict_wwm
  else if i.needs has strict_wqm                                          then strict_wqm
  else if i.needs has wqm                                                 then wqm
  else if i == func.opening and func.modes has wqm                        then wqm
  else if reads_first_lane(i) and i.before_effect and not i.later has wqm then exact
  else exact | wqm

# Strict whole quads are those of the lanes that are on. Inside a branch, a quad may have only helpers on.
def allowed_beneath(i: inst) = if i.needs has wqm and i.block != func.entry then wqm else exact | wqm

def starts_in(b: block) = if b != func.entry and b.on_entry has wqm then wqm else exact
def ends_in(b: block) = if b.on_exit has wqm then wqm else b.on_exit or exact | wqm

action to_exact(here: place, saved: reg) {
  let ends_block = not here.next or here.next.prev.isTerminator,
  let saving_and = if ends_block then S_AND_SAVEEXEC_B@_term else S_AND_SAVEEXEC_B@,
  let plain_and = if ends_block then S_AND_B@_term else S_AND_B@,
  if saved { at here `{saved} = {saving_and} {live_mask}, implicit-def $exec` }
  else     { at here `$exec@ = {plain_and} $exec@, {live_mask}` }
}

action to_wqm(here: place, saved: reg) {
  if saved { at here `$exec@ = COPY {saved}` }
  else     { at here `$exec@ = S_WQM_B@ $exec@` }
}

action enter_strict(here: place, mode: Mode, saved: reg) {
  at here `{saved} = {if mode == strict_wwm then ENTER_STRICT_WWM else ENTER_STRICT_WQM} -1, implicit-def $exec`
}

action leave_strict(here: place, mode: Mode, saved: reg) {
  at here `$exec@ = {if mode == strict_wwm then EXIT_STRICT_WWM else EXIT_STRICT_WQM} {saved}`
}

# Saves and restores $scc, so that a switch can go between the two copies.
action shelter_scc(here: place) {
  at here `{saved: sreg_32_xm0} = COPY $scc
           $scc = COPY {saved}`
}

fact inst.mode       : Mode   # that it runs in
fact inst.outer_mask : reg    # in a strict mode, holds the mask to go back to

action runs_in(i: inst, in_mode: Mode, saved: reg) { set i.mode = in_mode, if saved { set i.outer_mask = saved } }

# A switch may go anywhere between the two instructions that need it, best where $scc is dead. C searches for that gap.
extern place_switches(
  allowed: def(inst): Mode, allowed_beneath: def(inst): Mode, later: def(inst): Mode,
  starts_in: def(block): Mode, ends_in: def(block): Mode, acts_without_lanes: def(inst): bool, mask_class: class,
  to_exact: action(place, reg), to_wqm: action(place, reg),
  enter_strict: action(place, Mode, reg), leave_strict: action(place, Mode, reg),
  shelter_scc: action(place), runs_in: action(inst, Mode, reg))

when leaves_exact and func.modes != wqm {
  run place_switches(allowed, allowed_beneath, later, starts_in, ends_in, acts_without_lanes, lane_mask,
                     to_exact, to_wqm, enter_strict, leave_strict, shelter_scc, runs_in)

  # A switch may have saved $scc after what was its last read. llc clears all such flags, and so does this.
  rewrite { last_read: inst i if i.SALU for u in i.uses if u.killed and u is $scc => set u.killed = false }
}

# 5. Kills and copies

def has_helpers(i: inst) = i.mode == wqm or func.modes == wqm

# Takes lanes out of the live mask, and ends the wave if none is left.
action retire(kill: inst, victims: value) {
  before kill `{live_mask} = S_ANDN2_B@ {live_mask}, {victims}
               SI_EARLY_TERMINATE_SCC0`
}

action narrow_exec(kill: inst, operation: opcode, mask: value) {
  before kill `$exec@ = {operation} $exec@, {mask}` as update, end_block(update)
}

# A kill keeps the lanes where `x CONDITION limit` holds. `limit COMPARE x` finds the others.
table failing_compare {
  cond_oeq | cond_eq => V_CMP_NEQ_F32_e64,  cond_ueq => V_CMP_LG_F32_e64,
  cond_ogt | cond_gt => V_CMP_NLT_F32_e64,  cond_ugt => V_CMP_GE_F32_e64,
  cond_oge | cond_ge => V_CMP_NLE_F32_e64,  cond_uge => V_CMP_GT_F32_e64,
  cond_olt | cond_lt => V_CMP_NGT_F32_e64,  cond_ult => V_CMP_LE_F32_e64,
  cond_ole | cond_le => V_CMP_NGE_F32_e64,  cond_ule => V_CMP_LT_F32_e64,
  cond_one | cond_ne => V_CMP_NLG_F32_e64,  cond_une => V_CMP_EQ_F32_e64,
  cond_o             => V_CMP_U_F32_e64,    cond_uo  => V_CMP_O_F32_e64
}

def copy_for(result: operand, source: operand) = if source.reg then COPY else move_for(result.class)

rewrite {
  must kill_nothing: `SI_KILL_I1_TERMINATOR | SI_DEMOTE_I1 {condition}, {fatal}, implicit-def $exec` as i
    if condition.imm != none and not same(condition, fatal)
    => if not i.next and count(i.block.succs) == 1 { before i `S_BRANCH {first(i.block.succs)}` }, erase

  must kill_by_mask: `SI_KILL_I1_TERMINATOR | SI_DEMOTE_I1 {condition}, {fatal}` as i
    => if not condition.reg {
         retire(i, $exec@)
       } else if fatal is 0 {
         before i `{failed: lane_mask} = S_ANDN2_B@ $exec@, {condition}`, retire(i, failed)
       } else {
         retire(i, condition)
       },
       if i is SI_DEMOTE_I1 and has_helpers(i) {
         # A demoted lane goes on as a helper for as long as its quad has a live one.
         before i `{quads: lane_mask} = S_WQM_B@ {live_mask}`, narrow_exec(i, S_AND_B@_term, quads)
       } else if not condition.reg {
         before i `$exec@ = S_MOV_B@_term 0` as update, end_block(update)
       } else if not has_helpers(i) {
         narrow_exec(i, S_AND_B@_term, live_mask)
       } else {
         narrow_exec(i, if fatal is 0 then S_AND_B@_term else S_ANDN2_B@_term, condition)
       },
       erase

  must kill_by_compare: `SI_KILL_F32_COND_IMM_TERMINATOR {x}, {limit}, {condition}` as i
    let compare = failing_compare(condition.imm)
    => if x.class.banks == vgpr { before i `{compare.getVOPe32} {limit}, {x}` }
       else                     { before i `$vcc@ = {compare} 0, {limit}, 0, {x}, 0` },
       retire(i, $vcc@), narrow_exec(i, S_ANDN2_B@_term, $vcc@), erase

  must fill_inactive: `_ = V_SET_INACTIVE_B32 _, _, _, _, {active}` as i if fills_inactive(i)
    => set i.outer_mask.class = lane_mask_operand, set active.reg = i.outer_mask

  must modified: inst i if i is V_SET_INACTIVE_B32 and not i.src0_modifiers is 0
    => report error "this V_SET_INACTIVE_B32 becomes a copy, which cannot apply its source modifiers"

  must ignore_inactive: `{result} = V_SET_INACTIVE_B32 _, {source}, _, _, _` as i
    => `{result} = {copy_for(result, source)} {source}, {i.implicit_operands}`

  must quad_copy: `{result} = WQM | SOFT_WQM {source}` as i => set i.opcode = copy_for(result, source)

  # A move, since a copy might be merged with its source, whose inactive lanes are in use.
  must strict_half: `{result} = STRICT_WWM | STRICT_WQM {source}` if result.class.bits == 16
    => `early-clobber {result} = V_MOV_B16_t16_e64 0, {source}, 0`
  must strict_copy: `{result} = STRICT_WWM | STRICT_WQM _` as i => set i.opcode = move_for(result.class)
}

rewrite if live_mask.virtual {
  last_mask: func => for d in each(d in live_mask.defs if not any(d.readers)) { set d.dead }
}

# Tests

test "helpers are on for the sample's coordinate, and off for the store" gfx1100 amdgpu_ps {
  + %6 = COPY $exec_lo
  + $exec_lo = S_WQM_B32 $exec_lo
    %1 = V_NOT_B32_e32 %0
  + $exec_lo = S_AND_B32 $exec_lo, %6
    %4 = IMAGE_SAMPLE_V1_V1_gfx11 %1, %2, %3, 1, 0, 0, 0, 0, 0, 0, 0, 0 :: (load (s32), addrspace 8)
    BUFFER_STORE_DWORD_OFFEN_exact %4, %0, %5, 0, 0, 0, 0
}

test "code for the whole wave" gfx1100 amdgpu_cs {
  + %3 = ENTER_STRICT_WWM -1
    %1 = V_MOV_B32_e32 1
  - early-clobber %2:vgpr_32 = STRICT_WWM %1
  + $exec_lo = EXIT_STRICT_WWM %3
  + early-clobber %2 = V_MOV_B32_e32 %1
}
