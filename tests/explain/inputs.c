#include "tests/explain/inputs.h"

void write_chain(const char *path, unsigned length) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, "name: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = COPY $vgpr0\n");
  for (unsigned n = 0; n < length; n++)
    mf_putf(&text, "    %%%u:vgpr_32 = V_ADD_U32_e32 1, %%%u, implicit $exec\n", n + 1, n);
  mf_putf(&text,
          "    $vgpr0 = IMAGE_SAMPLE_V1_V1 %%%u, $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15, "
          "$sgpr0_sgpr1_sgpr2_sgpr3, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec\n",
          length);
  write_file(path, mf_buffer_string(&text));
}

void write_hostile(const char *path) {
  write_file(path, "name: '" HOSTILE_NAME "'\nbody: |\n  bb.0:\n    INLINEASM &\"</td></script><img>\", 1\n");
}
