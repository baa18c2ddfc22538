# How one scalar instruction moves to the vector unit: first `prepare`, then `expand`.
#
# An expansion says what is computed, and leaves the rest to the C that calls it. That gives the result its
# vector class, makes the operands of the new instructions legal, and queues the result's readers. It also
# queues each new scalar instruction that names a VGPR, so an expansion may go by simpler scalar steps.

import machine
import copies
import register-banks
import vector-forms

def vgprs_like(r: reg) = vgpr.class_for(r.class.bits)
def in_vgprs(u: operand) = u.class.banks == vgpr

# Conditions
#
# The scalar unit keeps a condition in $scc, and the vector unit in a lane mask. When the writer of $scc
# moves, the operands that read it name the mask instead, until their own instructions move.

def scc_write(i: inst) = first(d in i.defs if d is $scc)
def condition(i: inst) = first(u in i.implicit_operands if u.use and not u is $mode | $exec | $exec_lo)
def scc_is_read(i: inst) = any(scc_write(i).readers)

def spreads_scc(i: inst) = i is COPY or (i is S_CSELECT_B@ and i.src0 is -1 and i.src1 is 0)
def needs_real_scc(i: inst) =
  i.result.physical or is_inline_asm(i) or i is S_CMOV_B32 | S_CMOV_B64 | S_CMOVK_I32

# A reader that only spread $scc over the lanes has nothing left to do. One that cannot take a mask gets
# $scc back from it.
action hand_over(i: inst, mask: reg) {
  for u in scc_write(i).readers {
    if spreads_scc(u.inst) and u.inst.result == mask {
      drop_write(u.inst.operand(0)), erase u.inst
    } else if needs_real_scc(u.inst) {
      before u.inst `dead {_active: lane_mask} = S_AND_B@ {mask}, $exec@, implicit-def $scc`
    } else if spreads_scc(u.inst) {
      replace u.inst.operand(0) by mask, erase u.inst
    } else {
      set u = mask
    }
  }
}

# Carries

def puts_scc_in_vcc(i: inst) = spreads_scc(i) and i.result == $vcc@
def takes_carry(i: inst) = i is S_ADDC_U32 | S_SUBB_U32

# The $scc of a signed sum is its overflow, which the vector unit does not give. Selection uses it as the
# carry of a wide sum, so it counts as one if it is only added to the next word.
def gives_carry(i: inst) =
  i is S_ADD_U32 | S_SUB_U32 or takes_carry(i)
  or i is S_ADD_I32 | S_SUB_I32
     and all(u in scc_write(i).readers: takes_carry(u.inst) or puts_scc_in_vcc(u.inst))

# A sum of several words moves as a whole.
def carry_source(i: inst) =
  let source = if takes_carry(i) and condition(i) is $scc then condition(i).definition.inst in
  if gives_carry(source) then source

# It takes its carry only from $vcc. From gfx10 on there is none for the first word of a sum.
def has_short_form(i: inst) = if takes_carry(i) then condition(i) is $vcc@ else func.generation < 10

def vcc_can_carry(i: inst) =
  not $vcc@.live_at(i.after)
  and all(u in scc_write(i).readers: $vcc@.unchanged(i.after, u.inst.before))

# Preparation

# These set $scc if their result is not zero.
def tests_result(i: inst) =
  i is S_AND_B32 | S_OR_B32 | S_XOR_B32 | S_NAND_B32 | S_NOR_B32 | S_XNOR_B32 | S_ANDN2_B32 | S_ORN2_B32
     | S_AND_B64 | S_OR_B64 | S_XOR_B64 | S_NAND_B64 | S_NOR_B64 | S_XNOR_B64 | S_ANDN2_B64 | S_ORN2_B64
     | S_NOT_B32 | S_LSHL_B32 | S_LSHR_B32 | S_ASHR_I32 | S_BFE_U32 | S_BFE_I32 | S_BCNT1_I32_B32
     | S_NOT_B64 | S_LSHL_B64 | S_LSHR_B64 | S_ASHR_I64 | S_BFE_I64 | S_BCNT1_I32_B64
     | S_ABS_I32 | S_ABSDIFF_I32

