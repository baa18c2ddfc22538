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

rewrite {
  split: inst phi if phi is PHI and is_loose(phi.result) let bits = phi.result.class.bits
    => let x = new_reg(vgpr_32), let y = new_reg(vgpr_32), let z = new_reg(vgpr_32), let w = new_reg(vgpr_32),
       make_element(phi, sub0, x), make_element(phi, sub1, y),
       if bits >= 96 { make_element(phi, sub2, z) },
       if bits == 128 { make_element(phi, sub3, w) },
       let here = phi.block.after_phis,
       if bits == 64 { at here `{phi.result} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1` }
       else if bits == 96 { at here `{phi.result} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1, {z}, %subreg.sub2` }
       else { at here `{phi.result} = REG_SEQUENCE {x}, %subreg.sub0, {y}, %subreg.sub1, {z}, %subreg.sub2, {w}, %subreg.sub3` },
       erase
}

# 2. A read of one element goes to the register that the element came from.

table element_at { 0 => sub0, 1 => sub1, 2 => sub2, 3 => sub3 }

solve {
  # The 32-bit operand that was put in an element of a vector.
  fact key.origin : flat operand
  follow: inst i if i is COPY | REG_SEQUENCE | INSERT_SUBREG and is_loose(i.result) for u in i.uses for n in range(0, 4)
    let element = element_at(n) if filled(u) has element.lanes
    => key(i.result, element).origin += if u.class.bits == 32 then u else if not u.subreg and not slot(u) then key(u.reg, element).origin
}

rewrite {
  forward: operand o if o.use and is_loose(o.reg) with origin = key(o.reg, o.subreg).origin
    if origin.class.banks has vgpr and not origin.undef
    => set o = origin

  # The register allocator would otherwise find room for the whole of the undefined vector.
  undefined: operand o if o.use and o.class.bits == 32 and is_loose(o.reg)
    with nothing = o.reg.definition.inst if nothing is IMPLICIT_DEF
    => before nothing `{element: vgpr_32} = IMPLICIT_DEF`, set o = element
}
