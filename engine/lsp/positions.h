// Places in a text as LSP counts them: lines from 0, which end in LF, CR or both, and UTF-16 code units in a
// line.
#ifndef MF_LSP_POSITIONS_H
#define MF_LSP_POSITIONS_H

#include "lsp/messages.h"

// A position past the end of its line, or of the text, means that end. Fails if the value is no position.
uint32_t mf_offset_of_position(mf_reporter *reporter, mf_text text, json_t *position);
// The span lies within the text.
json_t *mf_range_of(mf_text text, mf_text span);

#endif
