#include "compile/llvm.h"

#include "support/scan.h"

// How a report of LLVM's machine verifier starts.
#define VERDICT "*** Bad machine code"

enum { MAX_LINES_QUOTED = 12, MAX_QUOTED_LINE_LENGTH = 400 };

// Without the function that the verifier dumps, or the trace of a crash.
static const char *quote_messages(mf_arena *arena, mf_text messages) {
  mf_buffer quoted = {.arena = arena};
  const char *verdict = mf_text_find(messages, VERDICT);
  mf_text rest = mf_text_before(mf_text_between(verdict ? verdict : messages.start, mf_text_end(messages)),
                                "PLEASE submit a bug report");
  int lines = 0;
  for (mf_text line; lines < MAX_LINES_QUOTED && mf_take_part(&rest, "\n", &line);) {
    if (!line.length)
      continue;
    mf_putf(&quoted, "\n  %.*s",
            line.length < MAX_QUOTED_LINE_LENGTH ? (int)line.length : MAX_QUOTED_LINE_LENGTH, line.start);
    lines++;
  }
  return mf_buffer_string(&quoted);
}

mf_text mf_output_of(mf_arena *arena, mf_command command, mf_tool_result result, const char *task) {
  const char *program = basename(command.items[0]);
  const char *said = quote_messages(arena, result.messages);
  if (result.failure)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "%s %s %s%s", program,
            mf_text_find(result.messages, VERDICT) ? "failed its verification" : result.failure, task, said);
  if (*said)
    mf_report(mf_arena_reporter(arena), MF_WARNING, MF_NOWHERE, "%s says:%s", program, said);
  return result.output;
}

static const char *find_tool(mf_arena *arena, const char *name, const char *beside, const char *package) {
  const char *path = mf_find_tool(arena, name, beside);
  if (!path)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "neither %s-22 nor %s is on the PATH; Debian has it in the package %s", name, name, package);
  return path;
}

const char *mf_find_llc(mf_arena *arena) { return find_tool(arena, "llc", NULL, "llvm-22"); }

void mf_check_llc(const mf_llvm *llvm) {
  mf_command command = {0};
  MF_ADD_WORDS(llvm->arena, &command, llvm->llc, "--version");
  mf_text version = mf_value_after(mf_run_tool(llvm->arena, command, MF_NO_VARIABLES, (mf_text){0}).output,
                                   "LLVM version ");
  if (!mf_text_starts(version, "22."))
    mf_fail(mf_arena_reporter(llvm->arena), MF_NOWHERE,
            "'%s' is %s%.*s, and mirflow knows the MIR of LLVM 22; name that llc with -llc", llvm->llc,
            version.length ? "of LLVM " : "not llc", MF_TEXT_ARGS(version));
}

static void add_option(mf_arena *arena, mf_command *command, const char *name, mf_text value) {
  if (value.length)
    MF_PUSH(arena, *command, mf_format(arena, "-%s=%.*s", name, MF_TEXT_ARGS(value)));
}

mf_command mf_llc_command(const mf_llvm *llvm) {
  mf_command command = {0};
  MF_ADD_WORDS(llvm->arena, &command, llvm->llc, "-o", "-", "-disable-symbolication");
  if (!llvm->is_triple_of_input)
    add_option(llvm->arena, &command, "mtriple", llvm->target.triple);
  add_option(llvm->arena, &command, "mcpu", llvm->target.cpu);
  add_option(llvm->arena, &command, "mattr", llvm->target.features);
  MF_EACH_ITEM (option, llvm->llc_options)
    MF_PUSH(llvm->arena, command, *option);
  return command;
}

static mf_text disassemble(const mf_llvm *llvm, const mf_source *bitcode) {
  mf_arena *arena = llvm->arena;
  mf_command command = {0};
  MF_ADD_WORDS(arena, &command, find_tool(arena, "llvm-dis", llvm->llc, "llvm-22"), "-o", "-");
  return mf_output_of(arena, command, mf_run_tool(arena, command, MF_NO_VARIABLES, bitcode->text),
                      mf_format(arena, "on %s", bitcode->name));
}

bool mf_is_bitcode(mf_text text) { return mf_text_starts(text, "BC\xc0\xde"); }

// The end of the name before its suffix, as in blur.tonga.ll or in clang's
// blur-hip-amdgcn-amd-amdhsa-gfx942.bc. After a dash only a name with "gfx" counts, since the older ones are
// ordinary words.
static mf_text processor_in_name(const char *path) {
  const char *name = basename(path);
  const char *suffix = strrchr(name, '.');
  for (const char *at = name; suffix && at < suffix; at++) {
    mf_text end = mf_text_between(at, suffix);
    bool may_be_one = mf_text_starts(end, "gfx") || (at > name && at[-1] == '.');
    if (may_be_one && mf_target_find(MF_NAMES_PROCESSOR, end))
      return end;
  }
  return (mf_text){0};
}

void mf_choose_target(mf_llvm *llvm, const mf_source *input) {
  mf_reporter *reporter = mf_arena_reporter(llvm->arena);
  mf_target_options *target = &llvm->target;
  mf_text text = mf_is_bitcode(input->text) && !target->cpu.length ? disassemble(llvm, input) : input->text;
  mf_text triple = mf_text_before(mf_value_after(text, "target triple = \""), "\"");
  llvm->is_triple_of_input = !target->triple.length && triple.length;
  if (!target->triple.length)
    target->triple = triple.length || !target->allows_generic ? triple : mf_text_of("amdgcn");
  if (!target->triple.length && !mf_is_bitcode(text)) {
    mf_refuse_as_ir(reporter, input);
    mf_fail(reporter, MF_NOWHERE,
            "%s has no target triple of AMDGPU; give one, such as -mtriple=amdgcn-amd-amdhsa", input->name);
  }
  mf_check_triple(llvm->arena, target->triple, MF_NOWHERE);
  if (!target->cpu.length)
    target->cpu = mf_text_before(mf_value_after(text, "\"target-cpu\"=\""), "\"");
  if (!target->cpu.length)
    target->cpu = processor_in_name(input->name);
  if (!target->cpu.length)
    mf_fail(reporter, MF_NOWHERE, "%s names no processor; give one, such as -mcpu=gfx942", input->name);
  mf_subtarget_make(target->triple, target->cpu, target->features, reporter, MF_NOWHERE);
}

mf_text mf_link_object(const mf_llvm *llvm, mf_text object) {
  mf_arena *arena = llvm->arena;
  mf_command command = {0};
  MF_ADD_WORDS(arena, &command, find_tool(arena, "ld.lld", llvm->llc, "lld-22"), "-shared", "--no-undefined",
               "/dev/stdin", "-o", "-");
  return mf_output_of(arena, command, mf_run_tool(arena, command, MF_NO_VARIABLES, object), "on the object");
}
