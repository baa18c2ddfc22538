#include "tests/fuzz/harness.h"

#include <stdlib.h>

#include "support/file.h"
#include "support/render.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
  mf_arena *arena;
  mf_text input;
} trial;

mf_target_options target_named_in(const mf_source *input) {
  mf_target_options target = {.triple = mf_text_of("amdgcn-amd-amdpal"), .cpu = mf_text_of("gfx1100")};
  const char *option = strstr(input->text.start, "-mcpu=");
  if (option) {
    target.cpu.start = option + strlen("-mcpu=");
    target.cpu.length = (uint32_t)strcspn(target.cpu.start, " \n");
  }
  return target;
}

static void run_trial(void *data) {
  trial *t = data;
  fuzz(t->arena, mf_source_of(t->arena, "input", t->input));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  mf_reporter reporter = {0};
  trial t = {mf_arena_new(&reporter), {(const char *)bytes, (uint32_t)size}};
  if (!t.arena)
    abort();
  mf_attempt(&reporter, run_trial, &t);
  // This reads the place of each message.
  mf_buffer messages = {.arena = t.arena};
  mf_render_diagnostics(&reporter, MF_RENDER_PLAIN, &messages);
  mf_reporter_clear(&reporter);
  mf_arena_free(t.arena);
  return 0;
}