def is_pack(i: inst) = i is S_PACK_LL_B32_B16 | S_PACK_LH_B32_B16 | S_PACK_HL_B32_B16 | S_PACK_HH_B32_B16

rules prepare {
  # The test becomes an instruction of its own, which follows as any reader of the result does.
  zero_test: inst i if tests_result(i) and scc_is_read(i)
    let compare = if i.result.class.bits == 64 then S_CMP_LG_U64 else S_CMP_LG_U32
    => after i `{compare} {i.result}, 0, implicit-def $scc`

  # A condition that is still in $scc goes to every lane.
  carry_to_vcc: inst i if takes_carry(i) with scc = condition(i)
    if scc is $scc and not $vcc@.live_at(i.before)
    => before i `$vcc@ = S_CSELECT_B@ -1, 0`, set scc = $vcc@

  copied_condition: inst i if i is S_CSELECT_B32 | S_CSELECT_B64 with scc = condition(i) if scc is $scc
    with `$scc = COPY {source}` at scc.definition.inst
    => before i `{mask: lane_mask_operand} = COPY {source}`, set scc = mask

  condition_to_mask: inst i if i is S_CSELECT_B32 | S_CSELECT_B64 or takes_carry(i)
    with scc = condition(i) if scc is $scc
    => before i `{mask: lane_mask_operand} = S_CSELECT_B@ -1, 0, implicit {scc}`, set scc = mask

  # Only a VGPR has 16-bit parts that a REG_SEQUENCE can take.
  pack_sources: inst i if is_pack(i) and true16
    => for u in each(source in i.explicit_operands if source.index > 0 and not in_vgprs(source)) {
         before i `{moved: vgpr_32} = V_MOV_B32_e32 {u}`, set u = moved
       }
}

# Helpers of the expansions

table on_halves {
  S_AND_B64   => S_AND_B32,   S_OR_B64  => S_OR_B32,  S_XOR_B64  => S_XOR_B32,
  S_NAND_B64  => S_NAND_B32,  S_NOR_B64 => S_NOR_B32, S_XNOR_B64 => S_XNOR_B32,
  S_ANDN2_B64 => S_ANDN2_B32, S_ORN2_B64 => S_ORN2_B32
}
table inverts_result { S_NAND_B32 => S_AND_B32, S_NOR_B32 => S_OR_B32, S_XNOR_B32 => S_XOR_B32 }
table inverts_source { S_ANDN2_B32 => S_AND_B32, S_ORN2_B32 => S_OR_B32 }
table shifts_by { S_LSHL1_ADD_U32 => 1, S_LSHL2_ADD_U32 => 2, S_LSHL3_ADD_U32 => 3, S_LSHL4_ADD_U32 => 4 }
table extends_from { S_SEXT_I32_I8 => 8, S_SEXT_I32_I16 => 16 }
table extracts { S_BFE_U32 => V_BFE_U32_e64, S_BFE_I32 => V_BFE_I32_e64 }
table high_product { S_MUL_U64_U32_PSEUDO => V_MUL_HI_U32_e64, S_MUL_I64_I32_PSEUDO => V_MUL_HI_I32_e64 }

def offset_of(field: operand) = field.imm & 0x3f
def width_of(field: operand) = field.imm >> 16 & 0x7f

def subtract = if func.feature("add-no-carry-insts") then V_SUB_U32_e32 else V_SUB_CO_U32_e32

# Each half of a register gets a register of its own, which can then move to VGPRs by itself.
action copy_halves(reader: inst, spot: place) {
  for u in each(half in reader.uses if half.subreg) {
    at spot `{copy: u.reg.class.part(sub0)} = COPY {u}`, set u = copy
  }
}
rules split_source { one: inst i => copy_halves(i, i.before) }
rules split_sources { both: inst i => copy_halves(i, i.before), copy_halves(i.next, i.before) }

action join_halves(i: inst, low: reg, high: reg, pair: class) {
  before i `{i.result} = REG_SEQUENCE {low}, %subreg.sub0, {high}, %subreg.sub1`,
  set i.result.class = pair,
  erase i
}

