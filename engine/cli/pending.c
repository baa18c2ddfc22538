// Stands in for the layers that are not built yet. The linker takes the real one wherever there is one.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <stdio.h>
#include <stdlib.h>

#define MISSING(name)                                                                                        \
  __attribute__((weak)) void name(void) {                                                                    \
    fputs("mirflow: " #name " is not built yet\n", stderr);                                                  \
    exit(3);                                                                                                 \
  }
#define SKIPPED(name)                                                                                        \
  __attribute__((weak)) void name(void) {}

MISSING(mf_read_module)
MISSING(mf_function_count)
MISSING(mf_function_size)
MISSING(mf_read_function)
MISSING(mf_print_head)
MISSING(mf_print_function)
MISSING(mf_print_tail)
MISSING(mf_compile_spec)
MISSING(mf_program_name)
MISSING(mf_program_summary)
MISSING(mf_program_has_option)
MISSING(mf_check_program)
MISSING(mf_run_program)
MISSING(mf_emit_c)
SKIPPED(mf_verify)
SKIPPED(mf_check_shape)
__attribute__((weak)) const void *const mf_builtin_programs[1] = {0};
__attribute__((weak)) const void *const mf_shipped_specs[4] = {0};
