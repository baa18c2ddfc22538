pass wanted-banks "Says where the readers of each PHI want it"

import fix-sgpr-copies

report warning inst i if i is PHI and i.result.wanted_in has vgpr: "a reader wants this in VGPRs"
report warning inst i if i is PHI and i.result.wanted_in == agpr: "all readers want this in AGPRs"
