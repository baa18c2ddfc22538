// Whole files: the forms that they come in, and the keys around a body.
#include "ir/mutate.h"
#include "tests/mir/text.h"

TestSuite(mir_files, .init = fixture_set_up, .fini = fixture_tear_down);

#define CLEAN                                                                                                \
  "---\nname: f\nregisters:\n  - { id: 0, class: vgpr_32 }\nmachineFunctionInfo:\n  mode:\n    ieee: "       \
  "false\n"                                                                                                  \
  "body: |\n  bb.0:\n    %0 = IMPLICIT_DEF\n...\n"

static const char *replaced(const char *text, char old, const char *new) {
  mf_buffer out = {.arena = fixture_arena()};
  for (; *text; text++)
    mf_put_text(&out, *text == old ? mf_text_of(new) : (mf_text){text, 1});
  return mf_buffer_string(&out);
}

Test(mir_files, three_equal_shares_are_the_same_when_read_again) {
  const char *once = reprinted("name: f\nbody: |\n  bb.0:\n    successors: %bb.0, %bb.1, %bb.2\n"
                               "  bb.1:\n    S_NOP 0, %bb.0, %bb.1\n  bb.2:\n");
  cr_assert(strstr(once, "%bb.0(0x2aaaaaaa), %bb.1(0x2aaaaaaa), %bb.2(0x2aaaaaaa)"), "%s", once);
  cr_assert_str_eq(reprinted(once), once);
}

Test(mir_files, a_loose_file_comes_out_in_llc_layout) {
  cr_expect_str_eq(reprinted(CLEAN), "---\n"
                                     "name:            f\n"
                                     "noPhis:          true\n"
                                     "isSSA:           true\n"
                                     "noVRegs:         false\n"
                                     "registers:\n"
                                     "  - { id: 0, class: vgpr_32, preferred-register: '', flags: [  ] }\n"
                                     "liveins:         []\n"
                                     "machineFunctionInfo:\n"
                                     "  mode:\n"
                                     "    ieee:            false\n"
                                     "body:             |\n"
                                     "  bb.0:\n"
                                     "    %0:vgpr_32 = IMPLICIT_DEF\n"
                                     "...\n");
}

Test(mir_files, however_it_was_saved_or_typed) {
  const char *const forms[] = {
      replaced(CLEAN, '\n', "\r\n"),
      replaced(CLEAN, '\n', "\r"),
      replaced(CLEAN, '\n', " \t\n"),
      replaced(CLEAN, '\n', "\n\n"),
      replaced(CLEAN, '\n', "\n# CHECK: name: g\n"),
      replaced(CLEAN, '\n', " # note\n"),
      replaced(CLEAN, ' ', "\t"),
      "\xef\xbb\xbf" CLEAN,
      "# RUN: llc\n...\n---\n...\n---\n" CLEAN "---\n",
      "machineFunctionInfo:\n mode:\n  ieee: false\nregisters:\n- id: 0\n  class: 'vgpr_32'\n\"name\": "
      "\"\\x66\"\n"
      "body: |-\n bb.0:\n  %0 = IMPLICIT_DEF",
      "---\n  name: f\n  registers: [{id: 0,\n    class: vgpr_32}]\n  machineFunctionInfo:\n    mode:\n"
      "      ieee: false\n  body: |\n    bb.0:\n      %0 = IMPLICIT_DEF\n",
  };
  for (size_t index = 0; index < MF_COUNT(forms); index++)
    cr_expect_str_eq(reprinted(forms[index]), reprinted(CLEAN), "form %zu gave\n%s", index,
                     reprinted(forms[index]));
}

Test(mir_files, names_in_quotes_find_their_ir) {
  const mf_function *f = function_from_file_text(
      "gfx900", "--- |\n  define amdgpu_ps void @\"gr\\C3\\BCn's\"(i32 %x) optnone #1 {\n    ret void\n  }\n"
                "  attributes #1 = { memory(none) \"target-cpu\"=\"gfx1030\" }\n...\n---\nname: 'grün''s'\n");
  cr_expect(mf_text_is(f->name, "grün's"));
  cr_expect(mf_text_is(f->calling_convention, "amdgpu_ps"));
  cr_expect_not_null(mf_find_attribute(f, mf_text_of("optnone")));
  cr_expect_eq(f->subtarget.generation, 10);
  EXPECT_CONTAINS(document_of(f), "name:            'grün''s'\n");
}