# The distance to the first set bit, from those of the two halves. A half without one counts -1, so the
# sum must saturate.
action nearest_bit(i: inst, near: reg, far: reg) {
  if func.feature("add-no-carry-insts") {
    before i `{distance: vgpr_32} = V_ADD_U32_e64 src0: {far}, src1: 32, clamp: 1, ...
              {i.result} = V_MIN_U32_e64 {distance}, {near}`
  } else {
    before i `{capped: vgpr_32} = V_MIN_U32_e32 {-1 - 32}, {far}
              {distance: vgpr_32} = V_ADD_CO_U32_e32 32, {capped}
              {i.result} = V_MIN_U32_e64 {distance}, {near}`
  },
  erase i
}

# llc builds the vector forms of these without their fast-math flags. Later passes read the flags, so keeping them
# would give other code than llc's.
def sheds_flags(i: inst) = i is S_MINIMUM_F32 | S_MAXIMUM_F32 | S_MINIMUM_F16 | S_MAXIMUM_F16

def half_of(u: operand, half: subreg) = if u.class.bits == 16 then u.part(none) else u.part(half)

rules vgpr_sources {
  each_one: inst i => for u in each(source in i.uses if not source.implicit and source.class != vgpr_32) {
    copy_input(u, vgpr_32)
  }
}

