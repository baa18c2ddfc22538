# For import: which bits of each virtual register are always 0 or always 1, through PHIs and round loops.
#
#   known(o)   the `bits` of what the operand reads. One of 32 bits is extended with zeros, and all is unknown of
#              a physical register, or of one that has neither 32 nor 64 bits
#
# It holds in the lanes that computed the value. So nothing is known of what comes from another lane.

def all_32_bits = 0xffffffff
def low_24_bits = 0xffffff

# A literal has 32 bits, and which way a wider instruction extends it depends on the opcode. So a 64-bit source is
# known only if it is an inline constant, or the same either way.
def is_whole_immediate(o: operand) =
  o.imm == o.imm.sign_extend(32) and (o.imm >= 0 or o.imm.is_inline(64))
  or o.inst is S_MOV_B64_IMM_PSEUDO | V_MOV_B64_PSEUDO

def known(o: operand) =
  if o.imm != none then (
    if (o.needed_class or o.inst.result.class).bits == 32 then o.imm.bits & all_32_bits
    else if is_whole_immediate(o) then o.imm
    else many)
  else if o.undef or not o.reg.virtual then many
  else if not o.subreg then o.reg.known
  else if o.reg.class.bits == 64 and o.subreg is sub0 | sub1 then o.reg.known >> o.subreg.offset & all_32_bits
  else many

def known_word(o: operand) = if o.imm != none then o.imm.bits & all_32_bits else known(o) & all_32_bits
def known_field(of: bits, start: bits, width: bits) = of >> start & (1 << width) - 1

def has_no_modifiers(i: inst) =
  (i.clamp.imm or 0) | (i.src0_modifiers.imm or 0) | (i.src1_modifiers.imm or 0) == 0

# A shift takes only the low bits of its amount.
def known_result_32(i: inst, a: bits, b: bits, c: bits) =
  if i is S_MOV_B32 | V_MOV_B32_e32 | V_MOV_B32_e64 then a
  else if i is S_NOT_B32 | V_NOT_B32_e32 | V_NOT_B32_e64 then ~a
  else if i is S_CSELECT_B32 | V_CNDMASK_B32_e32 | V_CNDMASK_B32_e64 then either(a, b)
  else if i is S_AND_B32 | V_AND_B32_e32 | V_AND_B32_e64 then a & b
  else if i is S_OR_B32 | V_OR_B32_e32 | V_OR_B32_e64 then a | b
  else if i is S_XOR_B32 | V_XOR_B32_e32 | V_XOR_B32_e64 then a ^ b
  else if i is S_ANDN2_B32 then a & ~b
  else if i is V_OR3_B32_e64 then a | b | c
  else if i is V_AND_OR_B32_e64 then a & b | c
  else if i is V_BFI_B32_e64 then a & b | ~a & c
  else if i is S_LSHL_B32 then a << (b & 31)
  else if i is S_LSHR_B32 then a >> (b & 31)
  else if i is S_ASHR_I32 then a.sign_extend(32) >> (b & 31)
  else if i is V_LSHLREV_B32_e32 | V_LSHLREV_B32_e64 then b << (a & 31)
  else if i is V_LSHRREV_B32_e32 | V_LSHRREV_B32_e64 then b >> (a & 31)
  else if i is V_ASHRREV_I32_e32 | V_ASHRREV_I32_e64 then b.sign_extend(32) >> (a & 31)
  else if i is V_LSHL_OR_B32_e64 then a << (b & 31) | c
  else if i is V_LSHL_ADD_U32_e64 then (a << (b & 31)) + c
  else if i is V_ADD_LSHL_U32_e64 then a + b << (c & 31)
  else if i is V_BFE_U32_e64 then known_field(a, b & 31, c & 31)
  else if i is S_BFE_U32 then known_field(a, b & 31, min(b >> 16 & 127, 32))
  else if i is S_SEXT_I32_I8 then a.sign_extend(8)
  else if i is S_SEXT_I32_I16 then a.sign_extend(16)
  else if i is S_ADD_I32 | S_ADD_U32 | V_ADD_U32_e32 | V_ADD_U32_e64 | V_ADD_CO_U32_e32 | V_ADD_CO_U32_e64 then a + b
  else if i is S_SUB_I32 | S_SUB_U32 | V_SUB_U32_e32 | V_SUB_U32_e64 | V_SUB_CO_U32_e32 | V_SUB_CO_U32_e64 then a - b
  else if i is V_SUBREV_U32_e32 | V_SUBREV_U32_e64 then b - a
  else if i is V_ADD3_U32_e64 then a + b + c
  else if i is S_MUL_I32 | V_MUL_LO_U32_e64 then a * b
  else if i is V_MUL_U32_U24_e32 | V_MUL_U32_U24_e64 then (a & low_24_bits) * (b & low_24_bits)
  else if i is V_MAD_U32_U24_e64 then (a & low_24_bits) * (b & low_24_bits) + c
  else if i is S_MIN_U32 | V_MIN_U32_e32 | V_MIN_U32_e64 then min(a, b)
  else if i is S_MAX_U32 | V_MAX_U32_e32 | V_MAX_U32_e64 then max(a, b)
  else if i is V_MBCNT_LO_U32_B32_e64 | V_MBCNT_HI_U32_B32_e64 | V_BCNT_U32_B32_e64 then b + interval(0, 32)
  else if i is S_BCNT1_I32_B32 | S_BCNT1_I32_B64 then interval(0, 64)
  else if i is GLOBAL_LOAD_UBYTE | GLOBAL_LOAD_UBYTE_SADDR | FLAT_LOAD_UBYTE | DS_READ_U8 | DS_READ_U8_gfx9
             | BUFFER_LOAD_UBYTE_OFFEN | BUFFER_LOAD_UBYTE_OFFSET then interval(0, 0xff)
  else if i is GLOBAL_LOAD_USHORT | GLOBAL_LOAD_USHORT_SADDR | FLAT_LOAD_USHORT | DS_READ_U16 | DS_READ_U16_gfx9
             | BUFFER_LOAD_USHORT_OFFEN | BUFFER_LOAD_USHORT_OFFSET then interval(0, 0xffff)
  else many

