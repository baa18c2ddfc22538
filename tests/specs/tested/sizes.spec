pass sizes "Prints the size of each instruction, which is to be that of llvm-mc's encoding"

print inst i if i is not S_ENDPGM: "{i.bytes}"

test "sizes that depend on the generation" gfx700 {
    $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
  ! print: 4
    $sgpr2 = S_LOAD_DWORD_IMM_ci $sgpr0_sgpr1, 4096, 0
  ! print: 8
    $sgpr3 = V_READLANE_B32 $vgpr0, 1
  ! print: 4
    $vgpr1 = V_INTERP_MOV_F32 2, 0, 0
  ! print: 4
}

test "sizes that depend on the generation" gfx900 {
    $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
  ! print: 8
    $sgpr3 = V_READLANE_B32 $vgpr0, 1
  ! print: 8
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
  ! print: 8
    EXP 0, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15
  ! print: 8
}

test "sizes that depend on the generation" gfx1200 {
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
  ! print: 12
    $vgpr3 = BUFFER_LOAD_DWORD_VBUFFER_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, 0, 0
  ! print: 12
    $vgpr4, $vgpr5 = V_DUAL_FMAAK_F32_X_MOV_B32_e32_gfx12 $vgpr0, $vgpr1, 1092616192, $vgpr1
  ! print: 12
}
