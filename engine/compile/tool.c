#include "compile/tool.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"
#include "support/scan.h"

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

static _Noreturn void fail_to_run(mf_arena *arena, const mf_tool *tool, int error) {
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "cannot run '%s': %s", tool->name, strerror(error));
}

static void open_streams(mf_arena *arena, mf_tool *tool, mf_text input) {
  for (; tool->stream_count < (int)MF_COUNT(tool->streams); tool->stream_count++)
    if ((tool->streams[tool->stream_count] = memfd_create("mirflow", MFD_CLOEXEC)) < 0)
      fail_to_run(arena, tool, errno);
  if (!mf_write_all(tool->streams[STDIN_FILENO], input) || lseek(tool->streams[STDIN_FILENO], 0, SEEK_SET))
    fail_to_run(arena, tool, errno);
}

void mf_start_tool(mf_arena *arena, mf_tool *tool, mf_command command, mf_text input) {
  const char **arguments = MF_NEW(arena, const char *, command.count + 1);
  memcpy(arguments, command.items, command.count * sizeof *arguments);
  tool->name = arguments[0];
  open_streams(arena, tool, input);
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  for (int n = 0; n < tool->stream_count && !error; n++)
    error = posix_spawn_file_actions_adddup2(&actions, tool->streams[n], n);
  pid_t process = 0;
  if (!error)
    error = posix_spawnp(&process, tool->name, &actions, NULL, (char **)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    fail_to_run(arena, tool, error);
  tool->process = process;
}

static const mf_source *read_stream(mf_arena *arena, const mf_tool *tool, int stream) {
  lseek(tool->streams[stream], 0, SEEK_SET);
  return mf_read_descriptor(arena, tool->streams[stream], mf_format(arena, "the output of %s", tool->name));
}

mf_tool_result mf_finish_tool(mf_arena *arena, mf_tool *tool) {
  int status = 0;
  pid_t ended = waitpid(tool->process, &status, 0);
  tool->process = 0;
  if (ended < 0)
    fail_to_run(arena, tool, errno);
  mf_tool_result result = {.output = read_stream(arena, tool, STDOUT_FILENO),
                           .messages = read_stream(arena, tool, STDERR_FILENO)->text};
  if (WIFSIGNALED(status))
    result.failure = mf_format(arena, "died (%s)", strsignal(WTERMSIG(status)));
  else if (status)
    result.failure = "failed";
  mf_abandon_tool(tool);
  return result;
}

void mf_abandon_tool(mf_tool *tool) {
  if (tool->process) {
    kill(tool->process, SIGKILL);
    waitpid(tool->process, NULL, 0);
    tool->process = 0;
  }
  while (tool->stream_count)
    close(tool->streams[--tool->stream_count]);
}
