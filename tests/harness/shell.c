#include "tests/harness/shell.h"

#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"

enum { OPEN_FOLDERS = 16, SIGNAL_STATUS = 128 };

// A command that hangs must not hang the suite.
#define SECONDS_ALLOWED "120"

// Criterion hangs on the message of an assertion if that has a megabyte.
#define SHOWN "%.100000s"

static char *scratch;

const char *source_root(void) { return MF_SOURCE_ROOT; }

void shell_set_up(void) {
  fixture_set_up();
  const char *temporary = getenv("TMPDIR");
  scratch = mf_format(fixture_arena(), "%s/mirflow-test-XXXXXX", temporary ? temporary : "/tmp");
  cr_assert(mkdtemp(scratch) && !chdir(scratch));
  const char *installed = getenv("INSTALLED_BINDIR");
  setenv("PATH", mf_format(fixture_arena(), "%s:%s", installed ? installed : MF_BUILD_ROOT, getenv("PATH")),
         true);
  setenv("SOURCE", MF_SOURCE_ROOT, true);
  write_file("shader.mir", contents_of(MF_SOURCE_ROOT "/examples/shader.mir"));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status;
  (void)kind;
  (void)walk;
  return remove(path);
}

void shell_tear_down(void) {
  nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  fixture_tear_down();
}

static const char *take_captured(int descriptor) {
  lseek(descriptor, 0, SEEK_SET);
  const mf_source *captured = mf_read_descriptor(fixture_arena(), descriptor, "captured output");
  close(descriptor);
  return captured->text.start;
}

static shell_result run_command(const char *command) {
  int output = memfd_create("output", MFD_CLOEXEC);
  int errors = memfd_create("errors", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  const char *arguments[] = {"timeout",
                             "-s",
                             "KILL",
                             SECONDS_ALLOWED,
                             "sh",
                             "-c",
                             mf_format(fixture_arena(), "exec </dev/null; %s", command),
                             NULL};
  pid_t child = 0;
  int status = 0;
  cr_assert(!posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ));
  cr_assert(waitpid(child, &status, 0) == child);
  posix_spawn_file_actions_destroy(&actions);
  return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status),
                        take_captured(output), take_captured(errors)};
}

shell_result shell(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = mf_vformat(fixture_arena(), format, arguments);
  va_end(arguments);
  return run_command(command);
}

const char *output_of(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = mf_vformat(fixture_arena(), format, arguments);
  va_end(arguments);
  shell_result result = run_command(command);
  cr_assert_eq(result.status, 0, "%s\nexit status %d\n" SHOWN SHOWN, command, result.status, result.output,
               result.errors);
  return result.output;
}

void need_program(const char *name) {
  if (shell("command -v %s", name).status)
    cr_skip_test("%s is not installed", name);
}

bool has_plugin(void) {
  return !shell("mirflow -print-plugin && command -v llc-22 && command -v ld.lld-22 && command -v clang-22")
              .status;
}

void need_plugin(void) {
  if (!has_plugin())
    cr_skip_test("this needs the plugin, and llc, lld and clang of LLVM 22");
}

const char *contents_of(const char *path) {
  cr_assert(!access(path, R_OK), "cannot read %s", path);
  return mf_read_file(fixture_arena(), path)->text.start;
}

void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  cr_assert(file && fputs(text, file) >= 0 && !fclose(file), "cannot write %s", path);
}

void expect_part(const char *text, const char *part) {
  cr_assert(strstr(text, part), "'%s' is missing from:\n" SHOWN, part, text);
}

void expect_no_part(const char *text, const char *part) {
  cr_assert(!strstr(text, part), "'%s' should not be in:\n" SHOWN, part, text);
}

void expect_refusal(const char *command, const char *reason) {
  shell_result result = run_command(command);
  cr_assert_eq(result.status, 1, "%s\nexit status %d\n%s", command, result.status, result.errors);
  cr_assert_str_empty(result.output);
  expect_part(result.errors, reason);
}
