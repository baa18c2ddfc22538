// What llc, clang and lld call when they load the plugin. All three build their code generator through
// TargetPassConfig, so that one hook serves them all, and the rest of each program runs as it always does.
#include "plugin/bridge.h"
#include "plugin/deferred.h"
#include "plugin/pipeline.h"
#include "plugin/resume.h"

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

static void checkVersion() {
  unsigned major = 0;
  LLVMGetVersion(&major, nullptr, nullptr);
  if (major != LLVM_VERSION_MAJOR)
    reportFatalUsageError("mirflow: this program is of LLVM " + Twine(major) +
                          ", and the plugin is for LLVM " + Twine(LLVM_VERSION_MAJOR));
}

static void joinIfForGpu(TargetMachine &target, PassManagerBase &passes, TargetPassConfig *config) {
  if (target.getTargetTriple().isAMDGCN())
    mirflow::joinPipeline(passes, *config);
}

// False leaves the making of code to the program.
static bool prepareModule(Module &module, TargetMachine & /*target*/, CodeGenFileType /*type*/,
                          raw_pwrite_stream & /*output*/) {
  mirflow::nameUnnamedFunction(module);
  return false;
}

PassPluginLibraryInfo llvmGetPassPluginInfo() {
  checkVersion();
  static const RegisterTargetPassConfigCallback hook(joinIfForGpu);
  mf_announce_plugin();
  return {LLVM_PLUGIN_API_VERSION, "mirflow", PACKAGE_VERSION, mirflow::markIfDeferred, prepareModule};
}
