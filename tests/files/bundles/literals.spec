pass literals
report warning operand o if o.is_literal: "{o.imm} is a literal"
