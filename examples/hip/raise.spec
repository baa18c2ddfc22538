pass raise "Lets a wave that is about to store go first"

rewrite { raise: inst i if i.mayStore => before i `S_SETPRIO 2` }
