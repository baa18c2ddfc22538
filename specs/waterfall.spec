# A waterfall loop, for code that needs in SGPRs what may differ from lane to lane:
#
#   entry:   save $exec, and $scc if it is live
#   header:  read the operands from the first active lane; turn off the lanes whose operands differ
#   body:    the code; turn on the lanes that are still waiting, and repeat if there are any
#   rest:    restore $scc and $exec
#
# C calls these actions in their order. The body runs from `top` to `bottom`. The new instructions take their
# source position from the operand that comes first.

import machine

fact inst.alike : reg   # at the top of a body: the lanes that agree with the first in all that was compared

action open_loop(_varying: operand, top: inst, bottom: inst) {
  if $scc.live_at(top.before) {
    before top `{condition: sreg_32} = S_CSELECT_B32 1, 0`,
    after bottom `S_CMP_LG_U32 killed {condition}, 0, implicit-def $scc`
  },
  before top `{entered: lane_mask_operand} = S_MOV_B@ $exec@`,
  after bottom `$exec@ = S_MOV_B@ {entered}`
}

# Once for each word or pair of words. `leading` is what the first active lane has in `own`.
action compare_lanes(_varying: operand, top: inst, leading: value, own: value, words: int) {
  let compare = if words == 2 then V_CMP_EQ_U64_e64 else V_CMP_EQ_U32_e64,
  before top `{equal: lane_mask_operand} = {compare} {leading}, {own}`,
  if top.alike {
    before top `{both: lane_mask_operand} = S_AND_B@ {top.alike}, {equal}, implicit-def $scc`,
    set top.alike = both
  } else {
    set top.alike = equal
  }
}

action pick_lanes(_varying: operand, top: inst, bottom: inst) {
  before top `{waiting: lane_mask_operand} = S_AND_SAVEEXEC_B@ killed {top.alike},
                                                                implicit-def $exec, implicit-def $scc`,
  after bottom `$exec@ = S_XOR_B@_term $exec@, {waiting}, implicit-def $scc`,
  set top.alike = none
}

# C has split the blocks by now, so the branch back can name the header.
action close_loop(narrowed: operand, header: block) { after narrowed.inst `SI_WATERFALL_LOOP {header}` }

test "an offset that may differ from lane to lane" gfx1100 in fix-sgpr-copies {
  - %2:sreg_32 = COPY %1:vgpr_32
  - %3 = BUFFER_LOAD_DWORD_OFFSET %0, %2, 0, 0, 0
  + %4:sreg_32_xm0_xexec = S_MOV_B32 $exec_lo
  + bb.1:
  + %5 = V_READFIRSTLANE_B32 %1
  + %6:sreg_32_xm0_xexec = V_CMP_EQ_U32_e64 %5, %1
  + %7:sreg_32_xm0_xexec = S_AND_SAVEEXEC_B32 %6
  + bb.2:
  + %3 = BUFFER_LOAD_DWORD_OFFSET %0, %5, 0, 0, 0
  + $exec_lo = S_XOR_B32_term $exec_lo, %7
  + SI_WATERFALL_LOOP %bb.1
  + bb.3:
  + $exec_lo = S_MOV_B32 %4
}
