#include "compile/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"
#include "support/scan.h"

enum { STREAM_COUNT = 3, SIGNAL_STATUS = 128 };

void mf_add_words(mf_arena *arena, mf_command *command, const char *const *words) {
  for (; *words; words++)
    MF_PUSH(arena, *command, *words);
}

static const char *program_in(mf_arena *arena, mf_text folder, const char *name) {
  const char *path = mf_format(arena, "%.*s/%s", MF_TEXT_ARGS(folder), name);
  return folder.length && !access(path, X_OK) ? path : NULL;
}

static const char *program_on_path(mf_arena *arena, const char *name) {
  const char *path = getenv("PATH");
  const char *found = NULL;
  for (mf_text rest = mf_text_of(path ? path : ""), folder; !found && mf_take_part(&rest, ":", &folder);)
    found = program_in(arena, folder, name);
  return found;
}

const char *mf_find_tool(mf_arena *arena, const char *name, const char *beside) {
  const char *versioned = mf_format(arena, "%s-22", name);
  mf_text folder = mf_folder_of(beside ? beside : "");
  const char *candidates[] = {program_in(arena, folder, versioned), program_in(arena, folder, name),
                              program_on_path(arena, versioned), program_on_path(arena, name)};
  for (size_t n = 0; n < MF_COUNT(candidates); n++)
    if (candidates[n])
      return candidates[n];
  return NULL;
}

static int file_in_memory(mf_arena *arena, mf_text text) {
  int first = memfd_create("mirflow", MFD_CLOEXEC);
  // If a standard stream is closed, the file must not take its number.
  int file = first < 0 ? first : fcntl(first, F_DUPFD_CLOEXEC, STREAM_COUNT);
  if (file < 0 || close(first) || !mf_write_all(file, text) || lseek(file, 0, SEEK_SET))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "cannot make a file in memory: %s", strerror(errno));
  return file;
}

mf_shared_file mf_share_text(mf_arena *arena, mf_text text) {
  int descriptor = file_in_memory(arena, text);
  return (mf_shared_file){descriptor, mf_format(arena, "/proc/%d/fd/%d", getpid(), descriptor)};
}

// As exec takes them.
typedef struct {
  char *const *arguments, *const *environment;
  const int *streams; // NULL for those of this program
} invocation;

static char *const *with_terminator(mf_arena *arena, mf_command words) {
  const char **list = MF_NEW(arena, const char *, words.count + 1);
  return memcpy((void *)list, (const void *)words.items, words.count * sizeof *list);
}

static char *const *environment_with(mf_arena *arena, mf_command variables) {
  mf_command all = {0};
  for (char *const *inherited = environ; *inherited; inherited++) {
    bool is_replaced = false;
    MF_EACH_ITEM (variable, variables)
      is_replaced |= !strncmp(*inherited, *variable, strcspn(*variable, "=") + 1);
    if (!is_replaced)
      MF_PUSH(arena, all, *inherited);
  }
  MF_EACH_ITEM (variable, variables)
    MF_PUSH(arena, all, *variable);
  return all.count ? with_terminator(arena, all) : environ;
}

// Returns only with an error. A compiler's driver is asked to end, so that it can remove its temporary files.
static int become(const invocation *call, pid_t parent) {
  const int *streams = call->streams;
  if (prctl(PR_SET_PDEATHSIG, streams ? SIGKILL : SIGTERM) || getppid() != parent)
    return ESRCH;
  for (int n = 0; streams && n < STREAM_COUNT; n++)
    if (dup2(streams[n], n) < 0)
      return errno;
  (void)signal(SIGPIPE, SIG_DFL);
  (void)signal(SIGXFSZ, SIG_DFL);
  execvpe(call->arguments[0], call->arguments, call->environment);
  return errno;
}

// An error number, or 0. The child sends its own through a pipe, which a successful exec closes.
static int run_child(const invocation *call, int *status) {
  // Where this is ignored, children are reaped before anyone learns how they ended.
  (void)signal(SIGCHLD, SIG_DFL);
  int pipe_ends[2];
  if (pipe2(pipe_ends, O_CLOEXEC))
    return errno;
  pid_t parent = getpid();
  pid_t child = fork();
  int error = child < 0 ? errno : 0;
  if (!child) {
    error = become(call, parent);
    _exit(write(pipe_ends[1], &error, sizeof error) < 0);
  }
  close(pipe_ends[1]);
  if (!error && (read(pipe_ends[0], &error, sizeof error) < 0 || waitpid(child, status, 0) < 0))
    error = errno;
  close(pipe_ends[0]);
  return error;
}

static mf_tool_result run(mf_arena *arena, mf_command command, mf_command variables, const int *streams) {
  invocation call = {with_terminator(arena, command), environment_with(arena, variables), streams};
  int status = 0;
  int error = run_child(&call, &status);
  if (error)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "cannot run '%s': %s", command.items[0], strerror(error));
  if (WIFSIGNALED(status))
    return (mf_tool_result){.status = SIGNAL_STATUS + WTERMSIG(status),
                            .failure = mf_format(arena, "died (%s)", strsignal(WTERMSIG(status)))};
  return (mf_tool_result){.status = WEXITSTATUS(status), .failure = status ? "failed" : NULL};
}

mf_tool_result mf_run_in_the_open(mf_arena *arena, mf_command command, mf_command variables) {
  return run(arena, command, variables, NULL);
}

static mf_text read_back(mf_arena *arena, int file, const char *program) {
  lseek(file, 0, SEEK_SET);
  return mf_read_descriptor(arena, file, mf_format(arena, "the output of %s", program))->text;
}

mf_tool_result mf_run_tool(mf_arena *arena, mf_command command, mf_command variables, mf_text input) {
  int streams[STREAM_COUNT];
  for (int n = 0; n < STREAM_COUNT; n++)
    streams[n] = file_in_memory(arena, n == STDIN_FILENO ? input : (mf_text){0});
  mf_tool_result result = run(arena, command, variables, streams);
  result.output = read_back(arena, streams[STDOUT_FILENO], command.items[0]);
  result.messages = read_back(arena, streams[STDERR_FILENO], command.items[0]);
  for (int n = 0; n < STREAM_COUNT; n++)
    close(streams[n]);
  return result;
}
