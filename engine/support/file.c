#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "support/buffer.h"

enum { PIPE_CHUNK = 1 << 16 };

typedef struct {
  int descriptor;
  const char *name;
  mf_buffer contents;
} reading;

static _Noreturn void fail_to_read(mf_arena *arena, const char *name) {
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "cannot read '%s': %s", name, strerror(errno));
}

static void check_size(const reading *file, uint64_t size) {
  if (size > MF_MAX_FILE_SIZE)
    mf_fail(mf_arena_reporter(file->contents.arena), MF_NOWHERE, "'%s' is larger than the limit of %d MiB",
            file->name, MF_MAX_FILE_SIZE >> 20);
}

static void read_to_end(void *data) {
  reading *file = data;
  mf_buffer *contents = &file->contents;
  struct stat status;
  if (fstat(file->descriptor, &status))
    fail_to_read(contents->arena, file->name);
  check_size(file, (uint64_t)status.st_size);
  MF_RESERVE(contents->arena, *contents, status.st_size ? status.st_size + 1 : PIPE_CHUNK);
  for (;;) {
    MF_RESERVE(contents->arena, *contents, contents->count + 1);
    ssize_t got =
        read(file->descriptor, contents->items + contents->count, contents->capacity - contents->count);
    if (got == 0)
      return;
    if (got < 0 && errno != EINTR)
      fail_to_read(contents->arena, file->name);
    contents->count += got < 0 ? 0 : (uint32_t)got;
    check_size(file, contents->count);
  }
}

static const mf_source *new_source(mf_arena *arena, const char *name, const char *text, uint32_t length) {
  mf_source *source = MF_NEW(arena, mf_source, 1);
  *source = (mf_source){.name = mf_copy_text(arena, mf_text_of(name)), .text = {text, length}};
  return source;
}

static const mf_source *source_of_reading(reading *file) {
  return new_source(file->contents.arena, file->name, mf_buffer_string(&file->contents),
                    file->contents.count);
}

const mf_source *mf_read_descriptor(mf_arena *arena, int descriptor, const char *name) {
  reading file = {descriptor, name, {.arena = arena}};
  read_to_end(&file);
  return source_of_reading(&file);
}

const mf_source *mf_read_file(mf_arena *arena, const char *path) {
  reading file = {open(path, O_RDONLY | O_CLOEXEC), path, {.arena = arena}};
  if (file.descriptor < 0)
    fail_to_read(arena, path);
  bool is_read = mf_attempt(mf_arena_reporter(arena), read_to_end, &file);
  close(file.descriptor);
  if (!is_read)
    mf_give_up(mf_arena_reporter(arena));
  return source_of_reading(&file);
}

const mf_source *mf_source_of(mf_arena *arena, const char *name, mf_text text) {
  return new_source(arena, name, mf_copy_text(arena, text), text.length);
}

void mf_release_text(const mf_source *source, mf_text part) {
  // A page fault maps the pages around it too, up to a huge page, so the part is widened to match.
  enum { HUGE_PAGE = 2 << 20 };
  if (!source->is_mapped)
    return;
  const mf_text text = source->text;
  size_t offset = (size_t)(part.start - text.start);
  size_t first = offset / HUGE_PAGE * HUGE_PAGE;
  size_t end = (offset + part.length + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  (void)madvise((char *)text.start + first, (end < text.length ? end : text.length) - first, MADV_DONTNEED);
}

bool mf_write_all(int descriptor, mf_text text) { return mf_write_pieces(descriptor, &text, 1); }

// One call for many pieces lets the kernel fill its cache in large steps, which halves the time.
bool mf_write_pieces(int descriptor, const mf_text *pieces, uint32_t count) {
  enum { AT_ONCE = 256 };
  for (size_t first = 0, done = 0;;) {
    while (first < count && done >= pieces[first].length)
      done -= pieces[first++].length;
    if (first == count)
      return true;
    struct iovec parts[AT_ONCE];
    size_t used = 0;
    for (; used < AT_ONCE && first + used < count; used++) {
      mf_text part = used ? pieces[first + used] : mf_text_from(pieces[first], (uint32_t)done);
      parts[used] = (struct iovec){(void *)part.start, part.length};
    }
    ssize_t written = writev(descriptor, parts, (int)used);
    if (written < 0)
      return false;
    done += (size_t)written;
  }
}

mf_text mf_folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return mf_text_between(path, slash ? slash + 1 : path);
}
