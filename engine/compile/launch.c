#include "compile/launch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "compile/channel.h"
#include "support/scan.h"

typedef struct {
  mf_arena *arena;
  const mf_launch *launch;
  const char *program;
  mf_command added; // to the command, after its own options
  mf_command variables;
  unsigned promised; // the events that show that no pass was skipped
} launcher;

#define FAIL(l, ...) mf_fail(mf_arena_reporter((l)->arena), MF_NOWHERE, __VA_ARGS__)

// The first argument that starts so, with one dash or two, or NULL.
static const char *const *find_option(const launcher *l, const char *name) {
  MF_EACH_ITEM (word, l->launch->command)
    if (**word == '-' && mf_text_starts(mf_text_of(*word + strspn(*word, "-")), name))
      return word;
  return NULL;
}

// Whatever follows "--" is a file.
static mf_command with_options(const launcher *l, mf_command options) {
  mf_command command = {0};
  const char *const *word = l->launch->command.items;
  const char *const *end = word + l->launch->command.count;
  for (; word < end && strcmp(*word, "--") != 0; word++)
    MF_PUSH(l->arena, command, *word);
  MF_EACH_ITEM (option, options)
    MF_PUSH(l->arena, command, *option);
  for (; word < end; word++)
    MF_PUSH(l->arena, command, *word);
  return command;
}

// All that the command prints with that option added. It must give the version 22 after the key.
static mf_text ask(const launcher *l, const char *option, const char *key) {
  mf_command options = {0};
  MF_PUSH(l->arena, options, option);
  mf_tool_result result = mf_run_tool(l->arena, with_options(l, options), MF_NO_VARIABLES, (mf_text){0});
  mf_text answer =
      mf_text_of(mf_format(l->arena, "%.*s%.*s", MF_TEXT_ARGS(result.output), MF_TEXT_ARGS(result.messages)));
  mf_text version = mf_text_before(mf_value_after(answer, key), " ");
  if (!version.length)
    FAIL(l, "'%s' is no clang, llc or lld, so it cannot load the plugin; with %s it says: %.*s", l->program,
         option, MF_TEXT_ARGS(mf_text_before(answer, "\n")));
  if (!mf_text_starts(version, "22."))
    FAIL(l, "'%s' is of LLVM %.*s, and the plugin is for LLVM 22", l->program, MF_TEXT_ARGS(version));
  return answer;
}

static const char *load_option(const launcher *l) {
  return mf_format(l->arena, "--load-pass-plugin=%s", l->launch->plugin);
}

static void prepare_llc(launcher *l) {
  ask(l, "--version", "LLVM version ");
  for (const char *const *name = (const char *const[]){"run-pass", "passes", "enable-new-pm", NULL}; *name;
       name++)
    if (find_option(l, *name))
      FAIL(l, "with -%s, llc does not run its usual pipeline, so the passes would have no place", *name);
  MF_PUSH(l->arena, l->added, load_option(l));
  l->promised = MF_PLUGIN_LOADED;
}

static void refuse_link_cache(const launcher *l, bool is_cached) {
  if (is_cached)
    FAIL(l,
         "ThinLTO's cache does not know the passes, and would skip them; link without --thinlto-cache-dir");
}

// lld loads the plugin only if it meets bitcode, and fails if it cannot.
static void prepare_lld(launcher *l) {
  ask(l, "--version", "LLD ");
  refuse_link_cache(l, find_option(l, "thinlto-cache-dir"));
  MF_PUSH(l->arena, l->added, load_option(l));
}

// What the jobs of clang's driver do for the GPU.
typedef struct {
  bool makes_code, makes_bitcode, links;
  bool is_main_target; // as for OpenCL; for HIP it stands beside a host
} gpu_jobs;

