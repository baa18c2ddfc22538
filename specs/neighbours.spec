# For import: short stretches of one block, for peepholes.

# At most so many instructions, nearest first.
def just_before(i: inst, most: int) = each(j before (if i.prev then i) within most until not j.prev)
def just_after(i: inst, most: int) = each(j after (if i.next then i) within most until not j.next)

# The instructions strictly between the two. `b` must follow `a` in the same block.
def between(a: inst, b: inst) = each(j after a until j == b if j != b)
