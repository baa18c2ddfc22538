pass kinds "Has a fact on each kind of node"

fact inst.seen : bool

solve {
  fact reg.constant   : flat int
  fact operand.known  : bool
  fact func.has_known : bool

  literal: `{r} = S_MOV_B32 {n}`                    => r.reg.constant += n.imm
  copied:  `{r} = COPY {source}`                    => r.reg.constant += source.reg.constant
  read:    operand u if u.use and u.reg.constant    => u.known += true
  summary: operand u if u.known                     => func.has_known += true
}

rewrite {
  see: inst i if i is S_ENDPGM => set i.seen
}
