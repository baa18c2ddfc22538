#include "gen/specs/native.h"

#include "spec/emit_c.h"
#include "spec/operations.h"

static void put_slot(mf_buffer *out, const char *before, uint32_t slot) {
  mf_put(out, before);
  if (slot == MF_NONE_SLOT)
    mf_put_char(out, '0');
  else
    mf_putf(out, "s%u", slot);
}

static void put_call(mf_buffer *out, const mf_instruction *instruction) {
  const mf_signature *signature = &mf_signatures[instruction->operation];
  mf_putf(out, "mf_do_%s(run, %u", signature->id, instruction->k);
  put_slot(out, signature->form == MF_CURSOR_STEP ? ", &" : ", ", instruction->a);
  if (signature->form == MF_FUNCTION) {
    put_slot(out, ", ", instruction->b);
    put_slot(out, ", ", instruction->c);
  }
  mf_put_char(out, ')');
}

static void put_assignment(const mf_program *program, const mf_instruction *instruction, mf_buffer *out) {
  if (instruction->result != MF_SPARE_SLOT)
    mf_putf(out, "s%u = ", instruction->result);
  // `many` has all bits set, in a slot of any width.
  if (instruction->operation == MF_DO_constant && instruction->result != MF_SPARE_SLOT)
    mf_putf(out, "(__typeof__(s%u))", instruction->result);
  if (instruction->operation == MF_DO_constant)
    mf_put_c_datum(out, program->constants[instruction->k]);
  else if (mf_signatures[instruction->operation].form == MF_CONTROL)
    put_slot(out, "", instruction->a);
  else
    put_call(out, instruction);
}

static void put_instruction(const mf_program *program, uint32_t at, mf_buffer *out) {
  const mf_instruction *instruction = &program->instructions[at];
  mf_operation operation = instruction->operation;
  bool always_jumps = operation == MF_DO_jump || operation == MF_DO_copy;
  bool may_jump = operation != MF_DO_constant && mf_signatures[operation].form != MF_EDGE &&
                  instruction->otherwise != at + 1;
  mf_putf(out, "i%u:", at);
  if (operation == MF_DO_return) {
    put_slot(out, " return ", instruction->a);
  } else if (operation == MF_DO_blame) {
    // Only an observer asks, and for one the interpreter runs.
  } else if (may_jump && !always_jumps) {
    mf_put(out, " if (!(");
    put_assignment(program, instruction, out);
    mf_putf(out, ")) goto i%u", instruction->otherwise);
  } else {
    if (operation != MF_DO_jump) {
      mf_put(out, " (void)(");
      put_assignment(program, instruction, out);
      mf_put(out, ");");
    }
    if (may_jump)
      mf_putf(out, " goto i%u", instruction->otherwise);
  }
  mf_put(out, ";\n");
}

static void put_routine(const mf_program *program, const mf_routine *routine, mf_buffer *out) {
  static const char *const types[] = {[MF_AS_WORD] = "int32_t",
                                      [MF_AS_MASK] = "uint64_t",
                                      [MF_AS_DATUM] = "mf_datum",
                                      [MF_AS_CURSOR] = "mf_cursor"};
  mf_put(out, "(mf_run *run, const mf_datum *arguments) {\n");
  for (uint32_t n = 0; n < routine->slot_count; n++) {
    mf_putf(out, "  %s s%u = ", types[program->slots[routine->first_slot + n]], routine->first_slot + n);
    if (n < routine->parameter_count)
      mf_putf(out, "arguments[%u];\n", n);
    else
      mf_put(out, "{0};\n");
  }
  for (uint32_t n = 0; n < routine->instruction_count; n++)
    put_instruction(program, routine->first_instruction + n, out);
  mf_put(out, "}\n\n");
}

static bool is_clause_of_a_step(const mf_program *program, uint32_t routine) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    for (uint32_t n = 0; step->kind != MF_STEP_SOLVE && n < step->rule_count; n++)
      if (program->rules[step->first_rule + n].routine == routine)
        return true;
  return false;
}

// A template spends most of its time in the checks of its edit. So where a spec has very many, those that a
// step does not try everywhere are left to the interpreter, which keeps the build short.
static bool is_worth_compiling(const mf_program *program, const mf_routine *routine) {
  enum { LARGE_PROGRAM = 4000 }; // instructions
  for (uint32_t n = 0; program->instructions_count > LARGE_PROGRAM && n < routine->instruction_count; n++)
    if (program->instructions[routine->first_instruction + n].operation == MF_DO_insert)
      return is_clause_of_a_step(program, (uint32_t)(routine - program->routines));
  return routine->instruction_count;
}

void put_native_routines(const mf_program *program, const char *name, mf_buffer *out) {
  mf_buffer list = {.arena = out->arena};
  for (uint32_t n = 0; n < program->routines_count; n++) {
    if (!is_worth_compiling(program, &program->routines[n])) {
      mf_put(&list, "NULL, ");
      continue;
    }
    // A section of its own keeps the code of a pass on few pages.
    mf_putf(out, "__attribute__((section(\".text.%s\"))) static mf_datum %s_%u", name, name, n);
    put_routine(program, &program->routines[n], out);
    mf_putf(&list, "%s_%u, ", name, n);
  }
  mf_putf(out, "static const mf_native_routine %s[] = {%s};\n\n", name, mf_buffer_string(&list));
}
