// Explains the invisible characters that come with pasted text, such as a no-break space. The reader itself
// can only say that it did not expect them.
#ifndef MF_SUPPORT_PASTED_H
#define MF_SUPPORT_PASTED_H

#include "support/diagnostics.h"

// Calls read(data). If that fails on a line with such a thing, a note says what it is.
void mf_read_or_explain(mf_reporter *reporter, void (*read)(void *data), void *data);

// Without its indent and its line feed.
mf_text mf_line_around(mf_location place);

#endif
