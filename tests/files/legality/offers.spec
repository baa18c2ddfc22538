pass offers

# Each clause is made where it is legal, and no more.
rewrite {
  fold: `_ = GLOBAL_LOAD_DWORD | DS_READ_B32_gfx9 _, {offset}, _` as i if i.next is S_NOP
    => set offset = i.next.operand(0).imm
  widen: `{d} = V_XOR_B32_e64 {a}, {b}` => `{d} = V_BITOP3_B32_e64 {a}, {b}, 0, 0x3c`
}
