# For import: each block's position in the layout, as it is at the import. The blocks' numbers need not follow it.

fact block.position : int

rewrite {
  count_off: block b => set b.position = (b.prev.position or 0) + 1
}
