pass post-RA-hazard-rec "Inserts the wait states and waits that the hardware leaves to software"

import hazards
