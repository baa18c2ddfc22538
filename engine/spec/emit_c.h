// The pieces of mf_emit_c that the build's generator uses too.
#ifndef MF_SPEC_EMIT_C_H
#define MF_SPEC_EMIT_C_H

#include "spec/program.h"

// Each as an initializer.
void mf_put_c_source(mf_buffer *out, const mf_source *source);
void mf_put_c_datum(mf_buffer *out, mf_datum datum);

// `native` is the name of an array of mf_native_routine, or NULL.
void mf_put_c_tables(const mf_program *program, const char *symbol, const char *native, mf_buffer *out);

#endif
