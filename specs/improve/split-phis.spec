pass split-phis "Gives each element of a short vector its own register, if nothing needs them side by side"

# A PHI of a float4 ties four VGPRs together. Where one element changes on one path, llc then copies all four, and
# keeps elements that nothing reads.

import values
import copies

def is_short_vector(r: reg) = r.virtual and r.class.banks has vgpr and r.class.bits is 64 | 96 | 128

solve {
  # An instruction reads several elements at once, here or after copies.
  fact reg.read_together : bool
  real_read: reg r if is_short_vector(r) for u in r.uses
    if u.class.bits != 32 and not (only_copies(u.inst) and is_short_vector(u.inst.result)) => r.read_together += true
  copied: inst i if only_copies(i) and is_short_vector(i.result) for u in i.uses if u.class.bits != 32
    => u.reg.read_together += i.result.read_together
}

def is_loose(r: reg) = is_short_vector(r) and not r.read_together

# 1. One PHI for each element.

def incoming(phi: inst, element: subreg) =
  each(o in phi.explicit_operands if not o.def: if o.reg then o.part(element) else o)

action make_element(phi: inst, element: subreg, result: reg) { before phi `{result} = PHI {incoming(phi, element)}` }

action gather(v: reg, here: place, x: reg, y: reg, z: reg, w: reg) {
  if v.class.bits == 64 {
    at here `{v} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1`
  } else if v.class.bits == 96 {
    at here `{v} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1, {z}, %subreg.sub2`
  } else {
    at here `{v} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1, {z}, %subreg.sub2, {w}, %subreg.sub3`
  }
}

rewrite {
  split: inst phi if phi is PHI and is_loose(phi.result) let bits = phi.result.class.bits
    => let x = new_reg(vgpr_32), let y = new_reg(vgpr_32), let z = new_reg(vgpr_32), let w = new_reg(vgpr_32),
       make_element(phi, sub0, x), make_element(phi, sub1, y),
       if bits >= 96 { make_element(phi, sub2, z) },
       if bits == 128 { make_element(phi, sub3, w) },
       gather(phi.result, phi.block.after_phis, x, y, z, w), erase
}

# 2. A read of one element goes to the register that the element came from.

table element_at { 0 => sub0, 1 => sub1, 2 => sub2, 3 => sub3 }

solve {
  # The 32-bit operand that was put in an element of a vector.
  fact key.origin : flat operand
  follow: inst i if i is COPY | REG_SEQUENCE | INSERT_SUBREG and is_loose(i.result) for u in i.uses for n in range(0, 4)
    let element = element_at(n) if filled(u) has element.lanes
    => key(i.result, element).origin +=
         if u.class.bits == 32 then u else if not u.subreg and not slot(u) then key(u.reg, element).origin
}

rewrite {
  forward: operand o if o.use and is_loose(o.reg) with origin = key(o.reg, o.subreg).origin
    if origin.class.banks has vgpr and not origin.undef
    => set o = origin

  # The register allocator would otherwise find room for the whole of the undefined vector.
  undefined: operand o if o.use and o.class.bits == 32 and is_loose(o.reg)
    with nothing = o.reg.definition.inst if nothing is IMPLICIT_DEF
    => before nothing `{element: vgpr_32} = IMPLICIT_DEF`, set o = element

  test "an element of an undefined vector" gfx900 {
    + %3 = IMPLICIT_DEF
      %1:vreg_128 = IMPLICIT_DEF
    - %2 = V_AND_B32_e64 0, %1.sub2
    + %2 = V_AND_B32_e64 0, %3
  }
}

# 3. An element that no path changes needs no PHI.

rewrite {
  unchanged: inst phi if phi is PHI and phi.result.class is vgpr_32
    with x = first(phi.uses) if x.class is vgpr_32 and not x.undef and all(u in phi.uses: same(u, x))
    => replace phi.result by x, erase
}

test "one element changes on one path" gfx900 {
      %3:vreg_64 = REG_SEQUENCE %0:vgpr_32, %subreg.sub0, %1:vgpr_32, %subreg.sub1
      S_CMP_LT_I32 %2, 0
      S_CBRANCH_SCC1 %bb.2
    bb.1:
  -   %4 = V_NOT_B32_e32 %3.sub1
  +   %4 = V_NOT_B32_e32 %1
      %5:vreg_64 = INSERT_SUBREG %3, %4, %subreg.sub1
    bb.2:
  -   %6:vreg_64 = PHI %3, %bb.0, %5, %bb.1
  -   %7 = V_SUB_U32_e64 %6.sub0, %6.sub1, 0
  +   %8 = PHI %1, %bb.0, %4, %bb.1
  +   %6 = REG_SEQUENCE %0, %subreg.sub0, %8, %subreg.sub1
  +   %7 = V_SUB_U32_e64 %0, %8, 0
}

test "a vector that is read whole stays whole" gfx900 {
  %3:vreg_64 = REG_SEQUENCE %0:vgpr_32, %subreg.sub0, %1:vgpr_32, %subreg.sub1
  S_CMP_LT_I32 %2, 0
  S_CBRANCH_SCC1 %bb.2
  bb.1:
  %4 = V_NOT_B32_e32 %3.sub1
  %5:vreg_64 = INSERT_SUBREG %3, %4, %subreg.sub1
  bb.2:
  %6:vreg_64 = PHI %3, %bb.0, %5, %bb.1
  %7 = V_LSHLREV_B64_e64 1, %6
}
