# Parsing goes on at the next line that is not indented. What the broken text may declare is not missed.
def broken(i: inst) = i.VALU && i.SALU   #! error: write 'and'
def unfinished(i: inst) = (i.VALU or
  )                                      #! error: expected an expression
def uses_both(i: inst) = broken(i) or unfinished(i)
table open { 1 => 2
def misspelt(i: inst) = i.opcod          #! error: expected '}' or ',' #! error: did you mean 'opcode'?
def unknown = nowhere                    #! error: 'nowhere' is not declared
