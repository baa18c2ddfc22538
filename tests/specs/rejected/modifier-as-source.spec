# In a pattern `...` stands for further operands, and in a template for the modifiers.
action square(d: operand, x: operand) { `{d} = V_MUL_F32_e32 {x}, {x}` }   #! error: src1_modifiers #! error: src1_modifiers

rewrite {
  swap: `{d} = V_MUL_F32_e64 {x}, {y}, ...`
    => `{d} = V_MUL_F32_e64 {y}, {x}, ...`         #! error: the modifier src0_modifiers
  forward: `{d} = V_ADD_F32_e64 {x}, ...`
    => replace d by x, erase                       #! error: the modifier src0_modifiers
  computed: `{d} = V_SUB_F32_e64 {x}, {y}, ...` as i
    => `{d} = {i.opcode} {x}, {y}, ...`            #! error: the modifier src0_modifiers
  passed_on: `{d} = V_MAX_F32_e64 _, _, {x}, ...` => square(d, x)
}
