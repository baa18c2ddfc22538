// Holds specs/known-bits.spec to the executor. A probe reads each result, and a spec forces the bits that are
// said to be known. If that changes any value, validation finds it.
#include "tests/harness/random.h"
#include "tests/harness/shell.h"

TestSuite(known_bits, .init = shell_set_up, .fini = shell_tear_down);

enum { INSTANCES = 6 };

static const char spec[] = "pass force\n"
                           "import known-bits\n"
                           "rewrite {\n"
                           "  force: `{d} = V_BFREV_B32_e32 {x}` with k = known(x)\n"
                           "    => `{zeros: vgpr_32} = V_MOV_B32_e32 {k.zeros.sign_extend(32)}\n"
                           "        {ones: vgpr_32} = V_MOV_B32_e32 {k.ones.sign_extend(32)}\n"
                           "        {cleared: vgpr_32} = V_BFI_B32_e64 {zeros}, 0, {x}\n"
                           "        {forced: vgpr_32} = V_OR_B32_e32 {ones}, {cleared}\n"
                           "        {d} = V_BFREV_B32_e64 {forced}`\n"
                           "}\n";

typedef struct {
  mf_buffer text;
  random_source random;
  unsigned reg_count;
} writer;

// Some of its bits are 0, some are 1, and the others come from an input.
static unsigned put_word(writer *w, bool is_scalar) {
  static const uint32_t ranges[] = {UINT32_MAX, UINT32_MAX, 0xffffff, 0xff00, 0x1f001f, 63};
  uint32_t range = ranges[random_bits(&w->random) % MF_COUNT(ranges)];
  uint32_t unknown = random_bits(&w->random) & range;
  unknown &= random_bits(&w->random);
  uint32_t ones = random_bits(&w->random) & range & ~unknown;
  unsigned reg = w->reg_count += 3;
  mf_putf(&w->text, is_scalar ? "  %%%u = S_AND_B32 %d, %%%u\n" : "  %%%u = V_AND_B32_e32 %d, %%%u\n",
          reg - 1, (int32_t)unknown, reg - 2);
  mf_putf(&w->text, is_scalar ? "  %%%u = S_OR_B32 %d, %%%u\n" : "  %%%u = V_OR_B32_e32 %d, %%%u\n", reg,
          (int32_t)ones, reg - 1);
  return reg;
}

static unsigned put_source(writer *w, bool is_scalar, unsigned bits) {
  unsigned low = put_word(w, is_scalar);
  if (bits == 32)
    return low;
  unsigned high = put_word(w, is_scalar);
  mf_putf(&w->text, "  %%%u:%s = REG_SEQUENCE %%%u, %%subreg.sub0, %%%u, %%subreg.sub1\n", ++w->reg_count,
          is_scalar ? "sreg_64" : "vreg_64_align2", low, high);
  return w->reg_count;
}

static unsigned bits_of_operand(mf_opcode opcode, unsigned index) {
  mf_subtarget subtarget = function_from_body("gfx942", "bb.0:\n")->subtarget;
  return mf_class_bits(mf_opcode_operand_class(&subtarget, opcode, index));
}

static void put_instance(writer *w, mf_opcode opcode) {
  const char *name = mf_target_string(MF_NAMES_OPCODE, opcode);
  mf_buffer sources = {.arena = fixture_arena()};
  for (unsigned index = mf_opcode_def_count(opcode); index < mf_opcode_operand_count(opcode); index++) {
    mf_operand_desc desc = mf_opcode_operand(opcode, index);
    mf_put(&sources, sources.count ? ", " : "");
    if (!desc.is_register)
      mf_put(&sources, "0");
    else if (desc.name == MF_NAMED_src2 && strstr(name, "CNDMASK"))
      mf_putf(&sources, "%%%u", ++w->reg_count);
    else
      mf_putf(&sources, "%%%u", put_source(w, *name == 'S', bits_of_operand(opcode, index)));
  }
  unsigned result = ++w->reg_count;
  mf_putf(&w->text, "  %%%u", result);
  if (mf_opcode_def_count(opcode) > 1)
    mf_putf(&w->text, ", %%%u", ++w->reg_count);
  mf_putf(&w->text, " = %s %s\n", name, mf_buffer_string(&sources));
  unsigned words = bits_of_operand(opcode, 0) / 32;
  for (unsigned word = 0; word < words; word++)
    mf_putf(&w->text, "  %%%u = V_BFREV_B32_e32 %%%u%s\n", ++w->reg_count, result,
            words == 1 ? ""
            : word     ? ".sub1"
                       : ".sub0");
}

// Of each opcode of arithmetic that the spec names, so that a new one is tested without a word here.
Test(known_bits, what_is_said_to_be_known_is_so) {
  const char *names = output_of("grep -oE '\\b[SV]_[A-Z]\\w+' $SOURCE/specs/known-bits.spec | sort -u");
  writer w = {.text.arena = fixture_arena(), .random = {1}};
  unsigned count = 0;
  mf_put(&w.text, spec);
  for (const char *end = NULL; (end = strchr(names, '\n')); names = end + 1) {
    mf_opcode opcode = mf_target_find(MF_NAMES_OPCODE, mf_text_between(names, end));
    if (mf_opcode_named(opcode, MF_NAMED_src0) < 0 || !mf_opcode_def_count(opcode) ||
        !mf_opcode_operand(opcode, mf_opcode_named(opcode, MF_NAMED_src0)).is_register)
      continue;
    mf_putf(&w.text, "test \"%.*s\" gfx942 {\n", (int)(end - names), names);
    for (unsigned n = 0; n < INSTANCES; n++)
      put_instance(&w, opcode);
    mf_put(&w.text, "}\n");
    count++;
  }
  cr_assert_gt(count, 50);
  write_file("force.spec", mf_buffer_string(&w.text));
  shell_result result = shell("mirflow -test -update -Werror force.spec 2>&1");
  cr_assert_eq(result.status, 0, "%s", result.output);
  expect_part(shell("mirflow -test force.spec 2>&1").output,
              mf_format(fixture_arena(), "(%u validated)", count));
}
