// The piece of mf_emit_c that the generator of the built-in passes needs too.
#ifndef MF_SPEC_EMIT_C_H
#define MF_SPEC_EMIT_C_H

#include "support/buffer.h"

// The initializer of an mf_source.
void mf_put_c_source(mf_buffer *out, const mf_source *source);

#endif
