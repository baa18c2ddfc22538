# What the rows of hazards.spec for gfx10 and later need, where it takes more than a line.

import hazard-terms

def is_wait(i: inst) =
  i is S_WAITCNT | S_WAITCNT_VSCNT | S_WAITCNT_VMCNT | S_WAITCNT_EXPCNT | S_WAITCNT_LGKMCNT | S_WAIT_IDLE
def waits_for_zero(i: inst) = i.sdst is $sgpr_null and i.simm16.imm == 0

# V_CMPX and V_PERMLANE. A V_NOP would be dropped before it could part them.

action move_onto_itself(x: inst, y: inst, hazard: string) {
  if func.only_warns { warn(x, hazard, "a VALU instruction other than V_NOP") }
  else if y.src0.undef { before y `dead {y.src0.reg} = V_MOV_B32_e32 undef {y.src0.reg}` }
  else { before y `{y.src0.reg} = V_MOV_B32_e32 killed {y.src0.reg}` }
}

# SMEM reads. Any real SALU instruction ends the hazard: either it is independent of the load and takes long enough,
# or a wait for the load stands before it.

def implied_scalar_result(i: inst) = first(d in i.defs if d.implicit and is_scalar(d.class))
def scalar_result(i: inst) =
  if i is V_READLANE_B32 | V_READFIRSTLANE_B32 then i.vdst else i.sdst or implied_scalar_result(i)

def lgkmcnt_field = 0x3f00
def ends_smem_reads(i: inst) =
  if i is S_WAITCNT then i.simm16.imm & lgkmcnt_field == 0
  else if i is S_WAITCNT_LGKMCNT then waits_for_zero(i)
  else i.SALU and not i.SOPP and not is_wait(i) and i is not S_SETVSKIP | S_VERSION

action insert_scalar_nop(x: inst, y: inst, hazard: string) {
  if func.only_warns { warn(x, hazard, "an SALU instruction") } else { before y `$sgpr_null = S_MOV_B32 0` }
}

# LDS and VMEM across a branch

def uses_lds(i: inst) = i.DS or is_lds_dma(i)
def orders_memory(i: inst) = is_memory(i) or i is S_WAITCNT_VSCNT and waits_for_zero(i)

action wait_for_stores(x: inst, y: inst, hazard: string) {
  if func.only_warns { warn(x, hazard, "an S_WAITCNT_VSCNT 0") } else { before y `S_WAITCNT_VSCNT undef $sgpr_null, 0` }
}

# Loads of parameters. `waitvdst` is how many VALU instructions may still be under way. A transcendental one
# finishes out of turn, which makes any count but 0 meaningless.

def largest_waitvdst = 15
def valus_under_way(y: inst) =
  each(x before y within largest_waitvdst by valus(x)
         until is_memory(x) or x.EXP or x.VALU and touches(x, y.result) if x.VALU)

action let_valus_run(x: inst, y: inst, n: int, hazard: string) {
  if not func.only_warns { set y.waitvdst = n }
  else if x and y.waitvdst.imm > n { warn(x, hazard, "a waitvdst of at most {n}") }
}

# Partial forwarding, in wave64 on gfx11:
#
#     a = VALU;  $exec = SALU;  b = VALU;  y reads a and b
#
# with at most two VALU instructions between the writes of a and b, and four between that of b and y.

def sets_exec(i: inst) = i.SALU and i.writes($exec)
def valu_writes(i: inst, u: operand) = i.VALU and i.writes(u.reg)
def split_by_exec(y: inst) =
  first(b before y within 5 by valus(b) until drains_valu(b) or b.VALU and feeds(b, y, vgpr)
          if b.VALU and feeds(b, y, vgpr):
    first(u in inputs_of(y) if u.class.banks == vgpr and not b.writes(u.reg):
      first(e before b within 3 by valus(e) until drains_valu(e) or sets_exec(e) or valu_writes(e, u) if sets_exec(e):
        first(a before e within e.slack by valus(a) until drains_valu(a) if valu_writes(a, u)))))

# A transcendental result on gfx11 is ready after six VALU instructions, or two more of its kind.

def last_trans(y: inst, n: int) = each(x before y within n by valus(x) until x.TRANS or drains_valu(x) if x.TRANS)
def unfinished_trans(y: inst) =
  first(x in last_trans(y, 6):
    if feeds(x, y, vgpr) then x else first(z in last_trans(x, x.slack - 1) if feeds(z, y, vgpr)))

# WMMA. On gfx1250 vector instructions run beside one, for a time that is counted in VALU instructions.

def multiplies(i: inst, o: operand) = meets(i.src0, o) or meets(i.src1, o) or i.IsSWMMAC and meets(i.src2, o)

def shadow(x: inst) = x.passes / (if x.IsSWMMAC then 4 else 2)
def wmmas_before(y: inst) = each(x in within_valus(y, 9) if x.IsXDLWMMA)
def missing_after_wmma(x: inst, y: inst) =
  (if y.IsXDLWMMA then (if multiplies(y, x.vdst) then shadow(x) + 1)
   else if not is_wmma(y) and (feeds_any(x, y) or any(d in results_of(y): meets(d, x.vdst) or multiplies(x, d)))
   then shadow(x))
  - x.distance

# Lane masks, in wave64 on gfx11. VALU keeps a copy of an SGPR that it has read as a mask, and a later reader may get
# that and not the next value. The write is waited for at once, since nearly always a reader is near.

def may_be_mask(o: operand) =
  o.reg.overlaps($vcc)
  or not o.implicit and is_scalar(o.class) and not o.reg.overlaps($exec)
     and o is not $m0 | $sgpr_null | $sgpr_null64 | $scc
def reads_sgpr(i: inst) = any(u in i.uses: may_be_mask(u))

