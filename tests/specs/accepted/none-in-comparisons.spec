def differs(o: operand) = o.imm != 0       #! warning: where the operand is no immediate #! note: '!= none'
def odd(o: operand) = o.imm & 1 != 0       #! warning: where the operand is no immediate #! note: '!= none'

report warning inst i if differs(i.src0) or odd(i.src1): "a"
report warning inst i if i.src0.imm == i.src1.imm: "b"   #! warning: none equals none #! note: same(a, b)

# These mean what they say.
report warning inst i if i.src0.imm != none and i.src0.imm != 0: "c"
report warning inst i with n = i.src0.imm if n != 0 and n == i.src1.imm: "d"
report warning inst i if i.src0.imm > 0 and i.src0.imm != 7: "e"
report warning inst i if i.src0.imm == none or i.src0.imm != 0: "f"
report warning inst i if i.src0.imm == 0 or i.src0 is not 1: "g"
report warning inst i if i.offset.imm != 0: "h"
report warning `S_NOP {count}` if count.imm != 0: "i"
