pass lint-hazards "Warns of each hazard that lacks its wait states or its wait"

# It runs the rows of post-RA-hazard-rec, with their remedies turned into warnings.

import hazard-terms

action only_warn() { set func.only_warns }
run only_warn()

import hazards
