// What the plugin's C++ asks of its C, in terms that both languages take. The C side decides everything; the
// C++ side prints a function, and makes the edits that come back. No call here fails by a jump.
#ifndef MF_PLUGIN_BRIDGE_H
#define MF_PLUGIN_BRIDGE_H

#include "plugin/edits.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// One compilation of one module. It serves one thread at a time. What it returns lasts until the next call,
// but for a site, which lasts as long as it does.
typedef struct mf_plugin mf_plugin;
typedef struct mf_pass_site mf_pass_site;

// Says that the plugin is there, to a mirflow that started this process.
void mf_announce_plugin(void);
// The words of its options are in the environment; NULL if there are none.
const char *mf_plugin_options(void);
// Whether the linker is to make the code of this compilation: see deferred.cpp.
bool mf_is_deferred(void);

// One thread at a time. NULL when there is no memory.
mf_plugin *mf_open_plugin(const char *path, const char *const *words, int count);
void mf_close_plugin(mf_plugin *plugin);

// Messages

typedef struct {
  bool is_error;
  uint32_t inst; // that it is about, or 0
  const char *text;
} mf_message;

// Those of the last call that are for LLVM's diagnostics. NULL past the last.
const mf_message *mf_plugin_message(const mf_plugin *plugin, uint32_t index);
// Whether there has been an error, which may have gone out another way.
bool mf_plugin_has_failed(const mf_plugin *plugin);

// The pipeline

// An mf_pass_decision of compile/places.h, which C++ cannot include.
typedef struct {
  const mf_pass_site *before, *instead, *after; // NULL where nothing of ours runs
  bool is_before_start;                         // MIR input has been through this pass
  bool starts_here;                             // the first that it has not
  bool is_left_out;
} mf_pipeline_change;

// The C++ side defines this one. It is true also of a pass that this pipeline does not run.
bool mf_is_pass_of_llvm(const char *name);
// For each pass of LLVM as it is added, by its name on llc's command line.
mf_pipeline_change mf_plugin_meet_pass(mf_plugin *plugin, const char *name);
// Once the pipeline is whole, and once it has run.
void mf_plugin_begin(mf_plugin *plugin, const char *module_name);
void mf_plugin_end(mf_plugin *plugin);
bool mf_plugin_verifies(const mf_plugin *plugin);

// Functions

typedef struct {
  const char *file;
  uint32_t line, column;
} mf_source_line;

typedef struct {
  const char *mir; // a file, whose IR has only the function's signature
  size_t mir_size;
  const char *name; // for messages; NULL for a module's only function
  const char *triple, *cpu, *features;
  // Where an instruction comes from, by the debug information. Line 0 if nobody knows.
  mf_source_line (*locate)(void *data, uint32_t inst);
  // The module's whole IR, which few passes need. NULL if it is as it was the last time.
  const char *(*print_ir)(void *data, size_t *size);
  void *data;
} mf_handed_function;

// NULL if nothing changed, as after an error.
const mf_edits *mf_plugin_run(mf_plugin *plugin, const mf_pass_site *site,
                              const mf_handed_function *function);
// Reports that LLVM cannot take the last edits.
void mf_plugin_refuse(mf_plugin *plugin, const char *reason);

// The word for each bit of an mf_inst_edit's flags; empty past the last.
const char *mf_inst_flag_word(unsigned bit);
// What LLVM numbered the physical register when mirflow's facts were taken from it. Another release may
// differ.
unsigned mf_usual_register_number(const char *name);

#ifdef __cplusplus
}
#endif

#endif
