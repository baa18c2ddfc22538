pass si-shrink-instructions "Gives each instruction its shortest encoding"

# An instruction takes one word or two, and one more for a literal: a constant that is not among the few inline
# ones. The short forms want particular registers. So llc runs this pass twice: before register allocation it
# mostly asks for those registers, and afterwards it takes what it got.

import neighbours
import constants

stop if func.attribute("optnone")

def is_vgpr(o: operand) = o.class.banks == vgpr
def word(o: operand) = o.imm.sign_extend(32)
def literal(o: operand) = if not word(o).is_inline(32) then word(o)
def is_short(n: int) = n == n.sign_extend(16) and n != none
def is_unsigned_short(n: int) = n >= 0 and n <= 0xffff

# Scalar instructions. Those whose name has a K hold 16 bits of a constant, and overwrite their other source.

table with_short { S_ADD_I32 => S_ADDK_I32, S_MUL_I32 => S_MULK_I32 }
table inverted   { S_AND_B32 => S_ANDN2_B32, S_OR_B32 => S_ORN2_B32, S_XOR_B32 => S_XNOR_B32 }
table one_bit    { S_AND_B32 => S_BITSET0_B32, S_OR_B32 => S_BITSET1_B32 }

def unsigned(n: int) = n & 0xffffffff
def only_bit(i: inst) =
  if one_bit(i.opcode) and any(d in i.defs: d is $scc and d.dead)
  then unsigned(if i is S_AND_B32 then ~literal(i.src1) else literal(i.src1)).log2

# A test for equality may take either extension of the 16 bits, whichever gives its constant.
table signed_too { S_CMPK_EQ_U32 => S_CMPK_EQ_I32, S_CMPK_LG_U32 => S_CMPK_LG_I32 }
def zero_extends(op: opcode) =
  op is S_CMPK_EQ_U32 | S_CMPK_LG_U32 | S_CMPK_GT_U32 | S_CMPK_GE_U32 | S_CMPK_LT_U32 | S_CMPK_LE_U32

action swap_sources(i: inst) { set i.opcode = i.opcode.commuted, set i.src0 = i.src1, set i.src1 = i.src0 }
action share_register(i: inst) { prefer(i.result, i.src0.reg), prefer(i.src0.reg, i.result) }

rules shorten_compare {
  signed: inst i with short = i.opcode.getSOPKOp with k = literal(i.src1) if i.src0.reg and is_short(k)
    with op = if zero_extends(short) then signed_too(short) else short
    => set i.opcode = op, set i.src1 = k
  zero_extended: inst i with short = i.opcode.getSOPKOp
    if i.src0.reg and zero_extends(short) and is_unsigned_short(literal(i.src1))
    => set i.opcode = short
}

rules shorten_arithmetic {
  ask: inst i if i.result.virtual and i.src0.reg => share_register(i)
  take: inst i if i.src0.reg == i.result and is_short(literal(i.src1))
    => set i.opcode = with_short(i.opcode), set i.src1 = word(i.src1)
}

# Vector instructions. The 32-bit encodings have no modifiers, take only a VGPR as their second source, and have
# their lane masks in $vcc. They do take a literal, which the 64-bit ones cannot before gfx10.

def narrow_form(i: inst) = let short = i.opcode.getVOPe32 in if short.exists then short
def takes_mask(i: inst) = i is V_CNDMASK_B32_e64 | V_ADDC_U32_e64 | V_SUBB_U32_e64 | V_SUBBREV_U32_e64
def fits(i: inst) =
  let second = i.src1 in let third = i.src2 in
  (not second or is_vgpr(second)) and not i.has_modifiers
  and (not third or takes_mask(i) or (third.tied and is_vgpr(third)))
def lane_masks(i: inst) = each(o in i.explicit_operands if o == i.sdst or (o == i.src2 and takes_mask(i)))
def gains_literal(i: inst) = not func.feature("vop3-literal") or (func.feature("64-bit-literals") and not i.IsTrue16)

def constant_behind(use: operand) =
  let d = only(use.reg.defs.inst) in
  if d.isMoveImm and same(d.operand(0), use) and not d.operand(1).reg and not d.src0_modifiers then d.operand(1)

rules fold_literal {
  first_source: inst i with k = constant_behind(i.src0)
    => set i.src0 = k, erase_if_unused(k.inst)
  second_source: inst i with k = constant_behind(i.src1) if is_vgpr(i.src0) and i.opcode.commuted
    => `{i.opcode.commuted} src0: {k}, src1: {i.src0}, ...{i}` as new, inherit(new, i), erase_if_unused(k.inst)
}

# Before allocation, the short form pays only if it lets a literal in. A V_CMPX without a result stays long, since llc
# mistakes its first source for a lane mask that is not $vcc, and the output is to be llc's.
def is_worth_it(i: inst) = (func.allocated or gains_literal(i)) and not (i.isCompare and i.operand(0).use)

