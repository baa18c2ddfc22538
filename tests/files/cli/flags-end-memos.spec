pass flags-end-memos

rewrite {
  first_only: inst i if i is S_MOV_B32 and not any(j in func.insts: j.operand(0).dead) => set i.operand(0).dead
}
