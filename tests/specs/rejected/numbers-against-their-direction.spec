solve {
  fact block.far : max 0..9
  fact block.near : min 0..9
  fact block.any_far : max int #! error: a fact needs bounds
  fact block.seen : bool
  fact block.shape : bits
  falls: block b => b.far += 9 - b.far #! error: against its direction #! note: it is read here
  crosses: block b => b.near += max(b.preds.far) #! error: against its direction #! note: it is read here
  small: block b if b.far < 3 => b.seen += true #! error: against its direction #! note: it is read here
  wraps: block b => b.far += b.far % 2 #! error: by this operator #! note: it is read here
  sums: block b => b.far += sum(b.preds.far) #! error: as a single value #! note: it is read here
  peeks: block b => b.far += b.shape.zeros #! error: by this function #! note: it is read here
}
