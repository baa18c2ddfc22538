#include "cli/home.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"

#define PLUGIN "mirflow-plugin.so"

const char *mf_absolute_path(mf_arena *arena, const char *path) {
  char absolute[PATH_MAX];
  return realpath(path, absolute) ? mf_copy_text(arena, mf_text_of(absolute)) : path;
}

// NULL if there is no such file.
static const char *beside(mf_arena *arena, const char *owner, const char *name) {
  char program[PATH_MAX] = "";
  if (!owner && readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    return NULL;
  const char *path = mf_format(arena, "%.*s%s", MF_TEXT_ARGS(mf_folder_of(owner ? owner : program)), name);
  return access(path, F_OK) ? NULL : path;
}

const char *mf_shipped_specs_folder(mf_arena *arena, const char *owner) {
  const char *folder = beside(arena, owner, "specs");
  return folder ? folder : MF_INSTALLED_SPECS;
}

const char *mf_find_plugin(mf_arena *arena) {
  // The second is for an installed tree that has been moved.
  const char *paths[] = {beside(arena, NULL, PLUGIN), beside(arena, NULL, MF_PLUGIN_FROM_PROGRAM "/" PLUGIN),
                         MF_INSTALLED_PLUGIN "/" PLUGIN};
  for (size_t n = 0; n < MF_COUNT(paths); n++)
    if (paths[n] && !access(paths[n], F_OK))
      return mf_absolute_path(arena, paths[n]);
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
          "this needs mirflow's plugin for LLVM, and there is no " PLUGIN " beside the program or in %s; "
          "install llvm-22-dev and a C++ compiler, such as g++, then run ./configure and make again",
          MF_INSTALLED_PLUGIN);
}
