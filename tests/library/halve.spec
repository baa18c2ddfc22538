pass halve "Lets C choose the waits that are halved"

def wait(i: inst) = if i is S_NOP then i.operand(0).imm else 0

rules halving {
  half: `S_NOP {n}` => `S_NOP {n.imm / 2}`
}

extern halve_long_waits(wait: def(inst): int, halving: rules(inst))
run halve_long_waits(wait, halving)
