// usage: specs_to_c PART SPEC... > builtin_PART.c
// Compiles the shipped specs, and writes the C behind passes/builtin.h. Each is named from specs/ down. The
// passes are dealt out to the parts from 1 on, which compile side by side. Part 0 has the lists.
#include <stdio.h>
#include <stdlib.h>

#include "gen/specs/native.h"
#include "spec/emit_c.h"
#include "support/file.h"
#include "support/render.h"

enum { PARTS_WITH_PASSES = 4 }; // as in specs/local.mk

typedef struct {
  mf_arena *arena;
  unsigned long part;
  uint32_t loads[PARTS_WITH_PASSES]; // in instructions
  char **paths;
  MF_VECTOR(mf_source) sources;
} generator;

static const char *name_within_specs(const char *path) {
  const char *name = path;
  for (const char *found = strstr(path, "specs/"); found; found = strstr(found + 1, "specs/"))
    name = found + strlen("specs/");
  return name;
}

static const mf_source *named(const generator *g, const char *name) {
  MF_EACH_ITEM (source, g->sources)
    if (strcmp(source->name, name) == 0)
      return source;
  return NULL;
}

static const mf_source *find_import(void *data, const mf_source *importer, mf_text name) {
  const generator *g = data;
  const char *file = mf_format(g->arena, "%.*s.spec", MF_TEXT_ARGS(name));
  const mf_source *beside =
      named(g, mf_format(g->arena, "%.*s%s", MF_TEXT_ARGS(mf_folder_of(importer->name)), file));
  return beside ? beside : named(g, file);
}

// So that a profile names the pass.
static const char *c_name_of(const generator *g, const char *pass) {
  char *name = mf_format(g->arena, "%s_routines", pass);
  for (char *dash = name; (dash = strpbrk(dash, "-/"));)
    *dash = '_';
  return name;
}

// The part that has the least so far.
static unsigned long deal_out(generator *g, uint32_t load) {
  unsigned long lightest = 0;
  for (unsigned long n = 1; n < PARTS_WITH_PASSES; n++)
    lightest = g->loads[n] < g->loads[lightest] ? n : lightest;
  g->loads[lightest] += load;
  return lightest + 1;
}

// A lint is not on the way to any code, so it is left to the interpreter.
static void put_pass(generator *g, const mf_program *program, const char *path, const char *symbol,
                     mf_buffer *out) {
  bool is_lint = mf_text_starts(mf_text_of(path), "lints/");
  if (deal_out(g, is_lint ? 0 : program->instructions_count) != g->part)
    return;
  const char *native = is_lint ? NULL : c_name_of(g, mf_program_name(program));
  if (native)
    put_native_routines(program, native, out);
  mf_put_c_tables(program, symbol, native, out);
}

static void put_lists(const generator *g, const char *passes, mf_buffer *out) {
  mf_putf(out, "const mf_builtin_program mf_builtin_programs[] = {%s{\"\", NULL}};\n", passes);
  mf_put(out, "const mf_source mf_shipped_specs[] = {\n");
  MF_EACH_ITEM (source, g->sources) {
    mf_put_c_source(out, source);
    mf_put(out, ",\n");
  }
  mf_put(out, "{0}};\n");
}

static void generate(void *data) {
  generator *g = data;
  for (char **path = g->paths; *path; path++)
    MF_PUSH(g->arena, g->sources,
            (mf_source){.name = name_within_specs(*path), .text = mf_read_file(g->arena, *path)->text});

  mf_buffer out = {.arena = g->arena};
  mf_buffer passes = {.arena = g->arena};
  mf_put(&out, "// Generated from specs/. Do not edit.\n#include \"passes/builtin.h\"\n#include "
               "\"solver/execute.h\"\n\n"
               "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
               "#pragma GCC diagnostic ignored \"-Wunused-label\"\n"
               "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
               "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
               "#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"\n\n");
  for (uint32_t n = 0; n < g->sources.count; n++) {
    const mf_source *source = &g->sources.items[n];
    if (strcmp(strrchr(source->name, '.'), ".spec") != 0) // the list of -improve
      continue;
    const mf_program *program = mf_compile_spec(g->arena, source, (mf_importer){find_import, g});
    if (!*mf_program_name(program) || mf_text_starts(mf_text_of(source->name), "examples/"))
      continue;
    const char *symbol = mf_format(g->arena, "mf_builtin_program_%u", n);
    mf_putf(&out, "extern const mf_program %s;\n", symbol);
    mf_putf(&passes, "{\"%s\", &%s}, ", mf_program_name(program), symbol);
    put_pass(g, program, source->name, symbol, &out);
  }
  if (!g->part)
    put_lists(g, mf_buffer_string(&passes), &out);
  if (fwrite(out.items, 1, out.count, stdout) != out.count || fflush(stdout))
    mf_fail(mf_arena_reporter(g->arena), MF_NOWHERE, "cannot write the tables");
}

static void print_messages(void *data) {
  const generator *g = data;
  mf_buffer messages = {.arena = g->arena};
  mf_render_diagnostics(mf_arena_reporter(g->arena), MF_RENDER_PLAIN, &messages);
  (void)fputs(mf_buffer_string(&messages), stderr);
}

int main(int argc, char **argv) {
  if (argc < 2)
    return EXIT_FAILURE;
  mf_reporter reporter = {0};
  generator g = {.arena = mf_arena_new(&reporter), .part = strtoul(argv[1], NULL, 10), .paths = argv + 2};
  if (!g.arena)
    return EXIT_FAILURE;
  bool succeeded = mf_attempt(&reporter, generate, &g) && !reporter.warnings;
  mf_attempt(&reporter, print_messages, &g);
  mf_arena_free(g.arena);
  mf_reporter_clear(&reporter);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
