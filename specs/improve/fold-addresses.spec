pass fold-addresses "Computes base + index * size in one instruction, or lets the access do it"

# llc extends the index to 64 bits, shifts it, and adds it to the base in two halves: four instructions, and a
# fifth on gfx9, which has to copy the base's upper half to a VGPR.

import values

def is_scalar_value(o: operand) = is_scalar(o.class)
def is_zero(o: operand) = constant(behind(o)) == 0
def is_sign_of(high: operand, low: operand) =
  let shift = definer(behind(high)) in
  shift is V_ASHRREV_I32_e64 | V_ASHRREV_I32_e32 and shift.src0 is 31 and same(behind(shift.src1), behind(low))

def is_wide_shift(i: inst) = i is V_LSHLREV_B64_e64 | V_LSHLREV_B64_pseudo_e64

# The lower half of the sum whose upper half this instruction computes.
def lower_add(upper: inst) =
  let lower = upper.src2.reg.definition.inst in
  if upper is V_ADDC_U32_e64 and lower is V_ADD_CO_U32_e64 and not (upper.has_modifiers or lower.has_modifiers)
  then lower

action use_scalar_base(access: inst, low: operand, high: operand, offset: operand) {
  `{base: sreg_64} = REG_SEQUENCE {low}, %subreg.sub0, {high}, %subreg.sub1
   {access.opcode.getGlobalSaddrOp} saddr: {base}, vaddr: {offset}, ...{access}` as new, inherit(new, access)
}

# 1. A global access can add a 32-bit offset in each lane to a base in SGPRs. gfx1250 gives that offset a sign.

def is_only_an_address(r: reg) = all(u in r.uses: u == u.inst.vaddr and u.inst.opcode.getGlobalSaddrOp)

rewrite if not func.feature("gfx1250-insts") {
  added_in_halves: inst access if access.opcode.getGlobalSaddrOp and is_only_an_address(access.vaddr.reg)
    with upper = definer(piece(definer(access.vaddr), sub1)) with lower = lower_add(upper)
    if same(piece(definer(access.vaddr), sub0), lower.vdst) and in_same_loop(upper, access)
    for zero in sources_of(upper) if is_zero(zero)
    with high = behind(other_source(upper, zero)) if is_scalar_value(high)
    for offset in sources_of(lower) if offset.class is vgpr_32
    with low = behind(other_source(lower, offset)) if is_scalar_value(low)
    => use_scalar_base(access, low, high, offset)

  test "a base in SGPRs and an offset without sign" gfx1030 {
      %2, %3 = V_ADD_CO_U32_e64 %0.sub0:sreg_64, %1, 0
      %4, %5 = V_ADDC_U32_e64 %0.sub1, 0, %3, 0
      %6:vreg_64 = REG_SEQUENCE %2, %subreg.sub0, %4, %subreg.sub1
    - %7:vgpr_32 = GLOBAL_LOAD_DWORD %6, 16, 0
    + %8 = REG_SEQUENCE %0.sub0, %subreg.sub0, %0.sub1, %subreg.sub1
    + %7 = GLOBAL_LOAD_DWORD_SADDR %8, %1, 16, 0
      S_ENDPGM 0, implicit %7
  }
}

# 2. A multiply-add takes a 32-bit index, with or without a sign, and a 64-bit base.

def multiply_add(is_signed: bool) =
  if func.feature("mad-intra-fwd-bug") then (if is_signed then V_MAD_I64_I32_gfx11_e64 else V_MAD_U64_U32_gfx11_e64)
  else if is_signed then V_MAD_I64_I32_e64 else V_MAD_U64_U32_e64

# The instruction that computes both halves.
def definer_of_pair(low: operand, high: operand) =
  if low.subreg is sub0 and high.subreg is sub1 and low.reg == high.reg then low.reg.definition.inst

# The multiplier runs at a quarter of the rate, so it pays only where the shift goes too, and for two bases at most.
def is_only_added(shift: inst, upper: inst) =
  in_same_loop(shift, upper) and count(shift.result.uses) <= 4
  and all(u in shift.result.uses: u.inst is V_ADD_CO_U32_e64 | V_ADDC_U32_e64)

def pair_class = if func.feature("gfx90a-insts") then vreg_64_align2 else vreg_64

action add_scaled(upper: inst, low: operand, high: operand, index: operand, size: int, is_signed: bool) {
  let factor = new_reg(vgpr_32),
  let is_scalar_base = is_scalar_value(behind(low)) and is_scalar_value(behind(high)),
  let base = new_reg(if is_scalar_base then sreg_64 else pair_class),
  if is_scalar_base { before upper `{base} = REG_SEQUENCE {behind(low)}, %subreg.sub0, {behind(high)}, %subreg.sub1` }
  else { before upper `{base} = REG_SEQUENCE {low}, %subreg.sub0, {high}, %subreg.sub1` },
  before upper `{factor} = V_MOV_B32_e32 {size}
                {sum: pair_class}, dead {_carry: lane_mask} = {multiply_add(is_signed)} {index}, {factor}, {base}, 0`,
  replace lower_add(upper).result by sum.part(sub0), replace upper.result by sum.part(sub1),
  erase upper, erase lower_add(upper)
}