static gpu_jobs read_jobs(const launcher *l, mf_text listing) {
  gpu_jobs jobs = {.is_main_target = mf_text_starts(mf_value_after(listing, "\nTarget: "), "amdgcn")};
  for (mf_text job; mf_take_part(&listing, "\n", &job);) {
    mf_text program = mf_text_before(job, "\" \"");
    if (mf_text_find(job, "\"-triple\" \"amdgcn")) {
      jobs.makes_code |= mf_text_find(job, "\"-emit-obj\"") || mf_text_find(job, "\"-S\"");
      jobs.makes_bitcode |= mf_text_find(job, "\"-emit-llvm\"") || mf_text_find(job, "\"-emit-llvm-bc\"");
    } else if (mf_text_find(job, "\"-triple\" \"spirv64-amd")) {
      mf_report(mf_arena_reporter(l->arena), MF_WARNING, MF_NOWHERE,
                "the passes cannot run on amdgcnspirv, whose machine code is made when the program runs");
    } else if (mf_text_starts(job, " \"") &&
               (mf_text_find(program, "clang-linker-wrapper") ||
                (mf_text_find(program, "lld") && (jobs.is_main_target || mf_text_find(job, "=mcpu=gfx"))))) {
      jobs.links = true;
      refuse_link_cache(l, mf_text_find(job, "thinlto-cache-dir"));
    }
  }
  return jobs;
}

static void defer_to_the_link(launcher *l) {
  if (find_option(l, "emit-llvm"))
    mf_report(mf_arena_reporter(l->arena), MF_WARNING, MF_NOWHERE,
              "with -emit-llvm there is no machine code, so the passes do not run; launch the command that "
              "compiles this IR too");
  else
    MF_PUSH(l->arena, l->variables, MF_DEFERRED_VARIABLE "=1");
}

static void prepare_clang(launcher *l) {
  gpu_jobs jobs = read_jobs(l, ask(l, "-###", "clang version "));
  if (!jobs.makes_code && !jobs.makes_bitcode && !jobs.links)
    return;
  MF_ADD_WORDS(l->arena, &l->added, "--start-no-unused-arguments",
               mf_format(l->arena, "-fpass-plugin=%s", l->launch->plugin));
  MF_EACH_ITEM (file, l->launch->spec_files)
    MF_ADD_WORDS(l->arena, &l->added, "-Xclang", mf_format(l->arena, "-fdepfile-entry=%s", *file));
  if (jobs.links)
    MF_ADD_WORDS(l->arena, &l->added, jobs.is_main_target ? "-Xlinker" : "-Xoffload-linker", load_option(l));
  MF_PUSH(l->arena, l->added, "--end-no-unused-arguments");
  if (jobs.makes_code || (jobs.makes_bitcode && jobs.links))
    l->promised = find_option(l, "###") ? 0 : MF_PLUGIN_PLACED;
  else if (jobs.makes_bitcode)
    defer_to_the_link(l);
  // It would hand back code that was made with other specs.
  MF_PUSH(l->arena, l->variables, "CCACHE_DISABLE=1");
}

const char *mf_output_of_command(mf_command command) {
  const char *path = NULL;
  for (uint32_t n = 1; n + 1 < command.count; n++)
    path = strcmp(command.items[n], "-o") ? path : command.items[n + 1];
  return path;
}

// Or the next build would take it for up to date.
static void remove_output(const launcher *l) {
  const char *path = mf_output_of_command(l->launch->command);
  struct stat status;
  if (path && !lstat(path, &status) && S_ISREG(status.st_mode))
    unlink(path);
}

int mf_run_launch(const mf_launch *launch, mf_buffer *log) {
  launcher l = {.arena = log->arena, .launch = launch, .program = launch->command.items[0]};
  const char *name = basename(l.program);
  if (strstr(name, "llc"))
    prepare_llc(&l);
  else if (strstr(name, "lld"))
    prepare_lld(&l);
  else
    prepare_clang(&l);
  mf_channel channel = mf_open_channel(l.arena, launch->plugin_options);
  MF_EACH_ITEM (variable, channel.variables)
    MF_PUSH(l.arena, l.variables, *variable);
  mf_tool_result result = mf_run_in_the_open(l.arena, with_options(&l, l.added), l.variables);
  if (~mf_close_channel(&channel, log).events & l.promised && !result.failure) {
    remove_output(&l);
    FAIL(&l, "'%s' did not run the plugin, so its code lacks the passes", l.program);
  }
  return result.status;
}

// Without -o, llc writes there what it has read from standard input.
bool mf_launch_takes_standard_output(mf_command command) {
  bool names_output = false;
  MF_EACH_ITEM (word, command) {
    bool is_option = mf_text_starts(mf_text_of(*word), "-o");
    const char *path = is_option ? *word + 2 + ((*word)[2] == '=') : *word;
    if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"))
      return true;
    names_output |= is_option;
  }
  return !names_output && strstr(basename(command.items[0]), "llc");
}