Test(mir_files, info_is_flattened) {
  const mf_function *f = function_from_file_text(
      "gfx900", "name: f\nmachineFunctionInfo:\n  argumentInfo:\n    workItemIDX: { reg: '$vgpr0' }\n"
                "  wwmReservedRegs:\n    - '$vgpr4'\n    - '$vgpr5'\n");
  cr_assert_eq(f->info.count, 2);
  cr_expect(mf_text_is(mf_find_info(f, mf_text_of("argumentInfo.workItemIDX.reg"))->value, "$vgpr0"));
  cr_expect(mf_text_is(mf_find_info(f, mf_text_of("wwmReservedRegs"))->value, "$vgpr4, $vgpr5"));
}

Test(mir_files, unknown_keys_and_the_section_of_triton_are_kept_but_not_for_llc) {
  const char *file =
      "---\nname: f\nfuture: |\n  &any *thing\n...\n---\n========== SCHEDULING DAG ==========\nSU(0): x\n";
  EXPECT_CONTAINS(reprinted(file), "f\nfuture: |\n  &any *thing\n");
  EXPECT_CONTAINS(reprinted(file), "...\n---\n========== SCHEDULING DAG ==========\nSU(0): x\n");
  const char *for_llc = reprinted_text(mf_text_of(file), (mf_print_options){.for_llc = true});
  cr_expect(!strstr(for_llc, "future") && !strstr(for_llc, "SU(0)") && strstr(for_llc, "name:"));
}

Test(mir_files, check_lines_leave_the_ir) {
  EXPECT_CONTAINS(reprinted("--- |\n  ; CHECK: x\n  ; Function Attrs: nounwind\n  declare void @f()\n...\n"),
                  "--- |\n  ; Function Attrs: nounwind\n  declare void @f()\n...\n");
}

Test(mir_files, ir_that_is_only_check_lines_is_no_ir) {
  cr_expect_str_eq(reprinted("--- |\n  ; CHECK: x\n# y\n" CLEAN), reprinted(CLEAN));
}

Test(mir_files, simplifying_drops_defaults) {
  const char *file =
      "name: f\nselected: false\nframeInfo:\n  stackSize: 0\nstack:\n  - { id: 0, name: '', size: 0, "
      "offset: 0 }\nmachineFunctionInfo:\n  returnsVoid: false\n  ldsSize: 0\n";
  cr_expect_str_eq(
      reprinted_text(mf_text_of(file), (mf_print_options){.simplify = true}),
      "---\nname:            f\nnoPhis:          true\nisSSA:           true\nnoVRegs:         true\n"
      "stack:\n  - { id: 0, size: 0 }\nmachineFunctionInfo:\n  returnsVoid:     false\n"
      "body:             |\n...\n");
}

Test(mir_files, the_keys_follow_edits) {
  mf_function *f = function_from_file_text(
      "gfx900",
      "name: f\nnoVRegs: true\ncallSites:\n  - { bb: 0, offset: 0 }\n  - { bb: 0, offset: 1, fwdArgRegs:\n"
      "      - { arg: 0, reg: '$vgpr0' } }\nbody: |\n  bb.0:\n    SI_CALL 0\n    SI_CALL 1\n");
  mf_reg reg = mf_new_vreg(f, MF_CLASS_VGPR_32);
  mf_erase(f, nth_inst(f, 0));
  for (int twice = 0; twice < 2; twice++)
    MF_BUILD(f, mf_block_start(f, f->first_block), 0, MF_OP_IMPLICIT_DEF, mf_def(reg));
  EXPECT_CONTAINS(document_of(f),
                  "isSSA:           false\nnoVRegs:         false\nregisters:\n  - { id: 0, class: vgpr_32,");
  EXPECT_CONTAINS(document_of(f),
                  "callSites:\n  - { bb: 0, offset: 2, fwdArgRegs: \n      - { arg: 0, reg: '$vgpr0' } }\n");
}