action narrow(i: inst) {
  let mask = i.sdst,
  if mask and mask is not $vcc@ or takes_mask(i) and i.src2 is not $vcc@ {
    for o in each(o in lane_masks(i) if o.reg) { prefer(o.reg, $vcc@) }
  } else if is_worth_it(i) {
    before i `{narrow_form(i)} ...{i}` as new, inherit(new, i), erase i,
    if not func.allocated { then fold_literal(new) }
  }
}

rules narrow_again { commuted: inst i if narrow_form(i) and fits(i) => narrow(i) }

# A multiply-add has short forms with a literal for its addend (AK) or for a factor (MK).
table literal_addend {
  V_MAD_F32_e64 => V_MADAK_F32, V_FMA_F32_e64 => V_FMAAK_F32, V_FMA_F64_e64 => V_FMAAK_F64,
  V_MAD_F16_e64 => V_MADAK_F16, V_FMA_F16_e64 | V_FMA_F16_gfx9_e64 => V_FMAAK_F16,
  V_FMA_F16_gfx9_t16_e64 => V_FMAAK_F16_t16, V_FMA_F16_gfx9_fake16_e64 => V_FMAAK_F16_fake16
}
table literal_factor {
  V_MADAK_F32 => V_MADMK_F32, V_FMAAK_F32 => V_FMAMK_F32, V_FMAAK_F64 => V_FMAMK_F64, V_MADAK_F16 => V_MADMK_F16,
  V_FMAAK_F16 => V_FMAMK_F16, V_FMAAK_F16_t16 => V_FMAMK_F16_t16, V_FMAAK_F16_fake16 => V_FMAMK_F16_fake16
}

rules embed_literal {
  addend: `{d} = {op} src0: {a}, src1: {b}, src2: {k}, ...` as i if k.is_literal and k.imm != none and is_vgpr(b)
    => `{d} = {literal_addend(op)} {a}, {b}, {k}` as new, inherit(new, i),
       if a != i.src0 { set new.vdst.renamable = false }
  factor: `{d} = {op} src0: {a}, src1: {k}, src2: {c}, ...` as i if k.is_literal and k.imm != none and is_vgpr(c)
    => `{d} = {literal_factor(literal_addend(op))} {a}, {k}, {c}` as new, inherit(new, i),
       if a != i.src0 { set new.vdst.renamable = false }
}

# An image instruction can name each of its addresses (the NSA form), or just the first if the rest follow it.

def addresses(i: inst) = each(o in i.explicit_operands if o.index >= i.vaddr0.index and o.index < i.srsrc.index)
def adjoins(a: operand, b: operand) = a.reg.through(b.reg).class.bits == a.class.bits + b.class.bits

# Three moves that exchange two VGPRs through a third become a V_SWAP, if they stand this close together.

def swap_window = 16
def is_move(i: inst) = i is V_MOV_B32_e32 | V_MOV_B16_t16_e32 | COPY
def touches(i: inst, o: operand) =
  any(p in i.operands: p.reg.overlaps(o.reg) and (o.reg.physical or p.lanes & o.lanes != none))
def moves(i: inst, source: operand) = is_move(i) and same(i.operand(1), source)
table dword { 0 => sub0, 1 => sub1, 2 => sub2, 3 => sub3, 4 => sub4, 5 => sub5, 6 => sub6, 7 => sub7 }

action swap(middle: inst, x: operand, y: operand, index: subreg) {
  let a = x.reg.part(x.subreg.compose(index)), let b = y.reg.part(y.subreg.compose(index)),
  before middle `{a}, {b} = {if x.class.bits == 16 then V_SWAP_B16 else V_SWAP_B32} {b}, {a},
                            {middle.implicit_operands}`
}

# A lane mask that nothing reads needs no register.
rewrite if func.feature("gfx10-3-insts") and not func.allocated {
  idle_mask: inst i if i.VOP3 and i.sdst.reg.virtual and not any(i.sdst.reg.uses)
    => set i.sdst = if @ == 32 then $sgpr_null else $sgpr_null64
}

