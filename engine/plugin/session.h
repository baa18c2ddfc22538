// One compilation of one module: the C side of the plugin, and what its passes share.
#ifndef MF_PLUGIN_SESSION_H
#define MF_PLUGIN_SESSION_H

#include "plugin/bridge.h"
#include "plugin/names.h"
#include "plugin/print.h"

#include <memory>

namespace llvm {
class Pass;
} // namespace llvm

namespace mirflow {

struct Session {
  std::unique_ptr<mf_plugin, void (*)(mf_plugin *)> plugin;
  // These two are made when a function first needs them.
  std::unique_ptr<Printer> printer;
  std::unique_ptr<Names> names;
  bool hasDiagnosedError; // so the compiler will fail by itself
};

// With the options of the environment.
Session openSession();

// Hands the messages of the last call to LLVM's diagnostics. True if there was an error.
bool diagnose(Session &session, const llvm::Function &function, const Printed &printed);
// For a call that is about no function. Ends the compilation if there has been an error that did not go
// through LLVM's diagnostics.
void stopIfFailed(const Session &session);
[[noreturn]] void giveUp();

// `replaces` says that LLVM's later passes cannot do without it.
llvm::Pass *createSitePass(Session &session, const mf_pass_site *site, bool replaces);

} // namespace mirflow

#endif
