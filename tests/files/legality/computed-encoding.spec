pass computed

def encoded(o: opcode) = if o is V_ADD_U32_e32 then V_ADD_U32_e32_gfx9 else V_SUB_U32_e32_gfx9.getPseudoOp
rewrite { subtract: `{d} = V_ADD_U32_e32 | V_OR_B32_e32 {a}, {b}` as i => `{d} = {encoded(i.opcode)} {a}, {b}` }
