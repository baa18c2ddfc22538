pass walks
def cost(x: inst) = if x is S_NOP then x.simm16.imm + 1 else 1
def sleeps(x: inst) = x is S_SLEEP
rewrite all {
  near:    inst y if y is S_BARRIER for x in each(x before y within 9 by cost(x) if sleeps(x))
             => report warning "nearest: {x} at {x.distance}, with {x.slack} to spare"
  counted: inst y if y is S_BARRIER
             => report warning "{count(x before y)} in all, {count(x before y within 2)} near, {count(x before y until sleeps(x))} up to a sleep"
  ahead:   inst y if y is S_BARRIER => report warning "then {first(x after y if sleeps(x))}, last {last(x after y: x.distance)}"
  turn:    inst y if y is S_BARRIER => set y.opcode = S_TTRACEDATA
  turned:  inst y if y is S_TTRACEDATA => erase
  gone:    inst y if y is S_TTRACEDATA => report error "an erased anchor is not tried"
}
