#include "driver/specs.h"

#include <sys/stat.h>

#include "mir/mir.h"
#include "passes/builtin.h"
#include "support/file.h"
#include "support/pasted.h"
#include "support/suggest.h"

static const mf_source *read_once(mf_spec_finder *finder, const char *path) {
  struct stat status;
  bool exists = !stat(path, &status) && !S_ISDIR(status.st_mode);
  MF_EACH_ITEM (file, finder->files)
    if (exists ? file->device == status.st_dev && file->inode == status.st_ino
               : !strcmp(file->source->name, path))
      return file->source;
  if (!exists)
    return NULL;
  MF_PUSH(finder->arena, finder->files,
          (mf_spec_file){status.st_dev, status.st_ino, mf_read_file(finder->arena, path)});
  return MF_LAST(finder->files).source;
}

void mf_substitute_spec(mf_spec_finder *finder, const mf_source *source) {
  struct stat status;
  if (stat(source->name, &status))
    status = (struct stat){0};
  MF_PUSH(finder->arena, finder->files, (mf_spec_file){status.st_dev, status.st_ino, source});
}

static const mf_source *read_shipped(mf_spec_finder *finder, const char *name) {
  return finder->folder ? read_once(finder, mf_format(finder->arena, "%s/%s", finder->folder, name)) : NULL;
}

static const mf_source *built_in_copy(const char *name) {
  const mf_source *in_sub_folder = NULL;
  for (const mf_source *spec = mf_shipped_specs; spec->name; spec++) {
    if (!strcmp(spec->name, name))
      return spec;
    if (!strcmp(basename(spec->name), name))
      in_sub_folder = spec;
  }
  return in_sub_folder;
}

static const mf_source *find_shipped(mf_spec_finder *finder, const char *name) {
  const mf_source *source = read_shipped(finder, name);
  const mf_source *copy = source ? NULL : built_in_copy(name);
  if (copy)
    source = read_shipped(finder, copy->name);
  return source ? source : copy;
}

static bool is_built_in_copy(const mf_source *source) { return built_in_copy(source->name) == source; }

static const mf_source *find_import(void *data, const mf_source *importer, mf_text name) {
  mf_spec_finder *finder = data;
  const char *file = mf_format(finder->arena, "%.*s.spec", MF_TEXT_ARGS(name));
  mf_text folder = mf_folder_of(importer->name);
  const char *beside = mf_format(finder->arena, "%.*s%s", MF_TEXT_ARGS(folder), file);
  const mf_source *source = is_built_in_copy(importer) ? built_in_copy(beside) : read_once(finder, beside);
  return source ? source : find_shipped(finder, file);
}

mf_importer mf_importer_of(mf_spec_finder *finder) { return (mf_importer){find_import, finder}; }

const mf_source *mf_find_spec(mf_spec_finder *finder, const char *name) {
  const mf_source *source = read_once(finder, name);
  if (source || (source = find_shipped(finder, name)))
    return source;
  mf_suggestion suggestion = {.typed = mf_text_of(name)};
  for (const mf_source *spec = mf_shipped_specs; spec->name; spec++)
    mf_suggest(&suggestion, mf_text_of(basename(spec->name)));
  mf_fail(mf_arena_reporter(finder->arena), MF_NOWHERE, "'%s' is neither a file nor a shipped spec%s", name,
          mf_suggestion_hint(&suggestion, finder->arena));
}

typedef struct {
  mf_spec_finder *finder;
  const mf_source *source;
  const mf_program *program;
} loading;

static void compile(void *data) {
  loading *spec = data;
  mf_reporter *reporter = mf_arena_reporter(spec->finder->arena);
  mf_refuse_empty(reporter, spec->source);
  mf_refuse_as_spec(reporter, spec->source);
  spec->program = mf_compile_spec(spec->finder->arena, spec->source, mf_importer_of(spec->finder));
}

const mf_program *mf_load_spec(mf_spec_finder *finder, const mf_source *source) {
  loading spec = {.finder = finder, .source = source};
  mf_read_or_explain(mf_arena_reporter(finder->arena), compile, &spec);
  return spec.program;
}
