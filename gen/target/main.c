// generate-target HEADER SOURCE FACTS...
#include <errno.h>
#include <stdio.h>

#include "gen/target/generator.h"
#include "support/file.h"
#include "support/render.h"

typedef struct {
  generator self;
  const char *header_path, *source_path;
  char **fact_paths;
} job;

static void save(generator *self, const char *path, const mf_buffer *contents) {
  FILE *file = fopen(path, "wb");
  size_t length = file ? fwrite(contents->items, 1, contents->count, file) : 0;
  if (!file || fclose(file) || length != contents->count)
    mf_fail(self->reporter, MF_NOWHERE, "cannot write %s: %s", path, strerror(errno));
}

static void start(generator *self) {
  self->header = self->source = new_buffer(self);
  for (int space = 0; space < MF_NAME_SPACE_COUNT; space++)
    self->spaces[space].arena = self->arena;
  mf_put(&self->header, "// Generated from gen/facts. Do not edit.\n"
                        "#ifndef MF_TARGET_NAMES_H\n#define MF_TARGET_NAMES_H\n"
                        "#define MF_OPERAND_TYPE_UNKNOWN 0\n");
  mf_put(&self->source, "// Generated from gen/facts. Do not edit.\n"
                        "#include \"target/tables.h\"\n"
                        "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n");
  start_registers(self);
  start_classes(self);
  start_opcodes(self);
  start_encodings(self);
  start_processors(self);
}

static void generate(void *data) {
  static const statement_reader *const subjects[] = {
      opcode_readers,    encoding_readers, class_readers, register_readers,
      processor_readers, name_readers,     NULL};
  job *asked = data;
  generator *self = &asked->self;
  start(self);
  for (char **path = asked->fact_paths; *path; path++)
    read_facts(self, mf_read_file(self->arena, *path), subjects);
  write_processors(self);
  write_registers(self);
  write_classes(self);
  write_opcodes(self);
  write_encodings(self);
  write_names(self);
  mf_put(&self->header, "#endif\n");
  save(self, asked->header_path, &self->header);
  save(self, asked->source_path, &self->source);
}

int main(int argc, char **argv) {
  if (argc < 4) {
    (void)fputs("usage: generate-target HEADER SOURCE FACTS...\n", stderr);
    return 1;
  }
  mf_reporter reporter = {0};
  job asked = {{.arena = mf_arena_new(&reporter), .reporter = &reporter}, argv[1], argv[2], argv + 3};
  if (!asked.self.arena)
    return 1;
  bool succeeded = mf_attempt(&reporter, generate, &asked);
  mf_buffer errors = new_buffer(&asked.self);
  mf_render_diagnostics(&reporter, MF_RENDER_PLAIN, &errors);
  (void)fputs(mf_buffer_string(&errors), stderr);
  mf_reporter_clear(&reporter);
  mf_arena_free(asked.self.arena);
  return !succeeded;
}
