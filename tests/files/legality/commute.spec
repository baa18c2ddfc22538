# Names each instruction that matches with %k as its first source.
pass commute

def is_k(o: operand) = o.definition.inst is V_MOV_B32_e32

rewrite {
  plain: `_ = V_ADD_U32_e32 | V_SUB_U32_e32 | V_XNOR_B32_e32 {k}, _` if is_k(k) => report warning "first of two"
  three: `_ = V_ADD3_U32_e64 | V_MED3_I32_e64 | V_MAD_U32_U24_e64 {k}, ...` if is_k(k) => report warning "first of three"
  each: `_ = V_OR3_B32_e64 1, 2, 3` => report warning "in order"
  modified: `_ = {op} {modifiers}, {k}, ...` if op is V_MAX3_F32_e64 | V_MAD_U16_gfx9_e64 | V_PK_ADD_F16
    and is_k(k) => report warning "with modifiers {modifiers.imm}"
  selected: `_ = V_ADD_U32_sdwa | V_SUB_U32_sdwa _, {k}, _, _, _, _, _, {select}, _` if is_k(k)
    => report warning "with select {select.imm}"
  permuted: `_ = V_ADD_U32_dpp _, {k}, ...` if is_k(k) => report warning "from another lane"
}