def known_half(i: inst, half: subreg) =
  let o = first(u in i.uses if u.next.subreg == half) in
  if o.class.bits == 32 then known_word(o) else all_32_bits.bits & many

def known_result_64(i: inst, a: bits, b: bits) =
  if i is S_MOV_B64 | S_MOV_B64_IMM_PSEUDO | V_MOV_B64_PSEUDO | V_MOV_B64_e32 then a
  else if i is S_AND_B64 then a & b
  else if i is S_OR_B64 then a | b
  else if i is S_XOR_B64 then a ^ b
  else if i is S_ADD_U64_PSEUDO | V_ADD_U64_PSEUDO then a + b
  else if i is S_LSHL_B64 then a << (b & 63)
  else if i is V_LSHLREV_B64_e64 | V_LSHLREV_B64_pseudo_e64 then b << (a & 63)
  else if i is REG_SEQUENCE then known_half(i, sub1) << 32 | known_half(i, sub0)
  else many

def known_copy(o: operand) = if o.class.bits == o.inst.result.class.bits then known(o) else many

def known_result(i: inst) =
  if i is COPY | PHI then join(u in i.explicit_operands if u.use: known_copy(u))
  else if not has_no_modifiers(i) then many
  else if i.result.class.bits == 64 then known_result_64(i, known(i.src0), known(i.src1))
  else known_result_32(i, known_word(i.src0), known_word(i.src1), known_word(i.src2))

def has_known_shape(d: operand) = d == d.inst.operand(0) and not d.subreg and d.class.bits is 32 | 64

solve {
  fact reg.known : bits
  computed: inst i if i.result.virtual and has_known_shape(i.operand(0))
    => i.result.known += known_result(i) & (if i.result.class.bits == 32 then all_32_bits else -1)
  unknown: reg r if not any(r.defs) or not all(d in r.defs: has_known_shape(d) and d.inst is not BUNDLE)
    => r.known += many
}

# Tests

test "through a mask, a shift and an OR" gfx1100 {
    %1 = V_AND_B32_e64 %0, 7
  ! facts: %1.known = 0b0???
    %2 = V_LSHL_OR_B32_e64 %1, 2, 1
  ! facts: %2.known = 0b0???01
}

test "a counter that steps by four stays aligned" gfx1100 {
    bb.0:
      %0 = S_MOV_B32 0
  !   facts: %0.known = 0b0
    bb.1:
      %1 = PHI %0, %bb.0, %2, %bb.1
  !   facts: %1.known = 0b0??????????????????????????????00
      %2 = S_ADD_I32 %1, 4
  !   facts: %2.known = 0b0??????????????????????????????00
      S_CMP_LT_U32 %2, 64
      S_CBRANCH_SCC1 %bb.1
}
