pass shapes
rewrite {
  to_dpp: `{op} src0: {moved}, clamp: 0, ...` as i
    with `{moved} = V_MOV_B32_dpp src0: {x}, dpp_ctrl: {lanes}, row_mask: 15, bound_ctrl: 1, ...`
    => `{op.getDPPOp32} src0: {x}, src1: {first(u in i.uses if u != moved and not u.implicit)}, old: {x},
                        dpp_ctrl: {lanes}, row_mask: 15, bank_mask: 15, bound_ctrl: 1, ...{i}`
  shrink: inst i with op = i.opcode.getVOPe32 => `{op} ...{i}`
}