Test(mir_files, stack_objects_are_numbered_as_llc_numbers_them) {
  const char *once =
      reprinted("name: f\nfixedStack:\n  - { id: 0, size: 4 }\n  - { id: 1, size: 8 }\n"
                "stack:\n  - { id: 7, size: 2 }\nmachineFunctionInfo:\n  scavengeFI: '%stack.7'\n"
                "body: |\n  bb.0:\n    KILL %fixed-stack.0, %stack.7 :: (load 8 from %fixed-stack.1)\n");
  EXPECT_CONTAINS(once, "  - { id: 1, size: 4 }\n  - { id: 0, size: 8 }\nstack:\n  - { id: 0, size: 2 }\n");
  EXPECT_CONTAINS(once, "scavengeFI:      '%stack.0'\n");
  EXPECT_CONTAINS(once, "KILL %fixed-stack.1, %stack.0 :: (load (s64) from %fixed-stack.0, addrspace 5)\n");
  cr_expect_str_eq(reprinted(once), once);
}

Test(mir_files, registers_and_blocks_can_be_numbered_as_llc_numbers_them) {
  mf_function *f = function_from_file_text(
      "gfx900",
      "name: f\nregisters:\n  - { id: 9, class: vgpr_32, preferred-register: '%4' }\nbody: |\n  bb.7:\n"
      "    %named:vgpr_32 = COPY %4:vgpr_32\n  bb.2:\n    S_BRANCH %bb.7, implicit %9\n");
  mf_new_block(f, f->first_block);
  mf_number_as_llc(f);
  EXPECT_CONTAINS(document_of(f), "{ id: 0, class: vgpr_32, preferred-register: '%2',");
  EXPECT_CONTAINS(body_of(f),
                  "COPY %2:vgpr_32\nbb.2:\n  successors:\nbb.1:\n  S_BRANCH %bb.0, implicit %0:vgpr_32\n");
}

Test(mir_files, a_jump_table_pins_its_blocks) {
  const mf_function *f = function_from_file_text(
      "gfx900",
      "name: f\njumpTable:\n  entries:\n    - id: 0\n      blocks: [ '%bb.1' ]\nbody: |\n  bb.0:\n  bb.1:\n");
  cr_expect(!mf_block_at(f, f->first_block)->is_address_taken &&
            mf_block_at(f, f->last_block)->is_address_taken);
}

