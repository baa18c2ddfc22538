pass fuse-integers "Fuses integer instructions into the three-input ones of the vector unit"

# Instruction selection misses these where one half was still scalar or had a second reader, or where a later
# pass made it.

import values

# The inner instruction can go. In another block, its two sources would stay live in place of its one result.
def is_absorbed(inner: inst, outer: inst) = count(inner.result.uses) == 1 and inner.block == outer.block

# 1. Hashes are made of two functions of three inputs, which take fewer instructions with a bit-field insert.
#    V_BFI m, a, b is (m & a) | (~m & b).

rewrite {
  # Where m is set, b ^ (a ^ b) is a. Elsewhere nothing is added to b.
  choice: `{result} = V_XOR_B32_e64 {picked}, {b}` as i
    with `{picked} = V_AND_B32_e64 {m}, {difference}` as pick if is_absorbed(pick, i)
    with `{difference} = V_XOR_B32_e64 {a}, {b}` as differ
    => `{result} = V_BFI_B32_e64 {m}, {a}, {b}`, erase_if_unused(pick), erase_if_unused(differ)

  test "a choice takes one instruction" gfx900 {
    - %3 = V_XOR_B32_e64 %1, %2
    - %4 = V_AND_B32_e64 %0, %3
    - %5 = V_XOR_B32_e64 %4, %2
    + %5 = V_BFI_B32_e64 %0, %1, %2
  }

  # The same, after llc has fused its last step with an add.
  added_choice: `{result} = V_XAD_U32_e64 {picked}, {b}, {addend}` as i
    with `{picked} = V_AND_B32_e64 {m}, {difference}` as pick if is_absorbed(pick, i)
    with `{difference} = V_XOR_B32_e64 {a}, {b}` as differ if is_absorbed(differ, i)
    => `{chosen: vgpr_32} = V_BFI_B32_e64 {m}, {a}, {b}
        {result} = V_ADD_U32_e64 {chosen}, {addend}, 0`, erase pick, erase differ

  test "an added choice takes two" gfx900 {
    - %4 = V_XOR_B32_e64 %1, %2
    - %5 = V_AND_B32_e64 %0, %4
    - %6 = V_XAD_U32_e64 %5, %2, %3
    + %7 = V_BFI_B32_e64 %0, %1, %2
    + %6 = V_ADD_U32_e64 %7, %3, 0
  }

  # The majority of three bits: where a and b differ, c decides. Elsewhere a & b is b.
  majority: `{result} = V_AND_OR_B32_e64 {difference}, {c}, {both}`
    with `{both} = V_AND_B32_e64 {a}, {b}` as conjunction
    with `{difference} = V_XOR_B32_e64 {a}, {b}`
    => `{result} = V_BFI_B32_e64 {difference}, {c}, {b}`, erase_if_unused(conjunction)

  test "a majority needs no AND" gfx900 {
    - %3 = V_AND_B32_e64 %0, %1
      %4 = V_XOR_B32_e64 %0, %1
    - %5 = V_AND_OR_B32_e64 %4, %2, %3
    + %5 = V_BFI_B32_e64 %4, %2, %1
  }
}

# 2. outer(inner(a, b), c), where the outer operation commutes.

def fused(inner: inst, outer: inst) =
  if outer is V_ADD_U32_e64 then (
    if inner is V_ADD_U32_e64 then V_ADD3_U32_e64
    else if inner is V_XOR_B32_e64 then V_XAD_U32_e64
    else if inner is V_LSHLREV_B32_e64 then V_LSHL_ADD_U32_e64
    else if inner is V_MUL_U32_U24_e64 then V_MAD_U32_U24_e64
    else if inner is V_MUL_I32_I24_e64 then V_MAD_I32_I24_e64)
  else if outer is V_OR_B32_e64 then (
    if inner is V_OR_B32_e64 then V_OR3_B32_e64
    else if inner is V_AND_B32_e64 then V_AND_OR_B32_e64
    else if inner is V_LSHLREV_B32_e64 then V_LSHL_OR_B32_e64)
  else if outer is V_XOR_B32_e64 and inner is V_XOR_B32_e64 then V_XOR3_B32_e64