flags MaskSource { implied, third }
table mask_of {
  V_CNDMASK_B32_e32 | V_CNDMASK_B16_t16_e32 | V_CNDMASK_B16_fake16_e32
  | V_CNDMASK_B32_dpp | V_CNDMASK_B16_t16_dpp | V_CNDMASK_B16_fake16_dpp
  | V_ADDC_U32_e32 | V_SUBB_U32_e32 | V_SUBBREV_U32_e32 | V_ADDC_U32_dpp | V_SUBB_U32_dpp | V_SUBBREV_U32_dpp
  | V_DIV_FMAS_F32_e64 | V_DIV_FMAS_F64_e64 => implied,
  V_CNDMASK_B32_e64 | V_CNDMASK_B16_t16_e64 | V_CNDMASK_B16_fake16_e64
  | V_CNDMASK_B32_e64_dpp | V_CNDMASK_B16_t16_e64_dpp | V_CNDMASK_B16_fake16_e64_dpp
  | V_ADDC_U32_e64 | V_SUBB_U32_e64 | V_SUBBREV_U32_e64
  | V_ADDC_U32_e64_dpp | V_SUBB_U32_e64_dpp | V_SUBBREV_U32_e64_dpp => third,
}
def mask_read_by(i: inst) =
  let source = mask_of(i.opcode) in if source then (if source == implied then $vcc else i.src2.reg)

# An earlier write has had its own wait.
def mask_reader_since(y: inst, d: operand, half: reg) =
  first(x before y until x.writes(half) and any(e in x.defs: may_be_mask(e) and e.reg.overlaps(half))
          if mask_read_by(x).overlaps(d.reg))
def mask_reader(y: inst, d: operand) = first(half in d.reg.units: mask_reader_since(y, d, half))

def is_drained_in_time(y: inst, field: int) =
  y.next and drains(first(z after y until not z.next if drains(z, field) or reads_sgpr(z)), field)

# Earlier waits of this kind can sink into the new one, if no SGPR is read on the way.
def mask_fields = sa_sdst | va_sdst | va_vcc
def sinking_waits(y: inst) =
  each(w before y until reads_sgpr(w) or not w.prev
         if y.prev and w is S_WAITCNT_DEPCTR and ~w.simm16.imm & no_wait & ~mask_fields == 0
            and not w.bundle and not reads_sgpr(y))
def sunk(y: inst, field: int) = if any(w in sinking_waits(y): w.simm16.imm & field != field) then field else 0

def depctr_bytes = 4

action drain_afterwards(x: inst, y: inst, field: int, hazard: string) {
  if func.only_warns {
    report warning "{hazard}: this needs an S_WAITCNT_DEPCTR {no_wait & ~field} to follow it",
    report note at x "this is the reader"
  } else {
    after y `S_WAITCNT_DEPCTR {no_wait & ~(field | sunk(y, sa_sdst) | sunk(y, va_sdst) | sunk(y, va_vcc))}`,
    for w in sinking_waits(y) { erase w },
    # An offset that is added to the result of S_GETPC counts the bytes between the two, which the wait has added to.
    if first(y.bundle.members) is S_GETPC_B64 {
      for o in each(m in y.bundle.members if y.dominates(m) and m != y).operands {
        if o.is_global { set o = o.displaced(depctr_bytes) }
      }
    }
  }
}

# Exports. On gfx11.5 a shader runs at a raised priority, and drops it after each run of exports.

def raised = 2
def may_export = func.cc is not amdgpu_kernel | amdgpu_cs | amdgpu_cs_chain | amdgpu_cs_chain_preserve
# A function that is called runs at its caller's priority.
def needs_raised_priority(y: inst) =
  y.EXP and func.cc is not amdgpu_gfx | amdgpu_gfx_whole_wave
  or y is S_ENDPGM | S_ENDPGM_SAVED | S_ENDPGM_ORDERED_PS_DONE | SI_RETURN_TO_EPILOG
     and any(i in func.insts: i.isCall and not i.isReturn)

action drop_priority(y: inst) {
  if func.only_warns { report warning "the last of a run of exports needs an S_SETPRIO 0 to follow it" }
  else if y.next is S_ENDPGM {
    after y `S_SETPRIO 0
             S_NOP 0
             S_NOP 0`
  } else {
    after y `S_SETPRIO 0
             S_WAITCNT_EXPCNT $sgpr_null, 0
             S_NOP 0
             S_NOP 0
             S_SETPRIO {raised}`
  }
}

# Hardware registers of gfx1250

def is_status(id: int) = id is hwreg_status | hwreg_private_state | hwreg_private_exceptions | hwreg_user_exceptions

# The base of scratch memory is a copy of $sgpr102 and $sgpr103, which ten more writes of SGPRs bring up to date.
def sgpr_writes(i: inst) = if (i.SALU or i.VALU) and any(d in i.defs: is_scalar(d.class)) then 1
def unfinished_write(y: inst, r: reg) =
  first(x before y within 10 by sgpr_writes(x) until drains(x, sa_sdst | va_sdst) if x.writes(r))
def unfinished_scratch_base(y: inst) =
  (if y.reads($src_flat_scratch_base_lo) or is_getreg(y) and hwreg_id(y) == hwreg_scratch_base_low
     then unfinished_write(y, $sgpr102))
  or (if y.reads($src_flat_scratch_base_hi) or is_getreg(y) and hwreg_id(y) == hwreg_scratch_base_high
     then unfinished_write(y, $sgpr103))

# Tests

test "a transcendental result is read at once" gfx1100 in post-RA-hazard-rec {
    $vgpr1 = V_RCP_F32_e32 $vgpr0
  + S_WAITCNT_DEPCTR 3999
    $vgpr2 = V_MOV_B32_e32 $vgpr1
}
