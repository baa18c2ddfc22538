// Finds the files that come with mirflow. In a build tree they lie beside the program.
#ifndef MF_CLI_HOME_H
#define MF_CLI_HOME_H

#include "support/arena.h"

// `owner` is the path of the plugin, or NULL for the running program.
const char *mf_shipped_specs_folder(mf_arena *arena, const char *owner);
// Fails, and says what to install, if there is none.
const char *mf_find_plugin(mf_arena *arena);

// Without links or dots. The path itself if there is no such file.
const char *mf_absolute_path(mf_arena *arena, const char *path);

#endif
