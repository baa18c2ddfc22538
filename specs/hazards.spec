# The hazards that the hardware leaves to software. post-RA-hazard-rec mends them, and lint-hazards warns of them.
#
# Each clause is a row of the table in an ISA manual: the second instruction `y`, how many wait states must lie
# between it and the first, `x`, and what the two share. The rows are tried in order at each instruction, and see what
# earlier ones inserted.

import constants
import hazard-terms
import hazards-matrix
import hazards-rdna

# A percentage of each MFMA's time to leave idle before the next, so that other waves get the matrix unit.
option mfma_padding_ratio = 0

run open_bundles()
import hazards-shift

# A clause is checked only from its second result on, so one with the first result may have spoilt it already.
def started_badly(x: inst) =
  clobbers(x, x) or not any(first(clause_of(x)).defs) and any(z in clause_of(x): clobbers(x, z))
def spoils_replay(x: inst, y: inst) =
  any(x.defs) and (y.mayStore or clobbers(x, y) or clobbers(y, y) or started_badly(x))
  or clobbers(y, x) and any(z in clause_of(y): any(z.defs))

def reads_m0_early(y: inst) =
  func.generation >= 8
  and (y is S_SENDMSG | S_SENDMSGHALT | S_TTRACEDATA | DS_ORDERED_COUNT or y.GWS or y.DS and y.gds.imm == 1)
  or func.generation == 9
  and (y.VINTRP or is_lds_dma(y) or y.VALU and y.reads($lds_direct)
       or y is S_MOVRELS_B32 | S_MOVRELS_B64 | S_MOVRELD_B32 | S_MOVRELD_B64 | DS_READ_ADDTID_B32 | DS_WRITE_ADDTID_B32)

# A store reads data past its first 64 bits late, unless an SGPR offset has held it up.
def late_data(x: inst) =
  if x.mayStore and (x.FLAT or (x.MUBUF or x.MTBUF) and not x.soffset.reg) and x.vdata.class.bits > 64 then x.vdata

# Its result is shifted into a part of the register, which is too late to be forwarded.
def writes_part(x: inst) =
  x.SDWA and x.dst_sel and x.dst_sel.imm != sdwa_dword
  or x.VALU and x.op_sel and x.src0_modifiers.imm & modifier_result_hi > 0
  or x is V_CVT_SR_FP8_F32_e64 | V_CVT_SR_BF8_F32_e64 | V_CVT_SR_FP8_F32_e64_dpp | V_CVT_SR_BF8_F32_e64_dpp
        | V_CVT_SCALEF32_SR_FP8_F32_e64 | V_CVT_SCALEF32_SR_FP8_F16_e64 | V_CVT_SCALEF32_SR_FP8_BF16_e64
        | V_CVT_SCALEF32_SR_BF8_F32_e64 | V_CVT_SCALEF32_SR_BF8_F16_e64 | V_CVT_SCALEF32_SR_BF8_BF16_e64
     and x.src2_modifiers.imm & modifier_op_sel > 0
  or x is V_CVT_SCALEF32_SR_PK_FP4_F32_e64 | V_CVT_SCALEF32_SR_PK_FP4_F16_e64 | V_CVT_SCALEF32_SR_PK_FP4_BF16_e64

def may_be_valu(i: inst) = i.VALU or is_inline_asm(i)
def uses_vgprs(y: inst) = y.VALU or is_memory(y) or y.EXP

# For speed only. Few instructions cause a hazard far ahead, so those mark what follows them within that distance,
# their shadow, and an unmarked instruction need not look back. Later insertions only lengthen distances.
fact inst.in_shadow   : bool
fact reg.is_read_late : bool   # by some instruction that a write can overtake

action cast_shadow(x: inst, n: int) { for y in each(y after x within n by wait_states(y)) { set y.in_shadow } }
action cast_vector_shadow(x: inst, n: int) { for y in each(y after x within n by valus(y)) { set y.in_shadow } }
action reads_late(r: reg) { for part in r.units { if not part.is_read_late { set part.is_read_late } } }

# A walk may stop at an earlier instruction that is like its start, since that has had any wait that it needs. This keeps
# a long run of them linear.
def was_visited(x: inst, y: inst) = x.block == y.block and x.dominates(y)

def has_wave64_hazards = func.generation == 11 and @ == 64

