pass needless-masks "Removes an AND that clears only bits that are 0 already"

# It solves known bits by itself, to show how. `import known-bits` knows many more opcodes.
stop if not func.ssa

def word(o: operand) = 0xffffffff & (
  if o.imm != none then o.imm else if o.reg.virtual and not o.subreg and not o.undef then o.reg.known else many)

def computed(i: inst) =
  if i is COPY | PHI then join(u in i.uses: if u.class.bits == 32 then word(u) else many)
  else if i is S_MOV_B32 | V_MOV_B32_e32 then word(i.src0)
  else if i is S_AND_B32 | V_AND_B32_e64 then word(i.src0) & word(i.src1)
  else if i is S_OR_B32 | V_OR_B32_e64 then word(i.src0) | word(i.src1)
  else if i is S_ADD_I32 or i is V_ADD_U32_e64 and i.clamp is 0 then word(i.src0) + word(i.src1)
  else if i is S_LSHL_B32 then word(i.src0) << (word(i.src1) & 31)
  else if i is S_LSHR_B32 then word(i.src0) >> (word(i.src1) & 31)
  else if i is V_LSHLREV_B32_e64 then word(i.src1) << (word(i.src0) & 31)
  else if i is V_LSHRREV_B32_e64 then word(i.src1) >> (word(i.src0) & 31)
  else many

solve {
  fact reg.known : bits
  defined: operand d if d.def and d.reg.virtual => d.reg.known += computed(d.inst)
}

rewrite {
  needless: `{result} = S_AND_B32 | V_AND_B32_e64 {x}, {mask}`
    if x.reg.virtual and word(x).zeros | word(mask).ones == -1
    => `{result} = COPY {x}`
}

test "the shift has left only one byte" gfx1100 {
    %1 = S_LSHR_B32 %0, 24
  - %2 = S_AND_B32 %1, 255
  + %2 = COPY %1
    %3 = S_AND_B32 %1, 127
}
