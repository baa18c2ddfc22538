#include "cli/validation.h"

#include <inttypes.h>

#include "cli/progress.h"
#include "cli/setup.h"
#include "driver/threads.h"
#include "mir/module.h"
#include "support/file.h"
#include "verify/verify.h"

static void show_progress(void *progress, const mf_function *f, const mf_judgement *so_far) {
  enum { LONGEST_NAME = 32 };
  if (so_far)
    mf_show_progress(progress, "validating %.*s: %u of %u instructions",
                     f->name.length < LONGEST_NAME ? (int)f->name.length : LONGEST_NAME, f->name.start,
                     so_far->run_count, so_far->inst_count);
  else
    mf_clear_progress(progress);
}

mf_validation_options mf_validation_options_of(mf_arena *arena, const mf_options *options) {
  mf_progress *progress = mf_start_progress(arena, 1);
  return (mf_validation_options){.seed = options->validation_seed,
                                 .effort = options->validation_effort,
                                 .progress = progress ? show_progress : NULL,
                                 .data = progress};
}

// Two files

typedef struct {
  mf_text name;
  uint32_t numbers[2]; // one more than its index in each module
  const struct comparison *all;
  mf_reporter reporter;
  mf_arena *arena;
  mf_buffer line;
  mf_judgement judgement; // only its numbers last
} function_pair;

typedef struct comparison {
  const mf_module *modules[2];
  mf_validation_options options;
  MF_VECTOR(function_pair) pairs;
} comparison;

static void put_place(mf_buffer *out, const mf_judgement *j) {
  const mf_uop_origin *place = &j->places[j->places[1].f != NULL];
  mf_location location = place->f && place->inst ? mf_inst_location(place->f, place->inst) : MF_NOWHERE;
  if (!location.source)
    return;
  uint32_t line = 1;
  for (uint32_t offset = 0; offset < location.offset; offset++)
    line += location.source->text.start[offset] == '\n';
  mf_putf(out, " (%s:%u)", location.source->name, line);
}

static void put_verdict(mf_buffer *out, const mf_judgement *j) {
  if (j->agreement == MF_SAME) {
    mf_putf(out, "same on %u inputs, which ran %u of %u instructions", j->input_count, j->run_count,
            j->inst_count);
    if (j->excused_count)
      mf_putf(out, "; %u times, other bits were allowed, as when %s", j->excused_count, j->excuse);
    return;
  }
  mf_putf(out, "%s: %s", j->agreement == MF_DIFFERS ? "differs" : "unknown", j->reason);
  put_place(out, j);
  if (j->agreement == MF_DIFFERS)
    mf_putf(out, ", with %s", j->inputs);
}

static void compare_pair(void *data) {
  function_pair *pair = data;
  mf_arena *arena = mf_arena_child(pair->arena);
  mf_function *sides[2] = {NULL, NULL};
  for (unsigned side = 0; side < 2; side++)
    if (pair->numbers[side])
      mf_check_shape(sides[side] =
                         mf_read_function(arena, pair->all->modules[side], pair->numbers[side] - 1));
  if (pair->reporter.errors)
    return;
  pair->judgement = sides[0] && sides[1]
                        ? mf_validate(arena, sides[0], sides[1], &pair->all->options)
                        : (mf_judgement){.agreement = MF_CANNOT_TELL,
                                         .reason = mf_format(arena, "%s has no such function",
                                                             pair->all->modules[!sides[1]]->source->name)};
  mf_putf(&pair->line, "%.*s: ", MF_TEXT_ARGS(pair->name));
  put_verdict(&pair->line, &pair->judgement);
  mf_put_char(&pair->line, '\n');
  mf_arena_free(arena);
}

static void run_job(void *data, uint32_t index) {
  function_pair *pair = &((comparison *)data)->pairs.items[index];
  mf_attempt(&pair->reporter, compare_pair, pair);
}

// In the order of AFTER, and then those that it lacks.
static void match_functions(mf_arena *arena, comparison *all) {
  mf_names names = {.arena = arena};
  for (int side = 1; side >= 0; side--)
    MF_EACH_ITEM (document, all->modules[side]->documents) {
      uint32_t number = mf_names_add(&names, document->name);
      MF_EXTEND(arena, all->pairs, number);
      function_pair *pair = &all->pairs.items[number - 1];
      pair->name = document->name; // NOLINT(clang-analyzer-core.NullDereference): names count from 1
      pair->all = all;
      pair->numbers[side] = 1 + (document - all->modules[side]->documents.items);
    }
  MF_EACH_ITEM (pair, all->pairs)
    pair->arena = pair->line.arena = mf_arena_child_for(arena, &pair->reporter);
}

bool mf_validate_files(const mf_options *options, const mf_source *after, mf_buffer *out, mf_buffer *log) {
  mf_arena *arena = out->arena;
  mf_reporter *reporter = mf_arena_reporter(arena);
  if (options->steps.count || options->compile)
    mf_fail(reporter, MF_NOWHERE,
            "-validate-against compares two files as they are; to judge a pass, use -validate");
  comparison all = {.modules = {mf_read_module(arena, mf_read_file(arena, options->validate_against),
                                               mf_target_of(options)),
                                mf_read_module(arena, after, mf_target_of(options))},
                    .options = mf_validation_options_of(arena, options)};
  match_functions(arena, &all);
  if (!all.pairs.count)
    mf_fail(reporter, MF_NOWHERE, "neither file has a machine function");
  mf_run_jobs(arena, options->threads, all.pairs.count, run_job, &all);
  bool are_same = true;
  uint64_t instructions = 0;
  MF_EACH_ITEM (pair, all.pairs) {
    mf_reporter_move(reporter, &pair->reporter);
    mf_put_text(out, mf_buffer_text(&pair->line));
    are_same &= pair->judgement.agreement == MF_SAME;
    instructions += pair->judgement.instructions;
  }
  if (reporter->errors)
    mf_give_up(reporter);
  if (options->stats)
    mf_putf(log, "%" PRIu64 " wave instructions were run\n", instructions);
  return are_same;
}
