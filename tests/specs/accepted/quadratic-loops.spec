report warning inst i                                      #! note: its body reads this variable
  if any(j in i.earlier: same(j.src0, i.src0)): "a"        #! warning: quadratic time
report warning block b                                     #! note: its body reads this variable
  if count(r in func.regs if r.live_at(b.start)) > 9: "b"  #! warning: quadratic time
report warning func
  if any(i in func.insts:                                  #! note: its body reads this variable
         any(j in i.block.insts: j.opcode == i.opcode)): "c"   #! warning: quadratic time

# One answer serves all, or each instruction is met once, or the search ends at the nearest.
report warning inst i if any(j in i.earlier: j.mayStore): "d"
report warning block b if any(i in b.insts: i.result.definition.inst.block != b): "e"
report warning func if any(b in func.blocks: any(i in b.insts: i.next.block == b)): "f"
report warning inst i if first(j in i.later if j.reads(i.result)).VALU: "g"

# A walk is never remembered, so it needs an end.
report warning inst i if count(j before i if j.VALU) > 9: "h"  #! warning: this walk takes quadratic time
report warning inst i if any(j after i: j.mayStore): "i"       #! warning: this walk takes quadratic time
report warning inst i if any(j after i within 9: j.mayStore): "j"
report warning inst i if any(j after i until j.isBranch: j.mayStore): "k"
report warning inst i if first(j before i if not j.isMeta).VALU: "l"
report warning func if any(j after func.entry.first: j.mayStore): "m"
