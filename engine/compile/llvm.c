#include "compile/llvm.h"

#include "support/scan.h"

#define VERDICT "*** Bad machine code"
#define PASS_LIST "Pass Arguments:"

enum { MAX_LINES_QUOTED = 12, MAX_QUOTED_LINE_LENGTH = 400 };

static mf_command command_of(mf_arena *arena, const char *const *words) {
  mf_command command = {0};
  for (; *words; words++)
    MF_PUSH(arena, command, *words);
  return command;
}

#define COMMAND(arena, ...) command_of(arena, (const char *const[]){__VA_ARGS__, NULL})

static void add_option(mf_arena *arena, mf_command *command, const char *name, mf_text value) {
  if (value.length)
    MF_PUSH(arena, *command, mf_format(arena, "-%s=%.*s", name, MF_TEXT_ARGS(value)));
}

// Without the list of passes, the function that the verifier dumps, or the trace of a crash.
static const char *quote_messages(mf_arena *arena, mf_text messages) {
  mf_buffer quoted = {.arena = arena};
  const char *verdict = mf_text_find(messages, VERDICT);
  mf_text rest = mf_text_before(mf_text_between(verdict ? verdict : messages.start, mf_text_end(messages)),
                                "PLEASE submit a bug report");
  int lines = 0;
  for (mf_text line; lines < MAX_LINES_QUOTED && mf_take_part(&rest, "\n", &line);) {
    if (!line.length || mf_text_starts(line, PASS_LIST))
      continue;
    mf_putf(&quoted, "\n  %.*s",
            line.length < MAX_QUOTED_LINE_LENGTH ? (int)line.length : MAX_QUOTED_LINE_LENGTH, line.start);
    lines++;
  }
  return mf_buffer_string(&quoted);
}

static mf_tool_result finish(const mf_llvm *llvm, mf_tool *tool, const char *task) {
  mf_tool_result result = mf_finish_tool(llvm->arena, tool);
  if (result.failure && mf_text_find(result.messages, VERDICT))
    result.failure = "failed its verification";
  if (result.failure)
    mf_fail(mf_arena_reporter(llvm->arena), MF_NOWHERE, "%s %s %s%s", basename(tool->name), result.failure,
            task, quote_messages(llvm->arena, result.messages));
  return result;
}

static mf_tool_result run_quietly(mf_llvm *llvm, mf_command command, mf_text input, const char *task) {
  mf_start_tool(llvm->arena, &llvm->foreground, command, input);
  return finish(llvm, &llvm->foreground, task);
}

static mf_tool_result run(mf_llvm *llvm, mf_command command, mf_text input, const char *task) {
  mf_tool_result result = run_quietly(llvm, command, input, task);
  const char *said = quote_messages(llvm->arena, result.messages);
  if (*said)
    mf_report(mf_arena_reporter(llvm->arena), MF_WARNING, MF_NOWHERE, "%s says:%s",
              basename(command.items[0]), said);
  return result;
}

static const char *find_tool(const mf_llvm *llvm, const char *name, const char *package) {
  const char *path = mf_find_tool(llvm->arena, name, llvm->llc);
  if (!path)
    mf_fail(mf_arena_reporter(llvm->arena), MF_NOWHERE,
            "neither %s-22 nor %s is on the PATH; Debian has it in the package %s", name, name, package);
  return path;
}

// With interprocedural allocation, a callee may save no registers, counting on callers that are compiled
// after it. Callers that were stopped and resumed would not know.
static mf_command llc_command(const mf_llvm *llvm) {
  mf_command command = COMMAND(llvm->arena, llvm->llc, "-o", "-", "-enable-ipra=false",
                               "-debug-pass=Arguments", "-disable-symbolication");
  add_option(llvm->arena, &command, "mtriple", llvm->target.triple);
  add_option(llvm->arena, &command, "mcpu", llvm->target.cpu);
  add_option(llvm->arena, &command, "mattr", llvm->target.features);
  MF_EACH_ITEM (option, llvm->llc_options)
    MF_PUSH(llvm->arena, command, *option);
  return command;
}