rules expand {
  # Copies

  dissolve: `{copy} = COPY {source}` if source.reg.virtual and not source.subreg.offset > 0
    with shared = vgprs_like(copy.reg).common(source.reg.class)
    => replace copy by source.reg, set source.reg.class = shared, erase

  widen: `{copy} = COPY {source}` if true16 and in_vgprs(source) and source.class.bits == 16
    => `{high: vgpr_16} = IMPLICIT_DEF
        {copy} = REG_SEQUENCE {source}, %subreg.lo16, {high}, %subreg.hi16`,
       set copy.reg.class = vgpr_32

  retype_to_agprs: inst i if i is PHI | REG_SEQUENCE | INSERT_SUBREG and i.operand(1).class.banks == agpr
    => set i.result.class = agpr.class_for(i.result.class.bits)

  retype: inst i if only_copies(i) or marks_mode(i) or i is SUBREG_TO_REG
    => set i.result.class = vgprs_like(i.result)

  move: `{result} = S_MOV_B32 | S_MOV_B64 {source}` if source.reg
    => `{result} = COPY {source}`, set result.reg.class = vgprs_like(result.reg)

  # One for one

  xnor: `{result} = S_XNOR_B32 {a}, {b}` if func.feature("dl-insts")
    => `{result} = V_XNOR_B32_e64 {a}, {b}` as made, then vgpr_sources(made)

  compare: `{op} {a}, {b}, implicit-def $scc` as i with form = vector_form(op)
    => `{mask: lane_mask_operand} = {form} {a}, {b}, ...` as made, inherit(made, i), hand_over(i, mask)

  binary: `{result} = {op} {a}, {b}` as i with form = vector_form(op)
    => `{result} = {form} {a}, {b}, ...` as made, if not sheds_flags(i) { inherit(made, i) }

  shift: `{result} = {op} {shifted}, {count}` as i with form = reversed_form(op)
    => `{result} = {form} {count}, {shifted}` as made, inherit(made, i)

  unary: `{result} = {op} {a}` as i with form = vector_form(op)
    => `{result} = {form} {a}, ...` as made, inherit(made, i)

  ternary: `{result} = {op} {a}, {b}, {c}` as i with form = vector_form(op)
    => `{result} = {form} {a}, {b}, {c}, ...` as made, inherit(made, i)

  transcendental: `{result} = {op} {modifiers}, {a}, {clamp}, {omod}` as i with form = vector_form(op)
    => if true16_form(op) == form {
         `{result} = {form} {modifiers}, {a}, {clamp}, {omod}, 0` as made, inherit(made, i)
       } else {
         `{result} = {form} {modifiers}, {a}, {clamp}, {omod}` as made, inherit(made, i)
       }

  # Carries

  short_sum: `{result} = {op} {a}, {b}, implicit-def $scc` as i with form = sum_through_vcc(op)
    if gives_carry(i) and has_short_form(i) and vcc_can_carry(i)
    => `{result} = {form} {a}, {b}, implicit-def $vcc@` as made, inherit(made, i), hand_over(i, $vcc@)

  long_sum: `{result} = {op} {a}, {b}, implicit-def $scc` as i with form = sum_through_mask(op)
    if gives_carry(i)
    => if takes_carry(i) {
         `{result}, {carry: lane_mask_operand} = {form} {a}, {b}, {condition(i).reg}, 0`, hand_over(i, carry)
       } else {
         `{result}, {carry: lane_mask_operand} = {form} {a}, {b}, 0`, hand_over(i, carry)
       }

  carry_out: `{result}, {carry} = {op} {a}, {b}` with form = sum_through_mask(op)
    => `{result}, {carry} = {form} {a}, {b}, 0`

  carry_in: `{result}, {carry} = {op} {a}, {b}, {carried}` with form = sum_through_mask(op)
    => `{result}, {carry} = {form} {a}, {b}, {carried}, 0`

  # Selects and branches, whose condition is a lane mask by now

  select: `{result} = S_CSELECT_B32 {if_set}, {if_clear}` as i
    => `{result} = V_CNDMASK_B32_e64 0, {if_clear}, 0, {if_set}, {condition(i).reg}`

  # The pseudo for a pair takes only the mask of wave64.
  select_halves: `_ = S_CSELECT_B64 {if_set}, {if_clear}` as i if @ == 32
    => before i `{low: vgpr_32} = V_CNDMASK_B32_e64 0, {if_clear}.sub0, 0, {if_set}.sub0, {condition(i).reg}
                 {high: vgpr_32} = V_CNDMASK_B32_e64 0, {if_clear}.sub1, 0, {if_set}.sub1, {condition(i).reg}`,
       join_halves(i, low, high, vgprs_like(i.result))

  select_pair: `{result} = S_CSELECT_B64 {if_set}, {if_clear}` as i
    => `{result} = V_CNDMASK_B64_PSEUDO {if_clear}, {if_set}, {condition(i).reg}`,
       set result.reg.class = vgprs_like(result.reg)

  branch: `S_CBRANCH_SCC0 | S_CBRANCH_SCC1 {target}` as i
    if not condition(i) is $scc and not $vcc@.live_at(i.after)
    let on_vcc = if i is S_CBRANCH_SCC0 then S_CBRANCH_VCCZ else S_CBRANCH_VCCNZ
    => `$vcc@ = S_AND_B@ $exec@, {condition(i).reg}
        {on_vcc} {target}`

  branch_on_scc: `S_CBRANCH_SCC0 | S_CBRANCH_SCC1 _` as i with mask = condition(i) if not mask is $scc
    => before i `dead {_active: lane_mask} = S_AND_B@ {mask.reg}, $exec@, implicit-def $scc`, set mask = $scc

  # Logic with an inversion. Inverting a scalar source leaves one instruction on the scalar unit.

  xnor_scalar: `{result} = S_XNOR_B32 {a}, {b}` if is_scalar(a.class) or is_scalar(b.class)
    => if is_scalar(a.class) {
         `{inverted: sreg_32} = S_NOT_B32 {a}
          {result} = S_XOR_B32 {inverted}, {b}`
       } else {
         `{inverted: sreg_32} = S_NOT_B32 {b}
          {result} = S_XOR_B32 {a}, {inverted}`
       }

  xnor_pair: `{result} = S_XNOR_B64 {a}, {b}`
    if not func.feature("dl-insts") and not (is_vector(a.class) and is_vector(b.class))
    => `{inverted: sreg_64} = S_NOT_B64 {if is_vector(a.class) then b else a}
        {result} = S_XOR_B64 {inverted}, {if is_vector(a.class) then a else b}`

  invert_result: `{result} = {op} {a}, {b}` with plain = inverts_result(op)
    => `{both: vgpr_32} = {plain} {a}, {b}
        {result} = S_NOT_B32 {both}`

  invert_source: `{result} = {op} {a}, {b}` with plain = inverts_source(op)
    => `{inverted: vgpr_32} = S_NOT_B32 {b}
        {result} = {plain} {a}, {inverted}`

  # 64 bits, in halves

  logic_pair: `{result} = {op} {a}, {b}` as i with half = on_halves(op)
    => before i `{low: vgpr_32} = {half} {a}.sub0, {b}.sub0` as first_half,
       before i `{high: vgpr_32} = {half} {a}.sub1, {b}.sub1`,
       join_halves(i, low, high, vgprs_like(result.reg)), then split_sources(first_half)

  unary_pair: `{result} = S_NOT_B64 | S_BREV_B64 {a}` as i
    let half = if i is S_NOT_B64 then S_NOT_B32 else S_BREV_B32
    => before i `{low: vgpr_32} = {half} {a}.sub0` as first_half,
       before i `{high: vgpr_32} = {half} {a}.sub1` as second_half,
       if i is S_NOT_B64 { join_halves(i, low, high, vgprs_like(result.reg)) }
       else { join_halves(i, high, low, vgprs_like(result.reg)) },
       then split_source(first_half), then split_source(second_half)

  count_bits_pair: `{result} = S_BCNT1_I32_B64 {a}` as i
    => before i `{low: vgpr_32} = V_BCNT_U32_B32_e64 {a}.sub0, 0` as first_half,
       `{result} = V_BCNT_U32_B32_e64 {a}.sub1, {low}`,
       then split_sources(first_half)

  find_bit_pair: `_ = S_FF1_I32_B64 | S_FLBIT_I32_B64 {a}` as i
    let find = if i is S_FF1_I32_B64 then V_FFBL_B32_e32 else V_FFBH_U32_e32
    => before i `{low: vgpr_32} = {find} {a}.sub0` as first_half,
       before i `{high: vgpr_32} = {find} {a}.sub1`,
       if i is S_FF1_I32_B64 { nearest_bit(i, low, high) } else { nearest_bit(i, high, low) },
       then split_sources(first_half)

  multiply_pair: `_ = S_MUL_U64 {a}, {b}` as i
    => before i `{a_low: vgpr_32} = COPY {a}.sub0
                 {b_low: vgpr_32} = COPY {b}.sub0
                 {a_high: vgpr_32} = COPY {a}.sub1
                 {b_high: vgpr_32} = COPY {b}.sub1
                 {one_cross: vgpr_32} = V_MUL_LO_U32_e64 {b_low}, {a_high}
                 {other_cross: vgpr_32} = V_MUL_LO_U32_e64 {b_high}, {a_low}
                 {carried: vgpr_32} = V_MUL_HI_U32_e64 {b_low}, {a_low}
                 {low: vgpr_32} = V_MUL_LO_U32_e64 {b_low}, {a_low}
                 {crosses: vgpr_32} = V_ADD_U32_e32 {one_cross}, {other_cross}
                 {high: vgpr_32} = V_ADD_U32_e32 {crosses}, {carried}`,
       join_halves(i, low, high, vreg_64)

  multiply_extended: `_ = {op} {a}, {b}` as i with multiply_high = high_product(op)
    => before i `{a_low: vgpr_32} = COPY {a}.sub0
                 {b_low: vgpr_32} = COPY {b}.sub0
                 {high: vgpr_32} = {multiply_high} {b_low}, {a_low}
                 {low: vgpr_32} = V_MUL_LO_U32_e64 {b_low}, {a_low}`,
       join_halves(i, low, high, vreg_64)

  # Bit fields. The vector unit takes widths only up to 31.

  extend: `{result} = {op} {a}` as i with width = extends_from(op)
    => `{result} = V_BFE_I32_e64 {a}, 0, {width}` as made, inherit(made, i)

  extract: `{result} = {op} {a}, {field}` as i with form = extracts(op) if width_of(field) < 32
    => `{result} = {form} {a}, {offset_of(field)}, {width_of(field)}` as made, inherit(made, i)

  extend_to_pair: `_ = S_BFE_I64 {a}, {field}` as i if offset_of(field) == 0 and width_of(field) < 32
    => before i `{low: vgpr_32} = V_BFE_I32_e64 {a}.sub0, 0, {width_of(field)}
                 {high: vgpr_32} = V_ASHRREV_I32_e32 31, {low}`,
       join_halves(i, low, high, vreg_64)

  extend_word: `{result} = S_BFE_I64 {a}, {field}` if offset_of(field) == 0 and width_of(field) == 32
    => `{high: vgpr_32} = V_ASHRREV_I32_e64 31, {a}.sub0
        {result} = REG_SEQUENCE {a}.sub0, %subreg.sub0, {high}, %subreg.sub1`,
       set result.reg.class = vreg_64

  count_bits: `{result} = S_BCNT1_I32_B32 {a}` as i
    => `{result} = V_BCNT_U32_B32_e64 {a}, 0` as made, inherit(made, i)

  # Other arithmetic

  shift_and_add: `{result} = {op} {shifted}, {added}` with count = shifts_by(op)
    => `{result} = V_LSHL_ADD_U32_e64 {shifted}, {count}, {added}`

  absolute: `{result} = S_ABS_I32 {a}`
    => `{negated: vgpr_32} = {subtract} 0, {a}
        {result} = V_MAX_I32_e64 {a}, {negated}`

  distance: `{result} = S_ABSDIFF_I32 {a}, {b}`
    => `{difference: vgpr_32} = {subtract} {a}, {b}
        {negated: vgpr_32} = {subtract} 0, {difference}
        {result} = V_MAX_I32_e64 {difference}, {negated}`

  # 16-bit halves

  pack_parts: `{result} = {_op} {a}, {b}` as i if is_pack(i) and true16
    let low = half_of(a, if i is S_PACK_LL_B32_B16 | S_PACK_LH_B32_B16 then lo16 else hi16)
    let high = half_of(b, if i is S_PACK_LL_B32_B16 | S_PACK_HL_B32_B16 then lo16 else hi16)
    => `{result} = REG_SEQUENCE {low}, %subreg.lo16, {high}, %subreg.hi16`, set result.reg.class = vgpr_32

  pack_low_low: `{result} = S_PACK_LL_B32_B16 {a}, {b}`
    => `{low_bits: vgpr_32} = V_MOV_B32_e32 0xffff
        {low: vgpr_32} = V_AND_B32_e64 killed {low_bits}, {a}
        {result} = V_LSHL_OR_B32_e64 {b}, 16, killed {low}`

  pack_low_high: `{result} = S_PACK_LH_B32_B16 {a}, {b}`
    => `{low_bits: vgpr_32} = V_MOV_B32_e32 0xffff
        {result} = V_BFI_B32_e64 killed {low_bits}, {a}, {b}`

  pack_high_low: `{result} = S_PACK_HL_B32_B16 {a}, {b}`
    => `{low: vgpr_32} = V_LSHRREV_B32_e64 16, {a}
        {result} = V_LSHL_OR_B32_e64 {b}, 16, killed {low}`

  pack_high_high: `{result} = S_PACK_HH_B32_B16 {a}, {b}`
    => `{low: vgpr_32} = V_LSHRREV_B32_e64 16, {a}
        {high_bits: vgpr_32} = V_MOV_B32_e32 0xffff0000
        {result} = V_AND_OR_B32_e64 {b}, killed {high_bits}, killed {low}`

  convert_high_part: `{result} = S_CVT_HI_F32_F16 {a}` if true16
    => `{whole: vgpr_32} = COPY {a}
        {result} = V_CVT_F32_F16_t16_e64 {whole}.hi16, ...`

  convert_high_bits: `{result} = S_CVT_HI_F32_F16 {a}`
    => `{high: vgpr_32} = V_LSHRREV_B32_e64 16, {a}
        {result} = V_CVT_F32_F16_fake16_e64 {high}, ...`
}

# Tests

test "an absolute value" gfx1100 in fix-sgpr-copies {
  - %1:sreg_32 = COPY %0:vgpr_32
  - %2 = S_ABS_I32 %1
  + %3 = V_SUB_U32_e32 0, %0
  + %4 = V_MAX_I32_e64 %0, %3
  + S_ENDPGM 0, implicit %4
}
