#include "driver/pipeline.h"

mf_pipeline mf_pipeline_make(mf_arena *arena) {
  mf_pipeline pipeline = {.arena = arena, .specs = {.arena = arena}};
  MF_PUSH(arena, pipeline.externs, NULL);
  for (const mf_extern *const *table = mf_builtin_externs; *table; table++)
    mf_add_externs(&pipeline, *table);
  return pipeline;
}

void mf_add_passes(mf_pipeline *pipeline, const char *names) {
  char *rest = mf_copy_text(pipeline->arena, mf_text_of(names));
  for (const char *name = NULL; (name = strsep(&rest, ","));)
    if (strcmp(name, "none") != 0)
      MF_PUSH(pipeline->arena, pipeline->passes, mf_find_pass(pipeline->arena, mf_text_of(name)));
}

void mf_add_spec(mf_pipeline *pipeline, const mf_source *source) {
  mf_pass pass = mf_pass_of_program(mf_load_spec(&pipeline->specs, source));
  if (!*pass.name)
    mf_fail(mf_arena_reporter(pipeline->arena), (mf_location){.source = source},
            "this spec can only be imported; to run it, start it with 'pass NAME'");
  pass.is_loaded = true;
  MF_PUSH(pipeline->arena, pipeline->passes, pass);
}

void mf_add_externs(mf_pipeline *pipeline, const mf_extern *table) {
  MF_PUSH(pipeline->arena, pipeline->externs, NULL);
  pipeline->externs.items[pipeline->externs.count - 2] = table;
}

void mf_set_option(mf_pipeline *pipeline, mf_text name, mf_text value) {
  MF_EACH_ITEM (option, pipeline->options)
    if (mf_text_equal(option->key, name)) {
      option->value = value;
      return;
    }
  MF_PUSH(pipeline->arena, pipeline->options, (mf_attribute){name, value});
}

bool mf_pipeline_has_option(const mf_pipeline *pipeline, mf_text name) {
  MF_EACH_ITEM (pass, pipeline->passes)
    if (mf_pass_has_option(pass, name))
      return true;
  return false;
}

mf_run_settings mf_pipeline_settings(const mf_pipeline *pipeline) {
  return (mf_run_settings){.externs = pipeline->externs.items,
                           .options = pipeline->options.items,
                           .option_count = pipeline->options.count,
                           .verify = pipeline->verify};
}

void mf_check_pipeline(const mf_pipeline *pipeline) {
  MF_EACH_ITEM (option, pipeline->options)
    if (!mf_pipeline_has_option(pipeline, option->key))
      mf_fail(mf_arena_reporter(pipeline->arena), MF_NOWHERE, "no pass in this run has an option '%.*s'",
              MF_TEXT_ARGS(option->key));
  mf_run_settings settings = mf_pipeline_settings(pipeline);
  mf_arena *scratch = mf_arena_child(pipeline->arena);
  MF_EACH_ITEM (pass, pipeline->passes)
    if (pass->program)
      mf_check_program(pass->program, &settings, scratch);
  mf_arena_free(scratch);
}

mf_text mf_join_pieces(mf_arena *arena, mf_pieces pieces) {
  mf_buffer whole = {.arena = arena};
  for (uint32_t index = 0; index < pieces.count; index++) {
    if (pieces.deferred.print && index == pieces.deferred.index)
      pieces.deferred.print(pieces.deferred.data, &whole);
    mf_put_text(&whole, pieces.items[index]);
  }
  return (mf_text){mf_buffer_string(&whole), whole.count};
}
