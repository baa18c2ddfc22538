pass show-sources

import sources

report warning `S_NOP _` as i with r = i.operand(1).reg: "source {r.source}, constant {constant_behind(r)}"
