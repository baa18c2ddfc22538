import nowhere                                    #! error: there is no nowhere.spec
def from_it(i: inst) = offered(i) or also_offered
def own_mistake(i: inst) = i.VALU + 1             #! error: this is bool, where int is needed
