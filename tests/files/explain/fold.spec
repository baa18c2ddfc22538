pass fold "Folds a NOT into the AND that reads it"

rules tidy {
  self: `{result} = S_ANDN2_B32 {mask}, {mask}` => `{result} = S_MOV_B32 0`
}

rewrite {
  zero: `{result} = S_AND_B32 0, _` => `{result} = S_MOV_B32 0`
  andn2: `{result} = S_AND_B32 {kept}, {inverted}`
    with `{inverted} = S_NOT_B32 {mask}` as inversion
    if kept.reg.virtual
    => `{result} = S_ANDN2_B32 {kept}, {mask}` as folded, erase_if_unused(inversion), then tidy(folded)
}
