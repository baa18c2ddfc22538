// Writes a program's routines as C functions, which call the inline functions of solver/execute.h just as the
// interpreter does.
#ifndef MF_GEN_SPECS_NATIVE_H
#define MF_GEN_SPECS_NATIVE_H

#include "spec/program.h"

// Defines them, and an array of that name which lists them.
void put_native_routines(const mf_program *program, const char *name, mf_buffer *out);

#endif
