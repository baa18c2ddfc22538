# On gfx90a, a 64-bit shift reads its amount as if that had 64 bits too. VGPRs are allocated in granules, and if the
# second half lies past the wave's own, the amount is wrong. So it goes through another register.

import hazard-terms

def granule = 8
def amount_ends_a_granule(y: inst) =
  y is V_LSHLREV_B64_e64 | V_LSHRREV_B64_e64 | V_ASHRREV_I64_e64
  and y.src0.reg.physical and y.src0.class.banks == vgpr and y.src0.reg.number % granule == granule - 1

let has_such_shifts = gfx90a and any(i in func.insts: amount_ends_a_granule(i))

fact key.is_allocated : bool
rewrite if has_such_shifts {
  mentioned: operand o if o.class.banks == vgpr => for r in o.reg.units { set key(r.number).is_allocated }
}

def reads_too_far(y: inst) = amount_ends_a_granule(y) and not key(y.src0.reg.number + 1).is_allocated

action borrow(y: inst, spare: reg, r: reg) { before y `{spare}, {r} = V_SWAP_B32 undef {r}, undef {spare}` }
action give_back(y: inst, spare: reg, r: reg) { after y `{r}, {spare} = V_SWAP_B32 {spare}, {r}` }

rewrite if has_such_shifts {
  warned: inst y if func.only_warns and reads_too_far(y)
    => report warning "a 64-bit shift misreads an amount in the last VGPR of the wave: this needs it in another"

  must through_result: inst y if reads_too_far(y) and not same(y.src1, y.vdst)
    let low = first(y.result.units)
    => before y `{low} = V_MOV_B32_e32 {y.src0}`, set y.src0 = low

  # The borrowed register may be waiting for a load.
  must through_another: inst y if reads_too_far(y) and not y.writes(y.src0.reg)
    let spare = if y.writes($vgpr0) then $vgpr2 else $vgpr0
    => before y `S_WAITCNT 0`, borrow(y, spare, y.src0.reg), give_back(y, spare, y.src0.reg),
       set y.src0 = spare, set y.src0.undef

  must through_a_pair: inst y if reads_too_far(y)
    let low = first(y.result.units) let high = last(y.result.units)
    => before y `S_WAITCNT 0`, borrow(y, $vgpr0, low), borrow(y, $vgpr1, high),
       `$vgpr0_vgpr1 = {y.opcode} undef $vgpr1, undef $vgpr0_vgpr1`,
       give_back(y, $vgpr0, low), give_back(y, $vgpr1, high)
}

test "the amount goes through the result" gfx90a in post-RA-hazard-rec {
  - $vgpr2_vgpr3 = V_LSHLREV_B64_e64 $vgpr7, $vgpr0_vgpr1
  + $vgpr2 = V_MOV_B32_e32 $vgpr7
  + $vgpr2_vgpr3 = V_LSHLREV_B64_e64 $vgpr2, $vgpr0_vgpr1
}
