// The calls of bridge.h. Each catches its own failure, and then delivers what was said.
#include <stdlib.h>

#include "cli/overwrite.h"
#include "compile/channel.h"
#include "compile/launch.h"
#include "mir/spell.h"
#include "plugin/state.h"
#include "support/file.h"

void mf_announce_plugin(void) { mf_send_event(MF_PLUGIN_LOADED); }
const char *mf_plugin_options(void) { return getenv(MF_OPTIONS_VARIABLE); }
bool mf_is_deferred(void) { return getenv(MF_DEFERRED_VARIABLE); }
const char *mf_inst_flag_word(unsigned bit) { return mf_inst_flag_words[bit]; }
unsigned mf_usual_register_number(const char *name) { return mf_target_find(MF_NAMES_REG, mf_text_of(name)); }

typedef struct {
  mf_plugin *plugin;
  const char *text;
  const char *const *words;
  int count;
  mf_pass_decision decision;
} call;

// Frees what the last function left behind.
static void start_afresh(mf_plugin *plugin) {
  mf_arena_free(plugin->scratch);
  plugin->scratch = NULL;
  plugin->snapshot = NULL;
  plugin->edits = NULL;
  plugin->scratch = mf_arena_child(plugin->arena);
}

static void deliver(void *plugin) { mf_deliver_messages(plugin); }

static void attempt(void (*work)(void *data), call *arguments) {
  mf_plugin *plugin = arguments->plugin;
  plugin->messages.count = 0;
  plugin->has_failed |= !mf_attempt(&plugin->reporter, work, arguments);
  plugin->has_failed |= !mf_attempt(&plugin->reporter, deliver, plugin);
  plugin->warnings += plugin->reporter.warnings;
  mf_reporter_clear(&plugin->reporter);
}

static void read_options(void *data) {
  const call *arguments = data;
  mf_plugin *plugin = arguments->plugin;
  mf_arena *arena = plugin->arena;
  if (!mf_plugin_options())
    mf_fail(&plugin->reporter, MF_NOWHERE,
            "the plugin takes its passes from the variable " MF_OPTIONS_VARIABLE ", which is not set");
  char **words = MF_NEW(arena, char *, (size_t)arguments->count + 2);
  words[0] = mf_copy_text(arena, mf_text_of(arguments->text));
  for (int n = 0; n < arguments->count; n++)
    words[n + 1] = mf_copy_text(arena, mf_text_of(arguments->words[n]));
  plugin->options.plugin = words[0];
  mf_parse_options(arena, arguments->count + 1, words, &plugin->options);
  plugin->ours = mf_place_passes(arena, &plugin->options);
  plugin->walk = (mf_pass_walk){.arena = arena, .places = &plugin->ours->places};
}

mf_plugin *mf_open_plugin(const char *path, const char *const *words, int count) {
  mf_plugin *plugin = calloc(1, sizeof *plugin);
  if (!plugin || !(plugin->arena = plugin->log.arena = mf_arena_new(&plugin->reporter))) {
    free(plugin);
    return NULL;
  }
  attempt(read_options, &(call){plugin, path, words, .count = count});
  return plugin;
}

void mf_close_plugin(mf_plugin *plugin) {
  mf_arena_free(plugin->arena);
  free(plugin);
}

const mf_message *mf_plugin_message(const mf_plugin *plugin, uint32_t index) {
  return index < plugin->messages.count ? &plugin->messages.items[index] : NULL;
}

bool mf_plugin_has_failed(const mf_plugin *plugin) { return plugin->has_failed; }
bool mf_plugin_verifies(const mf_plugin *plugin) { return plugin->options.verify; }

static void meet_pass(void *data) {
  call *arguments = data;
  mf_plugin *plugin = arguments->plugin;
  arguments->decision = mf_meet_pass(&plugin->walk, mf_text_of(arguments->text));
}

mf_pipeline_change mf_plugin_meet_pass(mf_plugin *plugin, const char *name) {
  call arguments = {plugin, .text = name};
  attempt(meet_pass, &arguments);
  const mf_pass_decision *decision = &arguments.decision;
  return (mf_pipeline_change){decision->sites[MF_BEFORE_PASS], decision->sites[MF_INSTEAD_OF_PASS],
                              decision->sites[MF_AFTER_PASS],  decision->is_before_start,
                              decision->starts_here,           decision->is_left_out};
}

static void begin(void *data) {
  const call *arguments = data;
  mf_plugin *plugin = arguments->plugin;
  mf_end_walk(&plugin->walk, mf_is_pass_of_llvm);
  mf_protect_from_page(plugin->arena, &plugin->options, arguments->text);
  const mf_source *input = mf_source_of(
      plugin->arena, plugin->options.input ? plugin->options.input : arguments->text, mf_text_of(""));
  plugin->input_name = input->name;
  plugin->states = mf_start_watchers(plugin->arena, plugin->ours->placed, input);
  mf_send_event(MF_PLUGIN_PLACED);
}

void mf_plugin_begin(mf_plugin *plugin, const char *module_name) {
  attempt(begin, &(call){plugin, .text = module_name});
}

static void run(void *data) {
  mf_plugin *plugin = ((call *)data)->plugin;
  start_afresh(plugin);
  mf_run_site(plugin);
}

const mf_edits *mf_plugin_run(mf_plugin *plugin, const mf_pass_site *site,
                              const mf_handed_function *function) {
  plugin->site = site;
  plugin->handed = function;
  attempt(run, &(call){.plugin = plugin});
  return plugin->edits;
}

static void refuse(void *data) {
  const call *arguments = data;
  mf_plugin *plugin = arguments->plugin;
  mf_fail(&plugin->reporter, plugin->snapshot->location, "LLVM cannot take these edits %s: %s",
          mf_site_name(plugin->scratch, plugin->site), arguments->text);
}

void mf_plugin_refuse(mf_plugin *plugin, const char *reason) {
  attempt(refuse, &(call){plugin, .text = reason});
}

static void end(void *data) {
  mf_plugin *plugin = ((call *)data)->plugin;
  start_afresh(plugin);
  if (plugin->has_failed)
    return;
  mf_finish_watchers(&plugin->states, false, &plugin->log);
  mf_check_warnings(&plugin->reporter, &plugin->options, plugin->warnings);
}

void mf_plugin_end(mf_plugin *plugin) { attempt(end, &(call){.plugin = plugin}); }
