// Reading and writing whole files. The arena owns the source, its name and its text.
#ifndef MF_SUPPORT_FILE_H
#define MF_SUPPORT_FILE_H

#include "support/arena.h"

// Places in a source are 32-bit, and the output may be larger than the input.
enum { MF_MAX_FILE_SIZE = 1 << 30 };

// Both fail if the file cannot be read or is too large.
const mf_source *mf_read_file(mf_arena *arena, const char *path);
const mf_source *mf_read_descriptor(mf_arena *arena, int descriptor, const char *name);

// A source that holds a copy of the text.
const mf_source *mf_source_of(mf_arena *arena, const char *name, mf_text text);

// Says that a part of the source is not needed for now. If the source is mapped, the process gives up the
// memory of that part. The text stays valid, since the kernel maps it again when it is next read.
void mf_release_text(const mf_source *source, mf_text part);

// False on an error, which is in errno.
bool mf_write_all(int descriptor, mf_text text);
bool mf_write_pieces(int descriptor, const mf_text *pieces, uint32_t count);

// What stands before the file's own name, with its slash: "a/b/" of "a/b/c", and "" of "c".
mf_text mf_folder_of(const char *path);

#endif
