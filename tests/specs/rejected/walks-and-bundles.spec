rewrite {
  order:  inst i if any(x before i until x.VALU within 3) => keep   #! error: in that order
  way:    inst i if any(x behind i) => keep                         #! error: expected 'in', 'before' or 'after'
  plain:  inst i if i.distance > 1 => keep                          #! error: is asked of the element of a walk
  closed: inst i if i.bundle => keep                                #! error: needs the step 'run open_bundles()'
}
solve {
  fact inst.seen : bool
  steered: inst i if any(x before i until x.seen) => i.seen += true #! error: to steer a walk #! note: it is read here
}
