# After a syntax error in a clause or a rule, the others of its block are still checked.
solve {
  fact inst.good: bool
  fact inst.broken bool                             #! error: expected
  first: inst i if i.VALU && i.SALU => i.good += true #! error: write 'and'
  second: inst i if i.broken => i.god += true       #! error: did you mean 'good'?
}

repeat {
  rewrite {
    unfinished: inst i if i.good and
    after_it: inst i if i.opcod => erase            #! error: expected an expression #! error: did you mean 'opcode'?
    must open: inst i if any(u in i.uses: u.undef

      # A comment does not end it.
      => erase                                      #! error: or ')'
    unclosed: `S_NOP 0 => erase                     #! error: is not closed
    last: inst i =>
  }                                                 #! error: expected an action
} while unfinished

rules only_broken {
  one: inst i => erase;                             #! error: nothing ends in ';'
}

# Clauses that no transfer runs are checked too.
transfer unused {
  tick: inst i if i.isMeat => keep                  #! error: did you mean 'isMeta'?
}

# An unfinished declaration does not hide the next one.
def unfinished = (
rewrite {                                           #! error: but found '{'
  next: block b if b.sucs => keep                   #! error: did you mean 'succs'?
}