Test(mir_files, refusals_name_the_cause) {
  static const struct {
    const char *file, *message;
  } cases[] = {
      {"; a kernel\ndefine void @f() {\n  ret void\n}\n",
       "2:1: error: this is LLVM IR, not MIR; make MIR with: llc "},
      {"BC\xc0\xde\x35\x14", "test.mir is LLVM bitcode"},
      {"\t.text\nf:\n\ts_endpgm\n", "this is assembly"},
      {"f:\n\ts_endpgm\n", "this is assembly"},
      {"\177ELF\2\1", "is compiled code"},
      {"\xff\xfe-", "is UTF-16"},
      {"# Machine code for function f: IsSSA\n\nbb.0:\n", "this is llc's debugging dump"},
      {"*** IR Dump After Expand (expand) ***\n; ModuleID = 'k'\n",
       "1:1: error: this is a log of -print-after-all"},
      {"0B\tbb.0:\n16B\t  S_ENDPGM 0\n", "with its slot indexes"},
      {"name: f\nbody: |\n  bb.0:\n    16B\tS_ENDPGM 0\n",
       "4:5: error: this is llc's debugging dump with its slot"},
      {"Here it is:\n\n```yaml\nname: f\n```\n", "3:1: error: this is a Markdown code fence"},
      {"name: f\nbody: |\n  bb.0:\n~~~\n", "4:1: error: this is a Markdown code fence"},
      {"name: f\nbody: |\n  bb.0:\n  ```\n", "4:3: error: this is a Markdown code fence"},
      {"/* add */\nkernel void k(global int *p) {}\n", "2:1: error: this is OpenCL or HIP source"},
      {"extern \"C\" __global__ void k() {}\n", "this is OpenCL or HIP source"},
      {"llc: error: no such file\n", "this is an error message"},
      {"pass p\n", "this is a spec, not MIR"},
      {"# RUN: llc\n\n---\n...\n", "test.mir is empty but for blanks and comments"},
      {"--- |-\n", "test.mir is empty but for blanks and comments"},
      {"--- | declare void @f()\n", "1:7: error: expected a line break after '|'"},
      {"name: f\nbody: |\n  bb.0:\n    INLINEASM &\"\", sideeffect attdialect\n",
       "4:20: error: a symbolic INLINEASM operand is syntax of an LLVM after 22"},
      {"name: f\nbody: |\n  bb.0:\n    INLINEASM &\"\", 1, regdef:VGPR_32, def $vgpr0\n", "an LLVM after 22"},
      {"name: f\nbody: |\n  bb.0:\n    %0:_(<2 x bf16>) = G_IMPLICIT_DEF\n", "an LLVM after 22"},
      {"name: f\nbody: |\n  bb.0:\n    CFI_INSTRUCTION llvm_register_pair $sgpr0\n", "an LLVM after 22"},
      {"bb.0:\n  S_ENDPGM 0\n", "these blocks are in no function"},
      {"--- |\n  target triple = \"x86_64-pc-linux\"\n", "'x86_64-pc-linux' is for another target"},
      {"name: f\nhasEHCatchret: false\nbody: |\n  bb.0:\n    V_SET_INACTIVE_B64\n",
       "is from LLVM 20 or older"},
      {"--- |\n  declare void @g()\n---\nname: f\n", "4:7: error: the file's LLVM IR has no function @f"},
      {"name: f\n---\nname: f\n", "3:7: error: the machine function 'f' is defined twice"},
      {"name: f\nname: g\n", "a line '---' comes before each function"},
      {"body: |\n  bb.0:\n", "this machine function has no name"},
      {"name: f\nbody: |\nbb.0:\n  S_ENDPGM 0\n", "the lines of a body are indented"},
      {"name: f\nbody:\n  bb.0:\n", "expected '|'"},
      {"name: f\nbody: |\n\xc2\xa0 bb.0:\n", "3:1: note: this is a no-break space"},
      {"name: f\nbody: |\n  bb.0:\n    S_NOP\xc2\xa0"
       "0\n",
       "4:10: note: this is a no-break space"},
      {"\033[1mname: f\n", "this is a terminal's colour code"},
      {"name: f\nBody: 1\nisSSA: 2\n",
       "2:1: warning: the key 'Body' means nothing to LLVM 22; did you mean 'body'?"},
      {"name: &anchor f\n", "anchors and aliases are not supported"},
      {"name: f\nisSSA: perhaps\n", "2:8: error: expected true or false"},
      {"name: f\nframeInfo: { hasCalls: true\n", "a bracket here is never closed"},
      {"name: f\nregisters:\n  - { id: 0 }\n", "this item has no 'class'"},
      {"name: f\nstack: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[\n", "nest more than 32 deep"},
  };
  for (size_t index = 0; index < MF_COUNT(cases); index++)
    EXPECT_CONTAINS(reprinted(cases[index].file), cases[index].message);
}

static const char *with_long_key(const char *before, int length) {
  return mf_format(fixture_arena(), "name: f\n%s%0*d: 1\n", before, length, 0);
}

Test(mir_files, only_the_keys_of_machine_function_info_have_a_limit) {
  EXPECT_CONTAINS(reprinted(with_long_key("machineFunctionInfo:\n  k", 127)), "00: 1\n");
  EXPECT_CONTAINS(reprinted(with_long_key("machineFunctionInfo:\n  k", 128)),
                  "3:3: error: this key is longer than the limit of 128 bytes");
  EXPECT_CONTAINS(reprinted(with_long_key("machineFunctionInfo:\n  mode:\n    k", 128)), "4:5: error");
  EXPECT_CONTAINS(reprinted(with_long_key("frameInfo:\n  k", 1000)), "00: 1\n");
  EXPECT_CONTAINS(reprinted(with_long_key("k", 1000)), "00: 1\n");
}
