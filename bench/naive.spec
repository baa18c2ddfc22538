pass naive "Asks the costly-looking questions that a first spec would, to show that they take linear time"

solve {
  fact inst.sampled  : bool
  fact inst.unread   : bool
  fact block.samples : bool

  source:  inst i if i.WQM or any(j in i.inputs: j.sampled)                   => i.sampled += true
  unread:  inst i if not i.mayStore and all(j in i.readers: j.unread)         => i.unread += true
  nearby:  inst i if any(j in i.block.insts: j.sampled)                       => i.block.succs.samples += true
  shared:  inst i if any(u in i.uses.reg.uses: u.inst.sampled) and i.mayStore => i.later.sampled += true
  global:  block b if any(i in func.insts: i.unread and i.sampled)            => b.samples += true
}

rewrite {
  same_m0: `$m0 = S_MOV_B32 {value}` as i
    with earlier = $m0.definition_at(i.before)
    if earlier.inst is S_MOV_B32 and same(earlier.next, value)
    => erase
  twice: `{result} = S_NOT_B32 {once}` with `{once} = S_NOT_B32 {value}` if count(once.reg.uses) == 1
    => `{result} = COPY {value}`
}