static void check_version(mf_llvm *llvm) {
  mf_tool_result said = run_quietly(llvm, COMMAND(llvm->arena, llvm->llc, "--version"), (mf_text){0},
                                    "when asked for its version");
  mf_text version = mf_value_after(said.output->text, "LLVM version ");
  if (!mf_text_starts(version, "22."))
    mf_fail(mf_arena_reporter(llvm->arena), MF_NOWHERE,
            "'%s' is %s%.*s, and mirflow knows the MIR of LLVM 22; name that llc with -llc", llvm->llc,
            version.length ? "of LLVM " : "not llc", MF_TEXT_ARGS(version));
}

void mf_open_llvm(mf_llvm *llvm) {
  if (!llvm->llc)
    llvm->llc = find_tool(llvm, "llc", "llvm-22");
  check_version(llvm);
  mf_llvm probe = *llvm;
  if (!probe.target.triple.length)
    probe.target.triple = mf_text_of("amdgcn-amd-amdhsa");
  mf_tool_result said = run_quietly(llvm, llc_command(&probe), (mf_text){0}, "when asked for its passes");
  llvm->passes = mf_parse_llc_passes(llvm->arena, said.messages);
}

static mf_command leg_command(const mf_llvm *llvm, mf_leg leg) {
  mf_command command = llc_command(llvm);
  mf_add_leg_options(llvm->arena, llvm->passes, leg, &command);
  return command;
}

static const char *task_of(const mf_llvm *llvm, const mf_source *input) {
  return mf_format(llvm->arena, "on %s", input->name);
}

const mf_source *mf_run_llc(mf_llvm *llvm, mf_leg leg, const mf_source *input) {
  mf_tool_result result = run(llvm, leg_command(llvm, leg), input->text, task_of(llvm, input));
  mf_check_leg(llvm->arena, llvm->passes, leg, result.messages);
  return result.output;
}

void mf_start_llc(mf_llvm *llvm, mf_llc_run *run, mf_leg leg, const mf_source *input) {
  run->input = input;
  mf_start_tool(llvm->arena, &run->tool, leg_command(llvm, leg), input->text);
}

const mf_source *mf_finish_llc(mf_llvm *llvm, mf_llc_run *run) {
  return finish(llvm, &run->tool, task_of(llvm, run->input)).output;
}

// The assembly names its target as "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", and the options must agree.
static void add_assembler_target(const mf_llvm *llvm, mf_text assembly, mf_command *command) {
  mf_text target = mf_value_after(assembly, "\t.amdgcn_target \"");
  target = mf_text_before(target.length ? target : mf_value_after(assembly, "\t.amd_amdgpu_isa \""), "\"");
  mf_text triple = mf_text_before(mf_text_before(target, "--"), "-gfx");
  mf_text settings = mf_text_after(target, ":");
  add_option(llvm->arena, command, "triple", triple);
  add_option(llvm->arena, command, "mcpu", llvm->target.cpu);
  add_option(llvm->arena, command, "mattr", llvm->target.features);
  for (mf_text setting; mf_take_part(&settings, ":", &setting) && setting.length;)
    MF_PUSH(llvm->arena, *command,
            mf_format(llvm->arena, "-mattr=%c%.*s", mf_text_end(setting)[-1], (int)setting.length - 1,
                      setting.start));
  // Each function has its own wave size.
  MF_PUSH(llvm->arena, *command, "-mattr=+wavefrontsize32,+wavefrontsize64");
}

const mf_source *mf_assemble(mf_llvm *llvm, mf_text assembly) {
  mf_command command =
      COMMAND(llvm->arena, find_tool(llvm, "llvm-mc", "llvm-22"), "-filetype=obj", "-o", "-");
  add_assembler_target(llvm, assembly, &command);
  return run(llvm, command, assembly, "on the assembly").output;
}

const mf_source *mf_link_object(mf_llvm *llvm, mf_text object) {
  mf_command command = COMMAND(llvm->arena, find_tool(llvm, "ld.lld", "lld-22"), "-shared", "--no-undefined",
                               "/dev/stdin", "-o", "-");
  return run(llvm, command, object, "on the object").output;
}
