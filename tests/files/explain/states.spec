pass states "Has states with and without keys, a fact with keys, and a fact about keys"

flags Unit { scalar, vector }

state reg.age       : min 0..3   # instructions since it was written
state issued(Unit)  : max 0..7
state inst.is_open  : bool
fact inst.place(Unit) : max 0..7
fact key.first      : inst

def unit(i: inst) = if i.VALU then vector else scalar

transfer {
  begin: func f                   => set issued(scalar) = 0
  tick:  inst i                   => advance(age, 1), forget(age, 3)
  write: inst i if i.result       => set i.result.age = 0
  count: inst i if not i.isBranch => set issued(unit(i)) = (issued(unit(i)) or 0) + 1
  note:  inst i if i.VALU         => set i.place(vector) += issued(vector), set i.is_open
}

rewrite {
  index: `_ = S_MOV_B64 {n}` as move => set key(move.opcode, n, "wide").first = move
}
