pass edit-bundles
run open_bundles()
rewrite {
  fold:     `{r} = S_ADD_U32 {a}, 0` => `{r} = S_MOV_B32 {a}`
  clobber:  `{_r} = S_MOV_B32 7` => erase
  pad:      `S_SLEEP 1` as i => before i `S_NOP 1`, after i `S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`
  drop:     `S_SLEEP 2` => erase
  dissolve: `S_SLEEP 3` as i if i.bundle => dissolve_bundle(i)
  make:     `S_SLEEP 4` as i with end = first(j in i.later if j is S_SLEEP) => make_bundle(i, end)
  shift:    inst i if i is S_ADDC_U32 and i.src1.is_global => set i.src1 = i.src1.displaced(-8)
  count:    inst i if i is BUNDLE and count(i.members) > 3 => report warning "{count(i.members)} members"
}
