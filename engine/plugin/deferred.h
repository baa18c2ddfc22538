// With link-time optimisation, clang writes bitcode and the linker makes the code. A build that launches only
// its compiler would then lose the passes without a word. So the bitcode refers to a symbol that nobody
// defines, whose name says what is wrong, and the plugin takes that out again when it sees the code made.
#ifndef MF_PLUGIN_DEFERRED_H
#define MF_PLUGIN_DEFERRED_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace mirflow {

void markIfDeferred(llvm::PassBuilder &builder);
// True if there was one.
bool removeDeferredMark(llvm::Module &module);

} // namespace mirflow

#endif
