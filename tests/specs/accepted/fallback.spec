# The first is refused on a processor that lacks its opcode.
rewrite {
  direct:  `{d} = S_XNOR_B32 {a}, {b}` => `{d} = V_XNOR_B32_e64 {a}, {b}`
  by_hand: `{d} = S_XNOR_B32 {a}, {b}` => `{t: vgpr_32} = V_XOR_B32_e64 {a}, {b}
                                           {d} = V_NOT_B32_e32 {t}`
}
