#include "cli/overwrite.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/output.h"
#include "compile/launch.h"
#include "support/file.h"

typedef struct {
  const char *path; // NULL for standard output
  const char *description;
  bool may_replace_input;
  struct stat status; // zeroed unless it is a regular file, since nothing else can be lost
} output;

typedef MF_VECTOR(output) output_list;

static struct stat regular_file(const char *path, int descriptor) {
  struct stat status;
  bool exists = !(path ? stat(path, &status) : fstat(descriptor, &status));
  return exists && S_ISREG(status.st_mode) ? status : (struct stat){0};
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_mode && b->st_mode && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool turns_mir_into_mir(const mf_options *options) {
  if (mf_is_query(options) || options->dot || options->launched.count || options->validate_against)
    return false;
  return !options->compile || (options->stop_before && (options->start_before || options->start_after));
}

static output output_of(mf_arena *arena, const char *option, const char *path, bool is_same_kind) {
  if (mf_is_standard_output(path))
    return (output){.description = "standard output", .status = regular_file(NULL, STDOUT_FILENO)};
  return (output){.path = path,
                  .description = mf_format(arena, "-%s %s", option, path),
                  .may_replace_input = is_same_kind && !mf_names_descriptor(path),
                  .status = regular_file(path, -1)};
}

// That of -o or, for the launcher, of the compiler's -o.
static const char *main_output(const mf_options *options) {
  return options->launched.count ? mf_output_of_command(options->launched) : options->output;
}

static output_list outputs_of(mf_arena *arena, const mf_options *options) {
  output_list outputs = {0};
  if (!options->compare || mf_writes_text_report(options))
    MF_PUSH(arena, outputs, output_of(arena, "o", main_output(options), turns_mir_into_mir(options)));
  if (options->html)
    MF_PUSH(arena, outputs, output_of(arena, "html", options->html, false));
  if (options->comparison_page)
    MF_PUSH(arena, outputs, output_of(arena, "html", options->comparison_page, false));
  if (options->json)
    MF_PUSH(arena, outputs, output_of(arena, "json", options->json, false));
  return outputs;
}

static _Noreturn void refuse(mf_arena *arena, const output *culprit, const char *victim) {
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "%s would overwrite %s; name another file",
          culprit->description, victim);
}

static bool is_same_new_file(mf_arena *arena, const char *first, const char *second) {
  const char *paths[] = {mf_follow_links(arena, first), mf_follow_links(arena, second)};
  struct stat folders[2];
  for (int n = 0; n < 2; n++)
    if (!access(paths[n], F_OK) ||
        stat(mf_format(arena, "%.*s.", MF_TEXT_ARGS(mf_folder_of(paths[n]))), &folders[n]))
      return false;
  return is_same_file(&folders[0], &folders[1]) && !strcmp(basename(paths[0]), basename(paths[1]));
}

static bool collide(mf_arena *arena, const output *a, const output *b) {
  return is_same_file(&a->status, &b->status) ||
         (a->path && b->path && is_same_new_file(arena, a->path, b->path));
}

static void protect_file(mf_arena *arena, const output *each, const char *role, const char *path) {
  struct stat status = regular_file(path, -1);
  if (is_same_file(&each->status, &status))
    refuse(arena, each, mf_format(arena, "the %s '%s'", role, path));
}

void mf_protect_from_page(mf_arena *arena, const mf_options *options, const char *path) {
  if (!options->html)
    return;
  output page = output_of(arena, "html", options->html, false);
  protect_file(arena, &page, "compiler's file", path);
}

void mf_protect_named_files(mf_arena *arena, const mf_options *options) {
  const char *path = mf_input_path(options);
  struct stat input = regular_file(path, STDIN_FILENO);
  output_list outputs = outputs_of(arena, options);
  MF_EACH_ITEM (each, outputs) {
    if (!each->may_replace_input && is_same_file(&each->status, &input))
      refuse(arena, each, path ? mf_format(arena, "the input '%s'", path) : "the input");
    MF_EACH_ITEM (step, options->steps)
      if (step->kind == MF_STEP_SPEC)
        protect_file(arena, each, "spec", step->text);
    for (uint32_t n = 1; n < options->inputs.count; n++)
      protect_file(arena, each, "input", options->inputs.items[n]);
    // As in "-html *.ll", where the name of the page was forgotten.
    if (options->compare && mf_is_named_as_ir(each->path))
      refuse(arena, each, "what is named as a file of IR");
    if (options->validate_against)
      protect_file(arena, each, "input", options->validate_against);
    for (const output *earlier = outputs.items; earlier < each; earlier++)
      if (collide(arena, earlier, each))
        refuse(arena, earlier, mf_format(arena, "the file of %s", each->description));
  }
  MF_EACH_ITEM (word, options->launched)
    mf_protect_from_page(arena, options, *word);
}

void mf_protect_specs(const mf_spec_finder *specs, const mf_options *options) {
  output_list outputs = specs->files.count ? outputs_of(specs->arena, options) : (output_list){0};
  MF_EACH_ITEM (each, outputs)
    MF_EACH_ITEM (file, specs->files)
      protect_file(specs->arena, each, "spec", file->source->name);
}

void mf_protect_piped_input(mf_arena *arena, const mf_options *options, const mf_source *input) {
  output_list outputs = outputs_of(arena, options);
  MF_EACH_ITEM (each, outputs)
    if (each->path && !each->may_replace_input && input->text.length &&
        each->status.st_size == input->text.length &&
        mf_text_equal(mf_read_file(arena, each->path)->text, input->text))
      refuse(arena, each, "a file that holds just what the input does");
}