# LLVM extends an index and shifts it left, or else puts it in the upper half and shifts it right.
def half_of_source(shift: inst, half: subreg) = piece(definer(shift.src1), half)

def index_in(shift: inst) =
  let low = half_of_source(shift, sub0) in
  let high = half_of_source(shift, sub1) in
  if is_wide_shift(shift) then (if is_zero(high) or is_sign_of(high, low) then low)
  else if shift is V_ASHRREV_I64_e64 and is_zero(low) then high

def has_sign(shift: inst) = not (is_wide_shift(shift) and is_zero(half_of_source(shift, sub1)))
def scale_log2(shift: inst) = if is_wide_shift(shift) then shift.src0.imm else 32 - shift.src0.imm

rewrite {
  scaled_index: inst upper with lower = lower_add(upper) if not any(upper.sdst.reg.uses)
    for high in sources_of(upper) for low in sources_of(lower)
    with shift = definer_of_pair(behind(low), behind(high)) with index = index_in(shift)
    if scale_log2(shift) >= 0 and scale_log2(shift) <= 30 and is_only_added(shift, upper)
    if other_source(lower, low).reg and other_source(upper, high).reg
    => add_scaled(upper, other_source(lower, low), other_source(upper, high), index, 1 << scale_log2(shift),
                  has_sign(shift))

  test "an index with a sign" gfx1030 {
      %2 = V_ASHRREV_I32_e64 31, %1
      %3:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %2, %subreg.sub1
      %4 = V_LSHLREV_B64_e64 2, %3
    - %5, %6 = V_ADD_CO_U32_e64 %0.sub0:vreg_64, %4.sub0, 0
    - %7, %8 = V_ADDC_U32_e64 %0.sub1, %4.sub1, %6, 0
    - S_ENDPGM 0, implicit %5, implicit %7
    + %9 = REG_SEQUENCE %0.sub0, %subreg.sub0, %0.sub1, %subreg.sub1
    + %10 = V_MOV_B32_e32 4
    + %11, dead %12 = V_MAD_I64_I32_e64 %1, %10, %9, 0
    + S_ENDPGM 0, implicit %11.sub0, implicit %11.sub1
  }
}

# 3. gfx942 adds 64 bits at once, and can read the base from SGPRs. llc copies it to VGPRs first.

rewrite {
  copied_base: inst add if add is V_LSHL_ADD_U64_e64
    with low = behind(piece(definer(add.src2), sub0)) with high = behind(piece(definer(add.src2), sub1))
    if is_scalar_value(low) and is_scalar_value(high) and not is_scalar_value(add.src2)
    => before add `{base: sreg_64} = REG_SEQUENCE {low}, %subreg.sub0, {high}, %subreg.sub1`, set add.src2 = base

  test "the base stays in SGPRs" gfx942 {
      %2:vgpr_32 = COPY %0.sub0:sreg_64
      %3:vgpr_32 = COPY %0.sub1
      %4:vreg_64_align2 = REG_SEQUENCE %2, %subreg.sub0, %3, %subreg.sub1
    - %5 = V_LSHL_ADD_U64_e64 %1, 2, %4
    + %6:sreg_64 = REG_SEQUENCE %0.sub0, %subreg.sub0, %0.sub1, %subreg.sub1
    + %5 = V_LSHL_ADD_U64_e64 %1, 2, %6
  }
}

test "an index without a sign" gfx1100 {
    %2 = V_MOV_B32_e32 0
    %3:vreg_64 = REG_SEQUENCE %1:vgpr_32, %subreg.sub0, %2, %subreg.sub1
    %4 = V_LSHLREV_B64_e64 4, %3
  - %5, %6 = V_ADD_CO_U32_e64 %0.sub0:vreg_64, %4.sub0, 0
  - %7, %8 = V_ADDC_U32_e64 %0.sub1, %4.sub1, %6, 0
  - S_ENDPGM 0, implicit %5, implicit %7
  + %9 = REG_SEQUENCE %0.sub0, %subreg.sub0, %0.sub1, %subreg.sub1
  + %10 = V_MOV_B32_e32 16
  + early-clobber %11, dead %12 = V_MAD_U64_U32_gfx11_e64 %1, %10, %9, 0
  + S_ENDPGM 0, implicit %11.sub0, implicit %11.sub1
}

test "an index that comes down from the upper half" gfx900 {
    %2 = V_MOV_B32_e32 0
    %3:vreg_64 = REG_SEQUENCE %2, %subreg.sub0, %1:vgpr_32, %subreg.sub1
    %4 = V_ASHRREV_I64_e64 30, %3
  - %5, %6 = V_ADD_CO_U32_e64 %0.sub0:vreg_64, %4.sub0, 0
  - %7, %8 = V_ADDC_U32_e64 %0.sub1, %4.sub1, %6, 0
  - S_ENDPGM 0, implicit %5, implicit %7
  + %9 = REG_SEQUENCE %0.sub0, %subreg.sub0, %0.sub1, %subreg.sub1
  + %10 = V_MOV_B32_e32 4
  + %11, dead %12 = V_MAD_I64_I32_e64 %1, %10, %9, 0
  + S_ENDPGM 0, implicit %11.sub0, implicit %11.sub1
}
