pass uniform "Names each vector register that is the same in all lanes"

import uniformity

report warning inst i if is_vector(i.result.class) and not i.divergent: "{i.result} is uniform"
