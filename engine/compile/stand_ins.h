// Spellings by which restore.c gets past LLVM's parser what that cannot read. The plugin undoes them.
#ifndef MF_COMPILE_STAND_INS_H
#define MF_COMPILE_STAND_INS_H

#define MF_NAME_OF_UNNAMED "mirflow.unnamed"
// Only code for Windows has a true one.
#define MF_STAND_IN_FOR_MMRA "heap-alloc-marker"

#endif