rewrite {
  three_inputs: inst outer if not outer.has_modifiers for middle in sources_of(outer)
    with inner = definer(middle) with opcode = fused(inner, outer) if opcode.exists
    if is_absorbed(inner, outer) and not inner.has_modifiers
    # V_LSHLREV has its amount first.
    let a = if inner is V_LSHLREV_B32_e64 then inner.src1 else inner.src0
    => `{outer.result} = {opcode} src0: {a}, src1: {other_source(inner, a)}, src2: {other_source(outer, middle)}, ...`,
       erase inner

  test "each pair of the table" gfx1030 {
    - %3 = V_ADD_U32_e64 %0, %1, 0
    - %4 = V_ADD_U32_e64 %2, %3, 0
    - %5 = V_XOR_B32_e64 %0, %1
    - %6 = V_ADD_U32_e64 %5, %2, 0
    - %7 = V_LSHLREV_B32_e64 %0, %1
    - %8 = V_ADD_U32_e64 %7, %2, 0
    - %9 = V_MUL_U32_U24_e64 %0, %1, 0
    - %10 = V_ADD_U32_e64 %9, %2, 0
    - %11 = V_MUL_I32_I24_e64 %0, %1, 0
    - %12 = V_ADD_U32_e64 %11, %2, 0
    - %13 = V_OR_B32_e64 %0, %1
    - %14 = V_OR_B32_e64 %13, %2
    - %15 = V_AND_B32_e64 %0, %1
    - %16 = V_OR_B32_e64 %15, %2
    - %17 = V_LSHLREV_B32_e64 %0, %1
    - %18 = V_OR_B32_e64 %17, %2
    - %19 = V_XOR_B32_e64 %0, %1
    - %20 = V_XOR_B32_e64 %19, %2
    + %4 = V_ADD3_U32_e64 %0, %1, %2
    + %6 = V_XAD_U32_e64 %0, %1, %2
    + %8 = V_LSHL_ADD_U32_e64 %1, %0, %2
    + %10 = V_MAD_U32_U24_e64 %0, %1, %2, 0
    + %12 = V_MAD_I32_I24_e64 %0, %1, %2, 0
    + %14 = V_OR3_B32_e64 %0, %1, %2
    + %16 = V_AND_OR_B32_e64 %0, %1, %2
    + %18 = V_LSHL_OR_B32_e64 %1, %0, %2
    + %20 = V_XOR3_B32_e64 %0, %1, %2
  }

  # A shift takes the low five bits of its amount in either form.
  shifted_sum: `{result} = V_LSHLREV_B32_e64 {amount}, {sum}` as i
    with `{sum} = V_ADD_U32_e64 {a}, {b}, 0` as add if is_absorbed(add, i)
    => `{result} = V_ADD_LSHL_U32_e64 {a}, {b}, {amount}`, erase add

  test "a shifted sum" gfx900 {
    - %2 = V_ADD_U32_e64 %0, %1, 0
    - %3 = V_LSHLREV_B32_e64 2, %2
    + %3 = V_ADD_LSHL_U32_e64 %0, %1, 2
  }

  # A mask of the n lowest bits, after a shift to the right, extracts a field.
  field: `{result} = V_AND_B32_e64 {shifted}, {mask}` as i with width = log2(constant(mask) + 1) if width < 32
    with `{shifted} = V_LSHRREV_B32_e64 {start}, {x}` as shift if is_absorbed(shift, i)
    => `{result} = V_BFE_U32_e64 {x}, {start}, {width}`, erase shift

  test "six bits from bit 8" gfx900 {
    - %1 = V_LSHRREV_B32_e64 8, %0
    - %2 = V_AND_B32_e64 63, %1
    + %2 = V_BFE_U32_e64 %0, 8, 6
  }

  # A field that starts at s in x >> n starts at s + n in x. Past bit 31 both read zeros.
  field_of_shift: `{result} = V_BFE_U32_e64 {shifted}, {start}, {width}` as i
    with `{shifted} = V_LSHRREV_B32_e64 {amount}, {x}` as shift if is_absorbed(shift, i)
    if constant(start) + constant(amount) < 32
    => `{result} = V_BFE_U32_e64 {x}, {constant(start) + constant(amount)}, {width}`, erase shift

  test "a field that reaches past bit 31" gfx900 {
    - %1 = V_LSHRREV_B32_e64 20, %0
    - %2 = V_BFE_U32_e64 %1, 8, 8
    + %2 = V_BFE_U32_e64 %0, 28, 8
  }
}

test "a sum that saturates is not fused" gfx900 {
  %3 = V_ADD_U32_e64 %0, %1, 1
  %4 = V_ADD_U32_e64 %3, %2, 0
}
