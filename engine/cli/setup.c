#include "cli/setup.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/home.h"
#include "cli/output.h"
#include "cli/overwrite.h"
#include "cli/validation.h"
#include "compare/clauses.h"
#include "explain/views.h"
#include "validate/watcher.h"

static mf_text text_or_none(const char *string) { return mf_text_of(string ? string : ""); }

mf_target_options mf_target_of(const mf_options *options) {
  return (mf_target_options){
      .triple = text_or_none(options->triple),
      .allows_generic = options->architecture,
      .cpu = text_or_none(options->cpu),
      .features = text_or_none(options->features),
  };
}

mf_render_style mf_style_of(const mf_options *options) {
  if (options->diagnostics && strcmp(options->diagnostics, "text") != 0)
    return strcmp(options->diagnostics, "json") ? MF_RENDER_COLOR : MF_RENDER_JSON;
  return isatty(STDERR_FILENO) && !getenv("NO_COLOR") ? MF_RENDER_COLOR : MF_RENDER_PLAIN;
}

void mf_check_warnings(mf_reporter *reporter, const mf_options *options, uint32_t count) {
  if (options->warnings_are_errors && count)
    mf_fail(reporter, MF_NOWHERE, "%u warning%s, and -Werror allows none", count, count == 1 ? "" : "s");
}

mf_pipeline *mf_empty_pipeline(mf_arena *arena, const mf_options *options) {
  mf_pipeline *pipeline = MF_NEW(arena, mf_pipeline, 1);
  *pipeline = mf_pipeline_make(arena);
  pipeline->target = mf_target_of(options);
  pipeline->print = (mf_print_options){.simplify = options->simplify, .for_llc = options->for_llc};
  pipeline->verify = options->verify;
  pipeline->threads = options->threads;
  bool reads_specs = mf_is_query(options) || options->improve || options->test;
  MF_EACH_ITEM (step, options->steps)
    reads_specs |= step->kind == MF_STEP_SPEC || step->kind == MF_STEP_REPLACE;
  if (reads_specs)
    pipeline->specs.folder = mf_shipped_specs_folder(arena, options->plugin);
  return pipeline;
}

void mf_add_step(mf_pipeline *pipeline, mf_command_step step) {
  if (step.kind == MF_STEP_PASSES)
    mf_add_passes(pipeline, step.text);
  else if (step.kind == MF_STEP_SPEC)
    mf_add_spec(pipeline, mf_find_spec(&pipeline->specs, step.text));
}

mf_attribute mf_option_of_step(mf_command_step step) {
  if (step.kind != MF_STEP_OPTION && step.kind != MF_STEP_UNKNOWN)
    return (mf_attribute){0};
  const char *equals = strchrnul(step.text, '=');
  return (mf_attribute){mf_text_between(step.text, equals), mf_text_of(*equals ? equals + 1 : "true")};
}

static void add_watchers(mf_pipeline *pipeline, const mf_options *options) {
  // It comes first, so that the others show what a pass did before it is found wrong.
  if (options->validate) {
    mf_validation_options validation = mf_validation_options_of(pipeline->arena, options);
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_validity(pipeline->arena, &validation));
  }
  if (options->print_after_all || options->print_changed)
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_changes(!options->print_after_all));
  if (options->print_schedule)
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_work());
  if (options->stats)
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_rules(pipeline->arena));
  bool has_loaded_pass = false;
  MF_EACH_ITEM (pass, pipeline->passes)
    has_loaded_pass |= pass->is_loaded;
  // -explain and -stats show the refusals themselves.
  if (options->compare)
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_clauses(pipeline->arena));
  else if (has_loaded_pass && !options->explain && !options->stats)
    MF_PUSH(pipeline->arena, pipeline->watchers, mf_watch_refusals(pipeline->arena));
  if (options->time_passes)
    mf_time_passes(pipeline);
}

static void set_option(mf_arena *arena, mf_pipelines pipelines, mf_command_step step) {
  mf_attribute option = mf_option_of_step(step);
  bool is_known = false;
  MF_EACH_ITEM (pipeline, pipelines)
    if (mf_pipeline_has_option(*pipeline, option.key)) {
      mf_set_option(*pipeline, option.key, option.value);
      is_known = true;
    }
  if (!is_known)
    mf_fail_unknown_option(arena, step.text);
}

void mf_finish_pipelines(mf_arena *arena, mf_pipelines pipelines, const mf_options *options) {
  MF_EACH_ITEM (step, options->steps)
    if (mf_option_of_step(*step).key.start)
      set_option(arena, pipelines, *step);
  MF_EACH_ITEM (pipeline, pipelines) {
    add_watchers(*pipeline, options);
    mf_check_pipeline(*pipeline);
    mf_protect_specs(&(*pipeline)->specs, options);
  }
}

void mf_add_views(mf_pipeline *pipeline, const mf_options *options, mf_pieces *graph) {
  mf_arena *arena = pipeline->arena;
  if (options->print_facts)
    MF_PUSH(arena, pipeline->watchers, mf_watch_facts(arena));
  char *places = options->explain ? mf_copy_text(arena, mf_text_of(options->explain)) : NULL;
  for (const char *place = NULL; (place = strsep(&places, ","));)
    MF_PUSH(arena, pipeline->watchers, mf_watch_place(arena, place));
  if (options->dot)
    MF_PUSH(arena, pipeline->watchers, mf_watch_graph(arena, graph));
  if (options->html)
    MF_PUSH(arena, pipeline->watchers, mf_watch_page(arena, options->html, mf_write_output));
}

mf_pipeline *mf_set_up_pipeline(mf_arena *arena, const mf_options *options, mf_pieces *graph) {
  mf_pipeline *pipeline = mf_empty_pipeline(arena, options);
  MF_EACH_ITEM (step, options->steps)
    mf_add_step(pipeline, *step);
  mf_add_views(pipeline, options, graph);
  mf_finish_pipelines(arena, (mf_pipelines){.items = &pipeline, .count = 1}, options);
  return pipeline;
}
