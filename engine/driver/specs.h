// Finds spec files and compiles them. The arena owns the sources and the programs.
//
// A shipped spec is read from the specs folder, so that an edit there needs no rebuild. The copies that are
// built in serve where there is no such folder, as in a program that links the library.
#ifndef MF_DRIVER_SPECS_H
#define MF_DRIVER_SPECS_H

#include <sys/types.h>

#include "spec/compile.h"

typedef struct {
  dev_t device;
  ino_t inode;
  const mf_source *source;
} mf_spec_file;

typedef struct {
  mf_arena *arena;
  const char *folder;            // of the shipped specs, or NULL
  MF_VECTOR(mf_spec_file) files; // that have been read
} mf_spec_finder;

// From now on the source stands for the file of its name, which need not exist: it is an editor's buffer.
void mf_substitute_spec(mf_spec_finder *finder, const mf_source *source);

// The file at that path or, failing that, the shipped spec of that name, which may leave out its sub-folder.
// Fails if there is neither.
const mf_source *mf_find_spec(mf_spec_finder *finder, const char *name);

// `import name` means name.spec beside the importer or, failing that, among the shipped specs.
mf_importer mf_importer_of(mf_spec_finder *finder);
// Compiles it, with that importer.
const mf_program *mf_load_spec(mf_spec_finder *finder, const mf_source *source);

#endif
