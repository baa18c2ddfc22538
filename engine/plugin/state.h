// What the C files of the plugin share. The plugin's arena owns it all.
#ifndef MF_PLUGIN_STATE_H
#define MF_PLUGIN_STATE_H

#include "cli/placing.h"
#include "driver/function.h"
#include "mir/embedded.h"
#include "plugin/bridge.h"

struct mf_plugin {
  mf_reporter reporter;
  mf_arena *arena;
  mf_options options;
  const mf_our_passes *ours;
  mf_pass_walk walk;
  mf_watcher_states states;
  const char *input_name;
  mf_embedded ir;
  // While a watcher runs: each function as each site got it, so that -validate can follow calls.
  mf_names kept_names;
  MF_VECTOR(const mf_module *) kept_modules;
  mf_buffer log;
  uint32_t warnings;
  bool has_failed;

  // Of the last call.
  mf_arena *scratch;
  MF_VECTOR(mf_message) messages;

  // Of the last function.
  const mf_pass_site *site;
  const mf_handed_function *handed;
  const mf_function *snapshot;
  const mf_edits *edits;
};

// Takes the function that was handed over through the passes of the site, and finds its edits.
void mf_run_site(mf_plugin *plugin);
// Such as "before si-wqm".
const char *mf_site_name(mf_arena *arena, const mf_pass_site *site);

// Sends the log and the diagnostics on their way, or makes messages of them.
void mf_deliver_messages(mf_plugin *plugin);

#endif