rewrite {
  # The inverse or the mirror image of a literal may be inline.
  vector_not: `_ = V_MOV_B32_e32 {k}` as i if func.allocated and (~literal(k)).is_inline(32)
    => set i.opcode = V_NOT_B32_e32, set k = ~word(k)
  scalar_short: `{d} = S_MOV_B32 {k}` as i if d.reg.physical and is_short(literal(k))
    => set i.opcode = S_MOVK_I32, set k = word(k)
  mirror: `{d} = V_MOV_B32_e32 | S_MOV_B32 {k}` as i if literal(k).reverse_bits(32).is_inline(32)
    if (if i.SALU then d.reg.physical else func.allocated)
    => set i.opcode = if i.SALU then S_BREV_B32 else V_BFREV_B32_e32, set k = word(k).reverse_bits(32)

  exchange: inst save if is_move(save) and func.generation >= 9
    with x = save.operand(1) if is_vgpr(x) and not x.reg.definition
    with middle = first(j in just_after(save, swap_window - 1) if touches(j, x))
    if is_move(middle) and same(middle.operand(0), x)
    with y = middle.operand(1) if is_vgpr(y) and not y.reg.overlaps(save.result)
    with restore = first(j in just_after(save, swap_window) if j != middle and touches(j, y))
    if middle.dominates(restore) and moves(restore, save.operand(0)) and same(restore.operand(0), y)
    if save.operand(0).unchanged(save.after, restore.before) and not any(j in between(middle, restore): touches(j, x))
    if x.class.bits <= 256 and (x.class.bits > 16 or x.reg.physical)
    => if x.class.bits <= 32 { swap(middle, x, y, none) }
       else { for n in range(0, x.class.bits / 32) { swap(middle, x, y, dword(n)) } },
       erase middle, erase restore, if save.result.virtual { erase_if_unused(save) }

  constant_last: inst i if with_short(i.opcode) and not i.src0.reg and i.src1.reg => swap_sources(i)
  arithmetic: inst i if with_short(i.opcode) => then shorten_arithmetic(i)

  compare: inst i if i.SOPC and i.isCompare and func.generation < 12
    => if not i.src0.reg and i.opcode.commuted { swap_sources(i) }, then shorten_compare(i)

  logic: inst i if inverted(i.opcode) and i.src0.reg
    with k = literal(i.src1) let bit = only_bit(i) if bit != none or (~k).is_inline(32)
    => if i.result.virtual { share_register(i) }
       else if i.src0.reg == i.result {
         if bit != none { `{one_bit(i.opcode)} src0: {bit}, src1: _, sdst_in: {i.src0}, ...{i}` as new, inherit(new, i),
                          set new.sdst_in.renamable = false }
         else { set i.opcode = inverted(i.opcode), set i.src1 = unsigned(~k) }
       }

  image: inst i if i.MIMG and func.allocated and i.vaddr1
    if all(o in addresses(i): o == i.vaddr0 or adjoins(o.prev, o))
    with op = i.opcode.without_nsa with tuple = i.vaddr0.reg.through(i.srsrc.prev.reg)
    => `{op} vaddr0: {tuple}, vaddr1: _, vaddr2: _, vaddr3: _, vaddr4: _, vaddr5: _, vaddr6: _, vaddr7: _,
             vaddr8: _, vaddr9: _, vaddr10: _, vaddr11: _, ...{i}` as new, inherit(new, i),
       set new.vaddr0.undef = all(o in addresses(i): o.undef)

  multiply_add: inst i if literal_addend(i.opcode) and func.allocated and func.feature("vop3-literal")
    if not i.has_modifiers and any(o in i.explicit_operands: o.is_literal)
    => then embed_literal(i)

  vector: inst i if i.VOP3 and narrow_form(i) and fits(i) => narrow(i)

  # A source that is no VGPR can only be the first.
  commute: inst i if i.VOP3 and i.isCommutable and narrow_form(i) and not fits(i) and not i.src0.is_literal
    if (i.src0_modifiers.imm or 0) & modifier_result_hi == 0
    => `{i.opcode.commuted} src0: {i.src1}, src0_modifiers: {i.src1_modifiers},
                            src1: {i.src0}, src1_modifiers: {i.src0_modifiers}, ...{i}` as new,
       inherit(new, i), then narrow_again(if is_vgpr(i.src0) then new)
}

# Tests

test "the SGPR becomes the first source" gfx1100 {
  - $vgpr1 = V_AND_B32_e64 $vgpr0, $sgpr0
  + $vgpr1 = V_AND_B32_e32 $sgpr0, $vgpr0
}

test "constants that need no literal after all" gfx1100 {
  - $sgpr0 = S_MOV_B32 1000
  - $vgpr0 = V_MOV_B32_e32 0x80000000
  - $sgpr1 = S_OR_B32 $sgpr1, 0x10000
  + $sgpr0 = S_MOVK_I32 1000
  + $vgpr0 = V_BFREV_B32_e32 1
  + $sgpr1 = S_BITSET1_B32 16, $sgpr1
}

test "three moves are a swap" gfx1100 {
    $vgpr2 = V_MOV_B32_e32 $vgpr0
  - $vgpr0 = V_MOV_B32_e32 $vgpr1
  - $vgpr1 = V_MOV_B32_e32 $vgpr2
  + $vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0
}

test "a 32-bit source of a 16-bit instruction may be a high VGPR, and a half may not" gfx1100 +real-true16 {
  - $vgpr6_lo16 = V_CVT_F16_F32_t16_e64 0, $vgpr244, 0, 0, 0
  + $vgpr6_lo16 = V_CVT_F16_F32_t16_e32 $vgpr244
    $vgpr200_lo16 = V_CVT_F16_F32_t16_e64 0, $vgpr4, 0, 0, 0
}
