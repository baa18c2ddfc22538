#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"

enum { MAX_LINKS = 40 };
// Stands in for an error number when the reporter already has the error.
enum { REPORTED = -1 };

// The temporary file that this thread is writing, for mf_abandon_output.
static _Thread_local const char *volatile unfinished_file;

// A buffer that drains into a file.
typedef struct {
  mf_buffer buffer;
  const mf_pieces *pieces;
  uint32_t written; // how many of the pieces
  int descriptor;
  int error;
} stream;

static void write_texts(stream *out, const mf_text *texts, uint32_t count) {
  if (!out->error && !mf_write_pieces(out->descriptor, texts, count))
    out->error = errno;
}

// The pieces before the deferred text wait until here, since printing it can fail before its first line.
static void drain(mf_buffer *buffer) {
  stream *out = (stream *)buffer;
  const mf_text text = mf_buffer_text(buffer);
  write_texts(out, out->pieces->items + out->written, out->pieces->deferred.index - out->written);
  out->written = out->pieces->deferred.index;
  write_texts(out, &text, 1);
  buffer->count = 0;
}

static void write_deferred(void *data) {
  stream *out = data;
  MF_RESERVE(out->buffer.arena, out->buffer, 2 * (size_t)MF_DRAIN_SIZE);
  out->pieces->deferred.print(out->pieces->deferred.data, &out->buffer);
  drain(&out->buffer);
}

// Each of these returns an error number, or 0.

static int write_pieces(mf_arena *arena, int descriptor, mf_pieces pieces) {
  stream out = {.buffer = {.arena = arena, .drain = drain}, .pieces = &pieces, .descriptor = descriptor};
  if (pieces.deferred.print && !mf_attempt(mf_arena_reporter(arena), write_deferred, &out))
    return REPORTED;
  if (out.written < pieces.count)
    write_texts(&out, pieces.items + out.written, pieces.count - out.written);
  return out.error;
}

static int write_and_close(mf_arena *arena, int descriptor, mf_pieces pieces) {
  if (descriptor < 0)
    return errno;
  int error = write_pieces(arena, descriptor, pieces);
  return close(descriptor) && !error ? errno : error;
}

static int write_and_rename(mf_arena *arena, char *temporary, const char *path, const struct stat *owner,
                            mf_pieces pieces) {
  int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return errno;
  unfinished_file = temporary;
  // Not every user may give a file away, and not every file system has permissions.
  (void)!fchown(descriptor, owner->st_uid, owner->st_gid);
  (void)fchmod(descriptor, owner->st_mode & ACCESSPERMS);
  int error = write_and_close(arena, descriptor, pieces);
  // ext4 meets a rename over a file by starting to write to the disk, which takes a third of a run. The plain
  // rename is for a new file, and for file systems that cannot exchange.
  if (!error && renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE))
    error = rename(temporary, path) ? errno : 0;
  mf_abandon_output();
  return error;
}

void mf_abandon_output(void) {
  if (unfinished_file)
    unlink(unfinished_file);
  unfinished_file = NULL;
}

const char *mf_follow_links(mf_arena *arena, const char *path) {
  char target[PATH_MAX];
  ssize_t length = 0;
  for (int links = 0; links < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0; links++) {
    mf_text folder = mf_folder_of(target[0] == '/' ? "" : path);
    path = mf_format(arena, "%.*s%.*s", MF_TEXT_ARGS(folder), (int)length, target);
  }
  return path;
}

static int replace_file(mf_arena *arena, const char *path, const struct stat *owner, mf_pieces pieces) {
  path = mf_follow_links(arena, path);
  mf_text folder = mf_folder_of(path);
  char *temporary = mf_format(arena, "%.*s.mirflow-XXXXXX", MF_TEXT_ARGS(folder));
  // An interrupt waits until the temporary file is gone. SIGBUS cannot wait: see cli/input.c.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigdelset(&all, SIGBUS);
  sigprocmask(SIG_BLOCK, &all, &before);
  int error = write_and_rename(arena, temporary, path, owner, pieces);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return error;
}

static int create_file(mf_arena *arena, const char *path, mf_pieces pieces) {
  mode_t mask = umask(0);
  umask(mask);
  struct stat owner = {.st_mode = DEFFILEMODE & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
  return replace_file(arena, path, &owner, pieces);
}

bool mf_names_descriptor(const char *path) {
  mf_text name = mf_text_of(path);
  return mf_text_starts(name, "/dev/std") || mf_text_starts(name, "/dev/fd/") ||
         mf_text_starts(name, "/proc/");
}

static int write_file(mf_arena *arena, const char *path, mf_pieces pieces) {
  struct stat old;
  if (stat(path, &old))
    return errno == ENOENT ? create_file(arena, path, pieces) : errno;
  if (!S_ISREG(old.st_mode) || mf_names_descriptor(path))
    return write_and_close(arena, open(path, O_WRONLY | (S_ISREG(old.st_mode) ? O_APPEND : 0)), pieces);
  return access(path, W_OK) ? errno : replace_file(arena, path, &old, pieces);
}

bool mf_has_suffix(const char *path, const char *suffix) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  return dot && !strcmp(dot, suffix);
}

bool mf_is_named_as_ir(const char *path) { return mf_has_suffix(path, ".ll") || mf_has_suffix(path, ".bc"); }

bool mf_is_standard_output(const char *path) {
  return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

bool mf_writes_text_report(const mf_options *options) {
  bool is_taken = (options->json && mf_is_standard_output(options->json)) ||
                  (options->comparison_page && mf_is_standard_output(options->comparison_page));
  return !is_taken || !mf_is_standard_output(options->output);
}

void mf_write_output(mf_arena *arena, const char *path, mf_pieces pieces) {
  bool is_standard = mf_is_standard_output(path);
  int error = is_standard ? write_pieces(arena, STDOUT_FILENO, pieces) : write_file(arena, path, pieces);
  if (error == REPORTED)
    mf_give_up(mf_arena_reporter(arena));
  if (error)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "cannot write %s: %s",
            is_standard ? "to standard output" : mf_format(arena, "'%s'", path), strerror(error));
}
