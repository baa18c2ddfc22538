# Runs in place of machine-scheduler. Loads that come in one burst leave the matrix unit idle and fill the
# registers, so this spreads them over the gaps between matrix instructions.
pass interleave "Schedules with loads interleaved among matrix instructions"

import opcode-groups

extern schedule(priority: def(inst): int, follows: def(inst): inst, precedes: def(inst): inst)

def is_matrix(i: inst) = is_mfma(i) or is_wmma(i)
def is_load(i: inst) = i.mayLoad and not i.mayStore and not i.SMRD

# Each block's matrix instructions, as a list.
fact inst.prev_matrix : inst
fact inst.next_matrix : inst
fact block.last_matrix : inst
fact block.free_gap : inst

rewrite {
  chain: inst m if is_matrix(m) let b = m.block =>
    if b.last_matrix { set b.last_matrix.next_matrix = m } else { set b.free_gap = m },
    set m.prev_matrix = b.last_matrix,
    set b.last_matrix = m
}

# A load is to go in the gap after this matrix instruction.
fact inst.gap : inst

def consumer(load: inst) = first(m in load.readers if is_matrix(m) and m.block == load.block)

rewrite {
  # An operand is fetched two matrix instructions before it is needed.
  operand: inst load if is_load(load) and load.DS =>
    set load.gap = consumer(load).prev_matrix.prev_matrix.prev_matrix
  # The loads for later iterations take one gap each.
  prefetch: inst load if is_load(load) and not consumer(load) with m = load.block.free_gap =>
    set load.gap = m,
    set load.block.free_gap = m.next_matrix
}

def priority(i: inst) = if is_matrix(i) then 1 else 0
def gap_end(i: inst) = i.gap.next_matrix

run schedule(priority, gap, gap_end)

test "the loads part" gfx942 {
  + %4 = V_MFMA_F32_4X4X1F32_vgprcd_e64 %1, %1, 0, 0, 0, 0
    %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
  + %5 = V_MFMA_F32_4X4X1F32_vgprcd_e64 %1, %1, %4, 0, 0, 0
    %3 = GLOBAL_LOAD_DWORD %0, 4, 0 :: (load (s32), addrspace 1)
  - %4 = V_MFMA_F32_4X4X1F32_vgprcd_e64 %1, %1, 0, 0, 0, 0
  - %5 = V_MFMA_F32_4X4X1F32_vgprcd_e64 %1, %1, %4, 0, 0, 0
    %6 = V_MFMA_F32_4X4X1F32_vgprcd_e64 %1, %1, %5, 0, 0, 0
}
