#include "plugin/session.h"

#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace mirflow {
namespace {

// Of all kinds of diagnostic, clang shows just this one at a line of the source.
class Message : public DiagnosticInfoUnsupported {
public:
  using DiagnosticInfoUnsupported::DiagnosticInfoUnsupported;

  void print(DiagnosticPrinter &out) const override {
    if (isLocationAvailable())
      out << getLocationStr() << ": ";
    out << getMessage();
  }
};

} // namespace

Session openSession() {
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char *> words;
  if (const char *options = mf_plugin_options())
    cl::TokenizeGNUCommandLine(options, saver, words);
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(mf_open_plugin), &library);

  // A linker compiles on several threads, and getopt has one state.
  static std::mutex parsing;
  std::unique_lock<std::mutex> lock(parsing);
  mf_plugin *plugin = mf_open_plugin(library.dli_fname, words.data(), static_cast<int>(words.size()));
  lock.unlock();
  if (!plugin)
    report_bad_alloc_error("mirflow: out of memory");
  Session session{{plugin, mf_close_plugin}, nullptr, nullptr, false};
  stopIfFailed(session);
  return session;
}

bool diagnose(Session &session, const Function &function, const Printed &printed) {
  for (uint32_t n = 0; const mf_message *message = mf_plugin_message(session.plugin.get(), n); n++) {
    DebugLoc location = message->inst ? printed.insts[message->inst]->getDebugLoc() : DebugLoc();
    function.getContext().diagnose(Message(function, message->text,
                                           location && location.getLine() ? location : DebugLoc(),
                                           message->is_error ? DS_Error : DS_Warning));
    session.hasDiagnosedError |= message->is_error;
  }
  return mf_plugin_has_failed(session.plugin.get());
}

void stopIfFailed(const Session &session) {
  if (!mf_plugin_has_failed(session.plugin.get()) || session.hasDiagnosedError)
    return;
  for (uint32_t n = 0; const mf_message *message = mf_plugin_message(session.plugin.get(), n); n++)
    if (message->is_error)
      reportFatalUsageError(Twine("mirflow: ") + message->text);
  giveUp();
}

void giveUp() { reportFatalUsageError("mirflow: a pass failed, so there is no code"); }

} // namespace mirflow
