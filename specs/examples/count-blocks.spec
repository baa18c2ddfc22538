pass count-blocks "Counts how many lanes run each block, in a new global for each function"

import constants

# -validate then allows its atomics.
option adds_effects = true

# Run it on code in SSA form. The host reads `NAME.counts`: 32 bits for each block, by its number.
stop if not func.ssa or not feature("flat-global-insts")

let counts = new_global("{func.name}.counts", 4 * (max(func.blocks.number) + 1))

# Lanes come back on at an SI_END_CF, so the count follows those.
def start(b: block) = last(i in b.insts if i is SI_END_CF).after or b.after_phis

rewrite {
  must count: block b let counter = counts.displaced(4 * b.number) => at start(b) `
    {address: sreg_64} = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) {counter},
                                              target-flags(amdgpu-rel32-hi) {counter}, implicit-def dead $scc
    {zero: vgpr_32} = V_MOV_B32_e32 0
    {one: vgpr_32} = V_MOV_B32_e32 1
    GLOBAL_ATOMIC_ADD_SADDR {zero}, {one}, {address}, 0, 0` as add,
    describe_access(add, global_space)
}

test "each lane adds one" gfx1100 {
  + %0 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @test.counts, target-flags(amdgpu-rel32-hi) @test.counts
  + %1 = V_MOV_B32_e32 0
  + %2 = V_MOV_B32_e32 1
  + GLOBAL_ATOMIC_ADD_SADDR %1, %2, %0, 0, 0 :: (load store monotonic (s32), addrspace 1)
    S_ENDPGM 0
}
