#include "cli/input.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/output.h"
#include "support/file.h"

// A smaller file is read faster than it is mapped, and its memory does not matter.
enum { WORTH_MAPPING = 4 << 20 };

// The kernel sends SIGBUS for a page of the mapping that the file no longer has.
static void report_lost_input(int number) {
  static const char message[] =
      "mirflow: error: the input was cut short, or failed, while it was being read\n";
  (void)number;
  mf_abandon_output(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only calls unlink
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(EXIT_FAILURE);
}

// The file lies over a slightly longer range of zeros, which supplies the NUL after the text.
static const char *map_with_terminator(int descriptor, size_t size) {
  size_t range = size + (size_t)getpagesize();
  char *zeros = mmap(NULL, range, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED)
    return NULL;
  if (mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED)
    return zeros;
  munmap(zeros, range);
  return NULL;
}

static bool is_worth_mapping(const struct stat *status) {
  return S_ISREG(status->st_mode) && status->st_size >= WORTH_MAPPING && status->st_size <= MF_MAX_FILE_SIZE;
}

bool mf_map_input(mf_mapped_input *input, const char *path) {
  // Opening a named pipe would disturb its writer, so the path is looked at first.
  if (path && (stat(path, &input->status) || !is_worth_mapping(&input->status)))
    return false;
  int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
  const char *text = NULL;
  if (descriptor >= 0 && !fstat(descriptor, &input->status) && is_worth_mapping(&input->status) &&
      lseek(descriptor, 0, SEEK_CUR) == 0)
    text = map_with_terminator(descriptor, (size_t)input->status.st_size);
  if (!text) {
    if (path && descriptor >= 0)
      close(descriptor);
    return false;
  }
  // Whoever shares standard input finds it used up, as after reading.
  lseek(descriptor, 0, SEEK_END);
  (void)signal(SIGBUS, report_lost_input);
  input->descriptor = descriptor;
  input->source = (mf_source){path ? path : "<stdin>", {text, (uint32_t)input->status.st_size}, true};
  return true;
}

static void check_unchanged(const mf_mapped_input *input, mf_reporter *reporter) {
  const struct stat *then = &input->status;
  struct stat now;
  if (input->source.is_mapped && !fstat(input->descriptor, &now) &&
      (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
       now.st_mtim.tv_nsec != then->st_mtim.tv_nsec))
    mf_fail(reporter, MF_NOWHERE, "'%s' changed while it was being read", input->source.name);
}

static void print_and_check(void *data, mf_buffer *out) {
  const mf_mapped_input *input = data;
  input->result.deferred.print(input->result.deferred.data, out);
  check_unchanged(input, mf_arena_reporter(out->arena));
}

mf_pieces mf_guard_result(mf_mapped_input *input, mf_pieces result, mf_reporter *reporter) {
  check_unchanged(input, reporter);
  if (result.deferred.print) {
    input->result = result;
    result.deferred.print = print_and_check;
    result.deferred.data = input;
  }
  return result;
}
