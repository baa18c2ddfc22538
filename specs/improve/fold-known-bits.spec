pass fold-known-bits "Removes what the known bits of values make needless"

# Instruction selection sees one block at a time, and has not yet expanded the indexing of vectors into compares and
# selects. Here all of the function is in view.

import values
import known-bits

def is_select(i: inst) = i is V_CNDMASK_B32_e64 and not i.has_modifiers
def is_equality(i: inst) = i is V_CMP_EQ_U32_e64 | V_CMP_NE_U32_e64 | V_CMP_EQ_I32_e64 | V_CMP_NE_I32_e64
def wants_equal(i: inst) = i is V_CMP_EQ_U32_e64 | V_CMP_EQ_I32_e64

def cannot_be_equal(a: bits, b: bits) = (a.ones & b.zeros) | (a.zeros & b.ones) != 0
def is_exact(x: bits) = x.zeros | x.ones == -1
def is_known_zero(o: operand) = known_word(o).zeros == -1
def is_small(o: operand) = known_word(o).zeros >> 24 == -1

def taken_if(select: inst, is_set: bool) = if is_set then select.src1 else select.src0

rewrite {
  # Every bit of the result is known.
  constant_result: inst i if i.VALU and i.removable and not i.isMoveImm and i.result.class is vgpr_32
    if is_exact(i.result.known) and count(i.defs) == 1
    => `{i.result} = V_MOV_B32_e32 {i.result.known.ones.sign_extend(32)}`

  test "the low bits of a shifted value" gfx900 {
      %1 = V_LSHL_OR_B32_e64 %0, 4, 5
    - %2 = V_AND_B32_e64 7, %1
    + %2 = V_MOV_B32_e32 5
  }

  # One source is always 0. A clamp then has nothing to do either.
  zero_term: inst i if i is V_ADD_U32_e64 | V_OR_B32_e64 | V_XOR_B32_e64 | S_ADD_I32 | S_OR_B32 | S_XOR_B32
    for zero in sources_of(i) if is_known_zero(zero) with x = other_source(i, zero) if x.reg.virtual
    => `{i.result} = COPY {x}`
  zero_of_three: `{result} = V_ADD3_U32_e64 {a}, {b}, {zero}` if is_known_zero(zero)
    => `{result} = V_ADD_U32_e64 {a}, {b}, 0`

  test "the address of the first object in LDS is 0" gfx900 {
      %2:sreg_32 = S_MOV_B32 0
    - %3 = V_ADD_U32_e64 %2, %0, 0
    - %4 = V_ADD3_U32_e64 %0, %2, %1
    + %3 = COPY %0
    + %4 = V_ADD_U32_e64 %0, %1, 0
  }

  # The mask clears only bits that are clear already.
  needless_mask: `{result} = V_AND_B32_e64 | S_AND_B32 {x}, {mask}`
    if x.reg.virtual and known_word(x).zeros | known_word(mask).ones == -1
    => `{result} = COPY {x}`

  test "a shift has cleared the bits" gfx900 {
      %1 = V_LSHRREV_B32_e64 26, %0
    - %2 = V_AND_B32_e64 63, %1
    + %2 = COPY %1
  }

  # Nothing is shifted into the upper half, and a 32-bit shift is twice as fast.
  narrow_shift: `{result} = V_LSHLREV_B64_e64 | V_LSHLREV_B64_pseudo_e64 {amount}, {x}`
    if amount.imm >= 0 and amount.imm < 32 and x.reg.virtual and result.reg.known.zeros >> 32 == -1
    => `{low: vgpr_32} = V_LSHLREV_B32_e64 {amount}, {x}.sub0
        {zero: vgpr_32} = V_MOV_B32_e32 0
        {result} = REG_SEQUENCE {low}, %subreg.sub0, {zero}, %subreg.sub1`,
       set low.known = result.reg.known, set zero.known = 0

  test "an index of 16 bits" gfx900 {
      %1 = V_LSHRREV_B32_e64 16, %0
      %2 = V_MOV_B32_e32 0
      %3:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %2, %subreg.sub1
    - %4 = V_LSHLREV_B64_e64 2, %3
    + %5 = V_LSHLREV_B32_e64 2, %3.sub0
    + %6 = V_MOV_B32_e32 0
    + %4 = REG_SEQUENCE %5, %subreg.sub0, %6, %subreg.sub1
  }

  # Both factors fit the 24-bit multiplier, which is four times as fast.
  narrow_product: `{result} = V_MUL_LO_U32_e64 {a}, {b}` if is_small(a) and is_small(b)
    => `{result} = V_MUL_U32_U24_e64 {a}, {b}, 0`

  test "24 bits are enough, and 25 are too many" gfx900 {
      %1 = V_LSHRREV_B32_e64 8, %0
      %2 = V_LSHRREV_B32_e64 7, %0
    - %3 = V_MUL_LO_U32_e64 %1, %1
    + %3 = V_MUL_U32_U24_e64 %1, %1, 0
      %4 = V_MUL_LO_U32_e64 %1, %2
  }

  # The compared values differ in a known bit, or are the same constant, so every lane takes the same side.
  decided_select: inst i if is_select(i) with compare = definer(i.src2) if is_equality(compare)
    with a = known_word(compare.src0) with b = known_word(compare.src1)
    if cannot_be_equal(a, b) or is_exact(a) and is_exact(b)
    with side = taken_if(i, wants_equal(compare) != cannot_be_equal(a, b))
    => if side.reg { `{i.result} = COPY {side}` } else { `{i.result} = V_MOV_B32_e32 {side}` }

  test "an even number is not 3" gfx1030 {
      %3 = V_LSHLREV_B32_e64 1, %0
      %4 = V_CMP_EQ_U32_e64 3, %3
    - %5 = V_CNDMASK_B32_e64 0, %1, 0, %2, %4
    + %5 = COPY %1
  }

  # The compare only asks which of two constants an earlier select took. That is the earlier select's mask, or its
  # inverse. After a loop the mask is that of the last round, and not of each lane's last round.
  select_of_select: inst i if is_select(i) with compare = definer(i.src2) if is_equality(compare)
    for tested in compare.uses with earlier = definer(tested) if is_select(earlier) and in_same_loop(earlier, i)
    with wanted = constant(other_source(compare, tested))
    with if_clear = constant(earlier.src0) with if_set = constant(earlier.src1)
    let when_clear = taken_if(i, (if_clear == wanted) == wants_equal(compare))
    let when_set = taken_if(i, (if_set == wanted) == wants_equal(compare))
    => `{i.result} = V_CNDMASK_B32_e64 0, {when_clear}, 0, {when_set}, {earlier.src2}`

  test "the index is 2 where the mask is clear" gfx1030 {
      %3 = V_CNDMASK_B32_e64 0, 2, 0, 3, %0
      %4 = V_CMP_EQ_U32_e64 2, %3
    - %5 = V_CNDMASK_B32_e64 0, %1, 0, %2, %4
    + %5 = V_CNDMASK_B32_e64 0, %2, 0, %1, %0
  }
}

rewrite {
  # Under one mask, an inner select always takes the side that the outer one does.
  nested_select: inst i if is_select(i) for side in i.uses if side != i.src2
    with inner = definer(behind(side)) if is_select(inner) and same(inner.src2, i.src2) and in_same_loop(inner, i)
    => set side = taken_if(inner, side == i.src1)

  test "the outer select never takes %1" gfx1030 {
      %4 = V_CNDMASK_B32_e64 0, %1, 0, %2, %0
    - %5 = V_CNDMASK_B32_e64 0, %3, 0, %4, %0
    + %5 = V_CNDMASK_B32_e64 0, %3, 0, %2, %0
  }
}

rewrite {
  same_sides: inst i if is_select(i) and i.src0.reg and same(behind(i.src0), behind(i.src1))
    => `{i.result} = COPY {i.src0}`

  test "one side is a copy of the other" gfx1030 {
      %2:vgpr_32 = COPY %1:vgpr_32
    - %3 = V_CNDMASK_B32_e64 0, %1, 0, %2, %0
    + %3 = COPY %1
  }
}
