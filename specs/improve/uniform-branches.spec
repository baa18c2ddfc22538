pass uniform-branches "Branches on $scc where llc goes through a lane mask or a needless compare"

import values

# 1. A uniform condition that has a second reader, or comes from another block, is kept as a mask with all lanes
#    or none set. The branch tests it in $vcc, often after a trip through a VGPR to invert it. Comparing again is
#    one instruction, and the mask may then have no reader left.
#
#    With no lane on, $vcc is 0 while $scc still follows the condition. Such a wave computes nothing that counts, and
#    llc's own branches on $scc treat it in the same way.

# The scalar compare whose outcome the mask holds in every lane.
def compare_behind(mask: operand) =
  let select = definer(behind(mask)) in
  let compare = first(u in select.uses if u is $scc).definition.inst in
  if select is S_CSELECT_B@ and select.src0 is -1 and select.src1 is 0 and compare.SOPC and compare.isCompare
     and all(u in compare.uses: u.reg.virtual)
  then compare

# The mask that this one is the inverse of, in the lanes that are on.
def inverse_of(mask: operand) =
  let test = definer(behind(mask)) in
  let bit = definer(test.src0) in
  if test is V_CMP_NE_U32_e64 and test.src1 is 1 and bit is V_CNDMASK_B32_e64 and not bit.has_modifiers
     and bit.src0 is 0 and bit.src1 is 1
  then bit.src2

# The instruction that leaves only the lanes that are on in the $vcc of a branch.
def masking_for(branch: inst) =
  let write = first(u in branch.uses if u is $vcc@).definition.inst in
  if write is COPY then definer(write.operand(1)) else write

rewrite {
  compare_again: `S_CBRANCH_VCCNZ | S_CBRANCH_VCCZ {target}` as branch
    with `_ = S_AND_B@ $exec@, {mask}` at masking_for(branch)
    with compare = compare_behind(inverse_of(mask) or mask)
    let is_taken_if_set = (branch is S_CBRANCH_VCCNZ) == (inverse_of(mask) == none)
    => at branch.block.before_terminators `{compare.opcode} {compare.src0}, {compare.src1}`,
       `{if is_taken_if_set then S_CBRANCH_SCC1 else S_CBRANCH_SCC0} {target}`

  test "a mask that is inverted through a VGPR" gfx1030 {
        S_CMP_LT_I32 %0, %1
        %2 = S_CSELECT_B32 -1, 0
        %3 = V_CNDMASK_B32_e64 0, 0, 0, 1, %2
        %4 = V_CMP_NE_U32_e64 %3, 1
        $vcc_lo = S_AND_B32 $exec_lo, %4
    -   S_CBRANCH_VCCNZ %bb.2
    +   S_CMP_LT_I32 %0, %1
    +   S_CBRANCH_SCC0 %bb.2
      bb.1:
        S_ENDPGM 0, implicit %0
      bb.2:
        S_ENDPGM 0, implicit %1
  }
}

# 2. Scalar logic sets $scc if its result is not 0. llc uses that for a test of x != 0, but not for x == 0, whose
#    readers have to be inverted.

def sets_scc_unless_zero(i: inst) =
  i is S_AND_B32 | S_OR_B32 | S_XOR_B32 | S_ANDN2_B32 | S_LSHL_B32 | S_LSHR_B32 | S_ASHR_I32 | S_BFE_U32 | S_BFE_I32
     | S_AND_B64 | S_OR_B64 | S_XOR_B64 | S_ANDN2_B64 | S_LSHL_B64 | S_LSHR_B64 | S_ASHR_I64

table opposite { S_CBRANCH_SCC0 => S_CBRANCH_SCC1, S_CBRANCH_SCC1 => S_CBRANCH_SCC0 }
def can_invert(reader: inst) = opposite(reader.opcode) or reader is S_CSELECT_B32 | S_CSELECT_B64

rewrite {
  test_of_zero: `S_CMP_EQ_U32 | S_CMP_EQ_I32 | S_CMP_EQ_U64 {x}, 0` as test
    with logic = definer(x) if sets_scc_unless_zero(logic) and $scc.definition_at(test.before).inst == logic
    if all(reader in test.readers: can_invert(reader) and reader.block == test.block)
    => for reader in test.readers {
         if opposite(reader.opcode) { set reader.opcode = opposite(reader.opcode) }
         else { set reader.src0 = reader.src1, set reader.src1 = reader.src0 }
       },
       drop_write(first(test.defs)), erase

  test "a select and a branch are inverted" gfx900 {
        %2 = S_AND_B32 %3, 3
    -   S_CMP_EQ_U32 %2, 0
    -   %0 = S_CSELECT_B32 5, %1
    -   S_CBRANCH_SCC1 %bb.2
    +   %0 = S_CSELECT_B32 %1, 5
    +   S_CBRANCH_SCC0 %bb.2
      bb.1:
        S_ENDPGM 0, implicit %0
      bb.2:
        S_ENDPGM 0, implicit %1
  }
}
