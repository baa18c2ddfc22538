pass divergent "Names each divergent vector register and each block that some lanes skip"

import uniformity

report warning inst i if i.divergent and is_vector(i.result.class): "{i.result} is divergent"
report warning block b if partly_active(b): "some lanes may skip this block"
