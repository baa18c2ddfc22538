pass post-RA-hazard-rec "Inserts the wait states and waits that the hardware leaves to software"

import hazards

test "what stands between the two counts towards the five wait states" gfx900 {
    $sgpr0 = V_READFIRSTLANE_B32 $vgpr0
    $vgpr1 = V_MOV_B32_e32 0
  + S_NOP 3
    $vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 0, 0
}

test "from gfx10 on the hardware waits itself" gfx1100 {
  $sgpr0 = V_READFIRSTLANE_B32 $vgpr0
  $vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 0, 0
}
