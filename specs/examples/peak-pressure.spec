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
