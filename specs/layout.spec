# The order of the blocks, as it is where this is imported. Their numbers need not follow it.

fact block.position : int

rewrite {
  count_off: block b => set b.position = (b.prev.position or 0) + 1
}
