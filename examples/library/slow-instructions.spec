pass slow-instructions "Warns of instructions that the program's own cost model finds slow"

option limit = 8

extern cycles(inst): int

report warning inst i if cycles(i) > limit: "this takes about {cycles(i)} cycles"
