# No mistake hides another, and none is reported twice.
flags Mode { a, b }
fact inst.mode : Mod                         #! error: there is no type 'Mod'
def width(i: inst) = i.result.class.bitz     #! error: did you mean 'bits'?
def twice(i: inst) = width(i) + width(i.next)

solve {
  fact inst.seen : bool
  first:  inst i if not i.seen => i.seen += true    #! error: under 'not' #! note: it is read here
  second: inst i => i.seen += twice(i) > 0 and i.mode
  third:  inst i => i.sen += true                   #! error: did you mean 'seen'?
}

rewrite {
  one: `{d} = S_MOV_B33 {s}` => `{d} = COPY {s}`    #! error: there is no opcode 'S_MOV_B33'
  two: `{d} = COPY {s}` => `{d} = S_MOV_B32 0`      #! error: nothing uses 's'
}

stop if func.generation                             #! error: an integer is no condition
