rewrite {
  all_wrong: `{d} = S_AND_B32 {a}, $exce`   #! error: did you mean 'exec'?
    if a.inst.mayload                       #! error: did you mean 'mayLoad'?
       and d.class == 32                    #! error: one side is class, and the other is int
    => `{t: sreg_32} = S_NOT_B32 {a}
        {d} = S_OR_B32 {t}`,                #! error: has 2 source operands
       erase_if_unused(a)                   #! error: that is asked of inst
}
