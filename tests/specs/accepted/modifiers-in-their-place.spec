rewrite {
  swap: `{d} = V_MUL_F32_e64 {xm}, {x}, {ym}, {y}, {clamp}, {omod}`
    => `{d} = V_MUL_F32_e64 {ym}, {y}, {xm}, {x}, {clamp}, {omod}`
  as_number: `{d} = V_ADD_F32_e64 {m}, ...` => `{d} = V_MOV_B32_e32 {m.imm}`
}
