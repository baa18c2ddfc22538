// The command line as a value. It points into argv, and the arena owns its lists.
#ifndef MF_CLI_OPTIONS_H
#define MF_CLI_OPTIONS_H

#include "compile/tool.h"
#include "support/buffer.h"

// An option whose place among the others matters.
typedef struct {
  enum {
    MF_STEP_PASSES,
    MF_STEP_SPEC,
    MF_STEP_OPTION,
    MF_STEP_UNKNOWN, // it may still be an option of a pass, in llc's spelling
    // The rest are for compilations.
    MF_STEP_REPLACE,
    MF_STEP_BEFORE,
    MF_STEP_AFTER,
    MF_STEP_LLC_OPTION,
  } kind;
  const char *text;
  mf_location origin; // in the file of -improve; nowhere for an option of the command line
} mf_command_step;

typedef MF_VECTOR(mf_command_step) mf_command_steps;

// To add an option, give it a field here and a row in options.c, docs/command-line.md and the man page.
typedef struct {
  const char *input, *output, *language;
  mf_command inputs; // all of them, where there may be several; `input` is the first
  const char *triple, *architecture, *cpu, *features;
  mf_command_steps steps;
  uint32_t threads;
  bool verify, simplify, for_llc;
  bool warnings_are_errors;
  const char *diagnostics;
  bool print_after_all, print_changed, print_schedule, time_passes;
  bool test, update;
  bool validate;
  const char *validate_against;
  uint32_t validation_seed, validation_effort;
  bool compile;
  const char *improve; // the name of its file
  const char *llc, *start_before, *start_after, *stop_before;
  bool compare;
  const char *json, *comparison_page; // the second is the file of -html, which is then NULL
  const char *describe;
  bool print_facts, stats, dot;
  const char *explain, *html;
  bool lsp, check_spec, emit_c, list_passes, print_plugin, help, version;

  mf_command launched;   // what follows "--"
  mf_command for_plugin; // the other options, each as one word, for the plugin to parse again
  const char *plugin;    // its path, where it is the plugin that parses them
} mf_options;

// Fills `options`, which starts zeroed but for `plugin`. Fails on a bad value.
void mf_parse_options(mf_arena *arena, int argc, char **argv, mf_options *options);
// Sets the kind of the step, if the option of that name chooses or places passes.
bool mf_find_pass_option(mf_text name, mf_command_step *step);
// The path of the input, or NULL if that is standard input.
const char *mf_input_path(const mf_options *options);
// Whether it says where in llc's pipeline passes are to run.
bool mf_has_places(const mf_options *options);
// Whether it asks for something that needs no MIR, such as -help or -emit-c.
bool mf_is_query(const mf_options *options);
// `word` is NAME or NAME=VALUE.
_Noreturn void mf_fail_unknown_option(mf_arena *arena, const char *word);
void mf_put_usage(mf_buffer *out);

#endif
