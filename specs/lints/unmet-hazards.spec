pass lint-hazards "Warns of each hazard that lacks its wait states or its wait"

# It runs the rows of post-RA-hazard-rec, with their remedies turned into warnings.

import hazard-terms

action only_warn() { set func.only_warns }
run only_warn()

import hazards

test "one S_NOP is too few" gfx900 {
    $sgpr0 = V_READFIRSTLANE_B32 $vgpr0
    S_NOP 0
    $vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 0, 0
  ! warning: VMEM reads an SGPR that VALU wrote: this needs 4 more wait states after V_READFIRSTLANE_B32
}

test "five wait states are enough" gfx900 {
  $sgpr0 = V_READFIRSTLANE_B32 $vgpr0
  S_NOP 4
  $vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 0, 0
}
