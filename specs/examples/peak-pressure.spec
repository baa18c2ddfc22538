pass peak-pressure "Prints where most VGPRs are live, and which"

let top = argmax(i in func.insts: i.after.pressure(vgpr))

rewrite {
  peak: func if top =>
    print "{func.name}: {top.after.pressure(vgpr)} VGPRs after {top}",
    for r in top.after.live {
      if r.class.banks has vgpr {
        print "  {r}: {r.live_lanes(top.after).bits / 32}, from {r.definition_at(top.after).inst.opcode}"
      }
    }
}

test "two values at once" gfx1100 {
  ! print: test: 2 VGPRs after %1:vgpr_32 = V_MOV_B32_e32 2, implicit $exec
  ! print:   %0: 1, from V_MOV_B32_e32
  ! print:   %1: 1, from V_MOV_B32_e32
    %0 = V_MOV_B32_e32 1
    %1 = V_MOV_B32_e32 2
    DS_WRITE_B32_gfx9 %0, %1, 0, 0
}
