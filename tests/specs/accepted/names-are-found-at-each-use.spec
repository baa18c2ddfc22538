# A def may name what is declared after it, and means the fact that is there when it is used.
def is_marked(i: inst) = i.marked and helper(i)
def helper(i: inst) = i.VALU

solve {
  fact inst.marked : bool
  start:  inst i if i.mayLoad    => i.marked += true
  onward: inst i if is_marked(i) => i.next.marked += true
}

report warning inst i if not is_marked(i): "unmarked"
