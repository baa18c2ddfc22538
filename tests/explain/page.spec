# Adds, removes, changes and moves instructions, and has facts that tint one row, some, and each in its own way.
pass tidy "Does a little of everything"

solve {
  fact inst.is_end   : bool   # it ends the program
  # What the result
  # of the program is made from.
  fact inst.is_input : bool
  fact reg.constant  : flat int

  end:     inst i if i is S_ENDPGM     => i.is_end += true, i.inputs.is_input += true
  onward:  inst i if i.is_input        => i.inputs.is_input += true
  literal: `{r} = S_MOV_B32 {n}`       => r.reg.constant += n.imm
}

rules fold {
  self: `{result} = S_ANDN2_B32 {mask}, {mask}` => `{result} = S_MOV_B32 0`
}

rewrite {
  zero:  `{result} = S_AND_B32 0, _` => `{result} = S_MOV_B32 0`
  andn2: `{result} = S_AND_B32 {kept}, {inverted}` with `{inverted} = S_NOT_B32 {mask}` as inversion
    => `{result} = S_ANDN2_B32 {kept}, {mask}` as folded, erase_if_unused(inversion), then fold(folded)
  hoist: `_ = S_MUL_I32 _, {n}` as product if n.imm == 64 => move product to func.entry.before_terminators
}

rewrite {
  widen: `_ = S_MUL_I32 _, {n}` if n.imm == 64 => set n = 128
}