rewrite if feature("mai-insts") or func.generation is 10 | 11 {
  mfma:  inst x if is_mfma(x)                                   => cast_shadow(x, longest_mfma)
  dot:   inst x if cdna2 and x.IsDOT                            => cast_shadow(x, 3)
  trans: inst x if feature("valu-trans-use-hazard") and x.TRANS => cast_vector_shadow(x, 6)
  exec:  inst x if has_wave64_hazards and sets_exec(x)          => cast_vector_shadow(x, 8)
  mask:  inst x if has_wave64_hazards with mask = mask_read_by(x) => reads_late(mask)
  load:  inst x if feature("vmem-to-scalar-write-hazard") and is_memory(x)
                   or feature("smem-to-vector-write-hazard") and x.SMRD
           => for u in x.uses { if not is_vector(u.class) { reads_late(u.reg) } }
}

when func.generation < 10 {
  rewrite all {
    replay: inst y if func.may_replay and (y.SMRD or is_vmem(y))
      for x in clause_of(y) if spoils_replay(x, y)
        => lacks(y, 1, x, "a clause that XNACK cannot replay")

    # Scalar registers
    sgpr_to_smem: inst y if func.generation == 6 and y.SMRD
      for x in within(y, 4) if (x.VALU or x.SALU and y.IsBufferSMRD) and any(u in y.uses: x.writes(u.reg))
        => pad(x, y, "SMEM reads an SGPR that was just written")
    sgpr_to_vmem: inst y if func.generation >= 8 and is_vmem(y)
      for x in within(y, 5) if x.VALU and any(u in y.uses if not is_vector(u.class): x.writes(u.reg))
        => pad(x, y, "VMEM reads an SGPR that VALU wrote")
    sgpr_to_lane: inst y if y is V_READLANE_B32 | V_WRITELANE_B32
      for x in within(y, 4) if x.VALU and x.writes(y.src1.reg)
        => pad(x, y, "the lane is an SGPR that VALU wrote")
    vcc_to_div: inst y if y is V_DIV_FMAS_F32_e64 | V_DIV_FMAS_F64_e64
      for x in within(y, 4) if x.VALU and x.writes($vcc)
        => pad(x, y, "V_DIV_FMAS reads a $vcc that VALU wrote")
    m0: inst y if reads_m0_early(y)
      for x in within(y, 1) if x.SALU and x.writes($m0)
        => pad(x, y, "$m0 is read early, and SALU wrote it")

    # Hardware registers
    setreg: inst y if is_getreg(y) or is_setreg(y)
      for x in within(y, if is_setreg(y) and func.generation < 8 then 1 else 2)
      if is_setreg(x) and hwreg_id(x) == hwreg_id(y)
        => pad(x, y, "a hardware register was just set")
    trap_return: inst y if func.generation >= 8 and y is S_RFE_B64
      for x in within(y, 1) if is_setreg(x) and hwreg_id(x) == hwreg_trap_status
        => pad(x, y, "TRAPSTS was just set")

    # Vector registers
    vgpr_to_dpp: inst y if y.DPP
      for x in within(y, 2) if any(u in y.uses if u.class.banks == vgpr: x.writes(u.reg))
        => pad(x, y, "DPP reads a VGPR that was just written")
    exec_to_dpp: inst y if y.DPP
      for x in within(y, 5) if x.VALU and x.writes($exec)
        => pad(x, y, "DPP follows a VALU write of $exec")
    store_data: inst y if func.generation > 6 and may_be_valu(y)
      for x in within(y, if cdna3 then 2 else 1) with data = late_data(x)
      if overwrites(y, data) or is_inline_asm(y) and y.writes(data.reg)
        => pad(x, y, "the data of a wide store is overwritten")

    # CDNA 3 issues vector instructions sooner, and forwards less
    trans_result: inst y if cdna3 and y.VALU and not y.TRANS
      for x in within(y, 1) if x.TRANS and feeds_any(x, y)
        => pad(x, y, "a transcendental result is not forwarded")
    partial_result: inst y if cdna3 and may_be_valu(y)
      for x in within(y, 1)
      if writes_part(x) and touches(y, x.vdst.reg) or is_inline_asm(x) and any(d in x.defs: touches(y, d.reg))
        => pad(x, y, "a write to part of a VGPR is not forwarded")
    sgpr_to_valu: inst y if cdna3 and y.VALU
      if any(u in y.uses: u.class.banks == sgpr and (not u.implicit or u.reg.overlaps($vcc)))
      for x in within(y, 2) if x.VALU and (feeds(x, y, sgpr) or x.writes($vcc) and y.reads($vcc))
        => pad(x, y, "VALU reads an SGPR that VALU wrote")
    vgpr_to_lane: inst y if cdna3 and y is V_READLANE_B32 | V_READFIRSTLANE_B32
      for x in within(y, 1) if x.VALU and x.writes(y.src0.reg)
        => pad(x, y, "a lane is read of a VGPR that VALU wrote")
    exec_to_lane: inst y if cdna3 and y is V_READLANE_B32 | V_READFIRSTLANE_B32 | V_WRITELANE_B32
      for x in within(y, 4) if x.VALU and x.writes($exec)
        => pad(x, y, "a lane is accessed after a VALU write of $exec")
    vgpr_to_permlane: inst y if gfx950 and is_permlane(y)
      for x in within(y, 2) if x.VALU and feeds(x, y, vgpr)
        => pad(x, y, "V_PERMLANE reads a VGPR that VALU wrote")
    exec_to_permlane: inst y if gfx950 and is_permlane(y)
      for x in within(y, 4) if is_cmpx(x)
        => pad(x, y, "V_PERMLANE follows V_CMPX")

    # Dot products. One may accumulate onto the result of its own kind at once.
    dot_result: inst y if cdna2 and uses_vgprs(y) and not is_mfma(y) and y.in_shadow
      for x in within(y, 3) if x.IsDOT
      if (if x.opcode == y.opcode then feeds_factor(x, y) else feeds_any(x, y) or overwrites(y, x.vdst))
        => pad(x, y, "a dot product is not finished")

    # The matrix unit
    mfma_result: inst y if (y.IsMAI or cdna2 and uses_vgprs(y)) and y.in_shadow
      with n = max(x in mfmas_before(y): missing_after_mfma(x, y)) if n > 0
        => lacks(y, n, argmax(x in mfmas_before(y): missing_after_mfma(x, y)), "an MFMA still uses the register")
    exec_to_mfma: inst y if is_mfma(y) or gfx908 and y is V_ACCVGPR_WRITE_B32_e64
      for x in within(y, 4) if (x.VALU or gfx908 and is_inline_asm(x)) and x.writes($exec)
        => pad(x, y, "the matrix unit follows a VALU write of $exec")
    valu_to_mfma: inst y if cdna2 and is_mfma(y)
      for x in within(y, 2) if x.VALU and not is_mfma(x) and not x.IsDOT and feeds_any(x, y)
        => pad(x, y, "an MFMA reads what VALU wrote")
    dgemm_to_fma: inst y if cdna2 and y is V_FMA_F64_e64 | V_FMAC_F64_e32 | V_FMAC_F64_e64 | V_FMAC_F64_dpp
      for x in within(y, 2) if x.IsDGEMM
        => pad(x, y, "an MFMA of doubles holds the multiplier")
    dgemm_between: inst y if gfx90a and is_memory(y) and y.in_shadow and any(z in within(y, 1): z.IsDGEMM)
      for x in within(y, 2) if x.VALU and (feeds(x, y, vgpr) or feeds(x, y, agpr))
        => pad(x, y, "an MFMA of doubles hides a VALU write from memory")
    idle_mfma: inst y if is_mfma(y) and mfma_padding_ratio > 0 and not info("occupancy").number < 2
      for x in mfmas_before(y)
        => lacks(y, x.passes * mfma_padding_ratio.min(100) / 100 - x.distance, x, "MFMAs are to be padded")

    # gfx908 moves values to and from AGPRs through the matrix unit
    valu_to_matrix: inst y if gfx908 and y.IsMAI and y is not V_ACCVGPR_READ_B32_e64
      for x in within(y, 2) if may_be_valu(x) and feeds(x, y, vgpr)
        => pad(x, y, "the matrix unit reads a VGPR that VALU wrote")
    agpr_to_source: inst y if gfx908 and y.IsMAI
      for x in within(y, 3) if x is V_ACCVGPR_WRITE_B32_e64
      if feeds_factor(x, y) or meets(x.vdst, y.vdst) and is_agpr_move(y)
        => pad(x, y, "an AGPR was just written")
    agpr_to_accumulator: inst y if gfx908 and is_mfma(y)
      for x in within(y, 1) if x is V_ACCVGPR_WRITE_B32_e64 and meets(x.vdst, y.src2)
        => pad(x, y, "an accumulator was just written")
    agpr_to_memory: inst y if gfx908 and is_memory(y)
      for x in within(y, 2) if x is V_ACCVGPR_READ_B32_e64 and feeds(x, y, vgpr)
        => pad(x, y, "memory reads a VGPR that came from an AGPR")
    move_between: inst y if gfx908 and is_memory(y) and any(z in within(y, 1): is_agpr_move(z))
      for x in within(y, 2) if x.VALU and not x.IsMAI and feeds(x, y, vgpr)
        => lacks(y, 1, x, "an AGPR move hides a VALU write from memory")

    nops: inst y with states = y.missing => insert_nops(y, states)
  }
} else {
  # From gfx10 on the hardware checks dependences itself. What is left are the cases that it misses.
  rewrite all {
    replay: inst y if func.may_replay and y.SMRD
      for x in clause_of(y) if spoils_replay(x, y)
        => lacks(y, 1, x, "a clause that XNACK cannot replay")
    long_image: inst y if feature("nsa-to-vmem-bug") and (y.MUBUF or y.MTBUF) and y.offset.imm & 6 > 0
      for x in within(y, 1) if x.MIMG and x.vaddr5
        => pad(x, y, "a buffer offset follows an image with many addresses")
    denormal_mode: inst y if func.generation == 10 and y is S_DENORM_MODE
      for x in each(x before y within 3 by wait_states(x) until x.VALU or is_wait(x))
      if is_vmem(x) and x.FPAtomic
        => pad(x, y, "an atomic has yet to read the denormal mode")

    # Writes that overtake reads
    vmem_reads_sgpr: inst y if feature("vmem-to-scalar-write-hazard") and (y.SALU or y.SMRD)
      if y.result.units.is_read_late
      with x = first(x before y until x.VALU or drains_all(x) or drains(x, vm_vsrc)
                                    or (x.SALU or x.SMRD) and x.result == y.result and was_visited(x, y)
                       if is_memory(x) and x.reads(y.result))
        => drain(x, y, vm_vsrc, "a scalar write overtakes a read by VMEM or LDS")
    cmpx_to_permlane: inst y if feature("vcmpx-permlane-hazard") and is_permlane(y)
      with x = first(x before y until x.VALU and x is not V_NOP_e32 | V_NOP_e64 | V_NOP_sdwa if is_cmpx(x))
        => move_onto_itself(x, y, "V_PERMLANE follows V_CMPX")
    smem_reads_sgpr: inst y if feature("smem-to-vector-write-hazard") and y.VALU
      with d = scalar_result(y) if d.reg.units.is_read_late
      with x = first(x before y until ends_smem_reads(x) or x.VALU and scalar_result(x).reg == d.reg and was_visited(x, y)
                       if x.SMRD and x.reads(d.reg))
        => insert_scalar_nop(x, y, "a VALU write overtakes a read by SMEM")
    exec_is_read: inst y if feature("vcmpx-exec-war-hazard") and y.VALU and y.writes($exec)
      with x = first(x before y until x.VALU and (x.sdst or implied_scalar_result(x)) or drains(x, sa_sdst)
                                    or x.VALU and x.writes($exec) and was_visited(x, y)
                       if not x.VALU and x.reads($exec))
        => drain(x, y, sa_sdst, "a VALU write of $exec overtakes a read")
    lds_and_vmem: inst y if feature("lds-branch-vmem-war-hazard") and is_memory(y)
      for branch in each(z before y until orders_memory(z) if z.isBranch)
      with x = first(x before branch until orders_memory(x) if is_memory(x) and uses_lds(x) != uses_lds(y))
        => wait_for_stores(x, y, "LDS and VMEM accesses pass each other at a branch")

    # A load of parameters from LDS says itself what it waits for
    valu_to_lds_direct: inst y if y.LDSDIR
      let x = first(x in valus_under_way(y) if touches(x, y.result))
      let n = if any(z in valus_under_way(y): z.TRANS) then 0
              else first(z in valus_under_way(y) if z == x: z.distance) or largest_waitvdst
      if y.waitvdst.imm != n
        => let_valus_run(x, y, n, "an LDS parameter load overtakes VALU")
    memory_to_lds_direct: inst y if y.LDSDIR and y.waitvsrc.imm != 0
      with x = first(x before y until x.VALU or x.EXP or drains_all(x) or drains(x, vm_vsrc)
                                    or x.LDSDIR and (x.waitvsrc.imm == 0 or x.result == y.result and was_visited(x, y))
                       if is_memory(x) and touches(x, y.result))
        => if func.generation < 12 or func.only_warns {
             drain(x, y, vm_vsrc, "an LDS parameter load overtakes VMEM or LDS")
           } else { set y.waitvsrc = 0 }

    # Results that are not forwarded
    partial_forwarding: inst y if has_wave64_hazards and y.VALU and y.in_shadow with x = split_by_exec(y)
        => drain(x, y, va_vdst, "two sources were written on either side of a change of $exec")
    trans_result: inst y if feature("valu-trans-use-hazard") and y.VALU and y.in_shadow with x = unfinished_trans(y)
        => drain(x, y, va_vdst, "a transcendental result is not ready")
    beside_trans: inst y if gfx1250 and y.VALU and not y.TRANS
      for x in within_valus(y, 1) if x.TRANS and (feeds_any(x, y) or any(u in inputs_of(x): meets(u, y.vdst)))
        => insert_vector_nops(x, y, 1, "a transcendental still uses the register")
    wmma_result: inst y if is_wmma(y)
      for x in within_valus(y, 1) if is_wmma(x) and multiplies(y, x.vdst)
        => insert_vector_nops(x, y, 1, "a WMMA multiplies the result of the one before")
    beside_wmma: inst y if gfx1250 and y.VALU and not is_lds_dma(y)
      with n = max(x in wmmas_before(y): missing_after_wmma(x, y)) if n > 0
      with worst = argmax(x in wmmas_before(y): missing_after_wmma(x, y))
        => insert_vector_nops(worst, y, n, "a WMMA still uses the register")
    mask_is_read: inst y if has_wave64_hazards and (y.SALU or y.VALU)
      with d = first(d in y.defs if may_be_mask(d)) if d.reg.units.is_read_late with x = mask_reader(y, d)
      let field = if y.SALU then sa_sdst else if d.reg.overlaps($vcc) then va_vcc else va_sdst
      if not is_drained_in_time(y, field)
        => drain_afterwards(x, y, field, "an SGPR is written that VALU read as a lane mask")

    # On gfx11.5, a wave must run at a raised priority and drop it after each run of exports
    entry_priority: inst y if feature("required-export-priority") and may_export and needs_raised_priority(y)
      and not (func.entry.first is S_SETPRIO and func.entry.first.simm16.imm >= raised)
        => if func.only_warns { report warning "a shader that exports must start with S_SETPRIO {raised}" }
           else { at func.entry.start `S_SETPRIO {raised}` }
    low_priority: inst y if feature("required-export-priority") and may_export and y is S_SETPRIO
      and y.simm16.imm < raised and not (y.simm16.imm == 0 and y.prev.EXP)
        => if func.only_warns { report warning "a shader that may export must keep a priority of {raised} or more" }
           else { set y.simm16 = y.simm16.imm + raised }
    last_export: inst y if feature("required-export-priority") and may_export and y.EXP
      and not y.next.EXP and not (y.next is S_SETPRIO and y.next.simm16.imm == 0)
        => drop_priority(y)

    # gfx1250
    status_read: inst y if gfx1250 and is_getreg(y) and is_status(hwreg_id(y))
      and not any(x in within(y, 1): drains(x, all_fields))
        => if func.only_warns { report warning "a read of the wave's status needs an S_WAITCNT_DEPCTR 0 before it" }
           else { before y `S_WAITCNT_DEPCTR 0` }
    before_arrival: inst y if y is DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 and not drains(y.prev, vm_vsrc)
        => drain(y.prev, y, vm_vsrc, "an arrival at a barrier must run alone")
    after_arrival: inst y if y is DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 and not drains(y.next, vm_vsrc)
        => if func.only_warns { drain(y, y, vm_vsrc, "an arrival at a barrier must run alone") }
           else { after y `S_WAITCNT_DEPCTR {no_wait & ~vm_vsrc}` }
    scratch_base: inst y if gfx1250 with x = unfinished_scratch_base(y)
        => drain(x, y, sa_sdst | va_sdst, "the base of scratch memory is not forwarded")
    mode_write: inst y if gfx1250 and is_setreg(y) and y.simm16.imm == hwreg(hwreg_mode, 0, 1)
      and count(x in within(y, 2) if x is V_NOP_e32) < 2
        => insert_vector_nops(y.prev, y, 2, "MODE is set while VALU may use it")

    nops: inst y with states = y.missing => insert_nops(y, states)
  }
}

# Tests

test "DPP reads a VGPR that was just written" gfx900 in post-RA-hazard-rec {
    $vgpr0 = V_NOT_B32_e32 $vgpr0
  + S_NOP 1
    $vgpr1 = V_MOV_B32_dpp $vgpr1, $vgpr0, 177, 15, 15, 0
}
