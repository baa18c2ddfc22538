// From the command line to a pipeline, which the arena owns.
#ifndef MF_CLI_SETUP_H
#define MF_CLI_SETUP_H

#include "cli/options.h"
#include "driver/pipeline.h"
#include "support/render.h"

typedef MF_VECTOR(mf_pipeline *) mf_pipelines;

mf_target_options mf_target_of(const mf_options *options);
mf_render_style mf_style_of(const mf_options *options);
// Fails if there were that many warnings, under -Werror.
void mf_check_warnings(mf_reporter *reporter, const mf_options *options, uint32_t count);

// One with the target and the settings of the command line, and no passes yet.
mf_pipeline *mf_empty_pipeline(mf_arena *arena, const mf_options *options);
// Adds the passes or the spec that the step names, if it names any.
void mf_add_step(mf_pipeline *pipeline, mf_command_step step);
// The name and value that the step sets; no name if it sets none.
mf_attribute mf_option_of_step(mf_command_step step);
// Once they have their passes: gives each its options and watchers, and checks it.
void mf_finish_pipelines(mf_arena *arena, mf_pipelines pipelines, const mf_options *options);

// Once the pipeline has run, `graph` holds what -dot makes, and the page of -html has been written.
void mf_add_views(mf_pipeline *pipeline, const mf_options *options, mf_pieces *graph);

// All of that, for every step.
mf_pipeline *mf_set_up_pipeline(mf_arena *arena, const mf_options *options, mf_pieces *graph);

#endif
