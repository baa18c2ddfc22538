#include "compare/metrics.h"

#include <ctype.h>
#include <stdlib.h>

#include "support/map.h"
#include "support/scan.h"

#define FUNCTION_START "; -- Begin function "
#define FUNCTION_END "; -- End function"

const mf_metric_info mf_metrics[MF_METRIC_COUNT] = {
    [MF_METRIC_INSTRUCTIONS] = {"instructions", "instructions", false},
    [MF_METRIC_WORKING_INSTRUCTIONS] = {"working_instructions", "working instructions", false},
    [MF_METRIC_WAITS] = {"waits", "waits", false},
    [MF_METRIC_NOPS] = {"nops", "nops and hints", false},
    [MF_METRIC_CODE_BYTES] = {"code_bytes", "code bytes", false},
    [MF_METRIC_VGPRS] = {"vgprs", "VGPRs", false},
    [MF_METRIC_SGPRS] = {"sgprs", "SGPRs", false},
    [MF_METRIC_WAVES] = {"waves", "waves", true},
    [MF_METRIC_VGPR_SPILLS] = {"vgpr_spills", "VGPR spills", false},
    [MF_METRIC_SGPR_SPILLS] = {"sgpr_spills", "SGPR spills", false},
    [MF_METRIC_SCRATCH_BYTES] = {"scratch_bytes", "scratch bytes", false},
    [MF_METRIC_CYCLES] = {"cycles", "cycles", false},
    [MF_METRIC_CYCLES_WITH_LOOPS] = {"cycles_with_loops", "cycles with loops", false},
};

// The text must be all digits. llc gives an expression where a callee is unknown.
static int64_t number_in(mf_text text) {
  char *end = NULL;
  int64_t number = text.length && isdigit((unsigned char)*text.start) ? strtoll(text.start, &end, 10) : 0;
  return end && end == mf_text_end(text) ? number : MF_UNMEASURED;
}

// The comments that follow a function's code.
static void read_resources(mf_text comments, int64_t *values) {
  // The total includes the AGPRs, and is given only if the processor has them.
  const char *vgprs = mf_text_find(comments, "; TotalNumVgprs:") ? "; TotalNumVgprs:" : "; NumVgprs:";
  values[MF_METRIC_VGPRS] = number_in(mf_value_after(comments, vgprs));
  values[MF_METRIC_SGPRS] = number_in(mf_value_after(comments, "; TotalNumSgprs:"));
  values[MF_METRIC_WAVES] = number_in(mf_value_after(comments, "; Occupancy:"));
  values[MF_METRIC_CODE_BYTES] = number_in(mf_value_after(comments, "; codeLenInByte ="));
  values[MF_METRIC_SCRATCH_BYTES] = number_in(mf_value_after(comments, "; ScratchSize:"));
}

static mf_metric kind_of(mf_text instruction) {
  if (mf_text_starts(instruction, "s_wait"))
    return MF_METRIC_WAITS;
  bool is_filler = mf_text_starts(instruction, "s_nop") || mf_text_starts(instruction, "v_nop") ||
                   mf_text_starts(instruction, "s_delay_alu") || mf_text_starts(instruction, "s_clause");
  return is_filler ? MF_METRIC_NOPS : MF_METRIC_WORKING_INSTRUCTIONS;
}

static mf_text without_comment(mf_text line) {
  line = mf_text_before(line, ";");
  while (line.length && isspace((unsigned char)line.start[line.length - 1]))
    line.length--;
  return line;
}

// Counts the instructions, and appends them and the labels of blocks to `code`.
static void read_code(mf_text body, int64_t *values, mf_buffer *code) {
  // llc marks the VGPR that holds spilled SGPRs, but not each write to it.
  bool spills_sgprs = mf_text_find(body, "SGPR spill to VGPR lane");
  for (mf_text line; mf_take_part(&body, "\n", &line);) {
    mf_text bare = without_comment(line);
    mf_text statement = mf_text_unindented(bare);
    bool is_instruction = statement.length && statement.length < bare.length &&
                          isalpha((unsigned char)*statement.start) && mf_text_end(statement)[-1] != ':';
    if (is_instruction) {
      values[MF_METRIC_INSTRUCTIONS]++;
      values[kind_of(statement)]++;
      values[MF_METRIC_VGPR_SPILLS] += mf_text_find(line, "Spill") != NULL;
      values[MF_METRIC_SGPR_SPILLS] += spills_sgprs && mf_text_starts(statement, "v_writelane");
    }
    if (is_instruction || mf_text_starts(bare, ".LBB")) {
      mf_put_text(code, bare);
      mf_put_char(code, '\n');
    }
  }
}

static mf_text copy_of(mf_arena *arena, mf_text text) {
  return (mf_text){mf_copy_text(arena, text), text.length};
}

mf_measured_functions mf_measure_assembly(mf_arena *arena, mf_text assembly, bool keeps_code) {
  mf_measured_functions functions = {0};
  mf_buffer code = {.arena = mf_arena_child(arena)};
  assembly = mf_text_after(assembly, FUNCTION_START);
  for (mf_text rest; mf_take_part(&assembly, FUNCTION_START, &rest);) {
    mf_measured_function function = {.name = copy_of(arena, mf_take_until(&rest, "\n"))};
    code.count = 0;
    read_code(mf_take_until(&rest, FUNCTION_END), function.values, &code);
    read_resources(rest, function.values);
    function.values[MF_METRIC_CYCLES] = function.values[MF_METRIC_CYCLES_WITH_LOOPS] = MF_UNMEASURED;
    function.code_hash = mf_text_hash(mf_buffer_text(&code));
    if (keeps_code)
      function.code = copy_of(arena, mf_buffer_text(&code));
    MF_PUSH(arena, functions, function);
  }
  mf_arena_free(code.arena);
  return functions;
}

// The lines come in the order of the functions. Names cannot pair them, since assembly has none for an
// unnamed function. A function has several lines if the user runs the pass too, and then the last counts.
void mf_take_cycles(mf_measured_functions *functions, mf_text printed, mf_buffer *others) {
  mf_names names = {.arena = others->arena};
  for (mf_text line; mf_take_part(&printed, "\n", &line);) {
    mf_text rest = line;
    int64_t cycles = number_in(mf_take_until(&rest, " cycles, "));
    int64_t with_loops = number_in(mf_take_until(&rest, " with loops, in "));
    if (cycles == MF_UNMEASURED || with_loops == MF_UNMEASURED) {
      mf_putf(others, "%.*s\n", MF_TEXT_ARGS(line));
      continue;
    }
    uint32_t index = mf_names_add(&names, rest) - 1;
    if (index >= functions->count)
      continue;
    mf_measured_function *function = &functions->items[index];
    function->values[MF_METRIC_CYCLES] = cycles;
    function->values[MF_METRIC_CYCLES_WITH_LOOPS] = with_loops;
    if (!function->name.length)
      function->name = copy_of(others->arena, rest);
  }
}
