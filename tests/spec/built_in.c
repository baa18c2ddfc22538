// A built-in pass is its spec and nothing more: it has the same tables, and the engine does not know it.
#include "passes/builtin.h"
#include "support/file.h"
#include "tests/harness/shell.h"

TestSuite(built_in, .init = shell_set_up, .fini = shell_tear_down);

static const mf_source *shipped_in(mf_text folder, mf_text name) {
  const char *path = mf_format(fixture_arena(), "%.*s%.*s.spec", MF_TEXT_ARGS(folder), MF_TEXT_ARGS(name));
  const mf_source *source = mf_shipped_specs;
  while (source->name && strcmp(source->name, path) != 0)
    source++;
  return source->name ? source : NULL;
}

static const mf_source *shipped(void *data, const mf_source *importer, mf_text name) {
  (void)data;
  const mf_source *beside = shipped_in(mf_folder_of(importer->name), name);
  return beside ? beside : shipped_in((mf_text){0}, name);
}

static const char *tables_of(const mf_program *program) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_emit_c(program, "program", &text);
  return mf_buffer_string(&text);
}

static void compare_with_loaded(void *data) {
  for (const mf_source *source = mf_shipped_specs; source->name; source++) {
    if (strcmp(strrchr(source->name, '.'), ".spec") != 0) // the list of -improve
      continue;
    const mf_program *loaded = mf_compile_spec(fixture_arena(), source, (mf_importer){shipped, NULL});
    for (const mf_builtin_program *built_in = mf_builtin_programs; built_in->program; built_in++)
      if (strcmp(built_in->name, mf_program_name(loaded)) == 0) {
        cr_assert(strcmp(tables_of(built_in->program), tables_of(loaded)) == 0, "%s", source->name);
        ++*(unsigned *)data;
      }
  }
}

Test(built_in, a_built_in_spec_has_the_tables_of_the_loaded_one) {
  unsigned compared = 0;
  expect_success(compare_with_loaded, &compared);
  cr_assert(compared > 0 && !mf_builtin_programs[compared].program);
}

static const char *files_that_know_a_pass(const char *folders) {
  return shell("cd \"$SOURCE/engine\" && grep -rlE --include='*.[ch]' "
               "'\"si-|MF_OP_(SI_(IF|KILL|END)|S_WQM|WQM)' %s",
               folders)
      .output;
}

Test(built_in, the_engine_names_no_pass_and_no_pseudo_of_one) {
  cr_assert_str_not_empty(files_that_know_a_pass("passes"));
  cr_assert_str_empty(files_that_know_a_pass("spec solver edit analysis"));
}
