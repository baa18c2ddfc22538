#include "extract.h"

#include "llvm/Config/llvm-config.h"

using namespace llvm;

Facts::Facts(const std::string &path, const char *subject) : file(path) {
  if (!file)
    reportFatalUsageError(Twine("cannot write ") + path);
  say(text(
      "# {0}.\n# From LLVM {1} (see NOTICE) by `make facts`. Do not edit. docs/target.md has the format.",
      subject, LLVM_VERSION_STRING));
}

void Facts::say(const std::string &head, const Words &words) {
  constexpr size_t width = 120;
  if (words.empty())
    return;
  std::string line = head;
  for (const std::string &word : words) {
    if (line.size() + word.size() >= width) {
      say(line);
      line = " ";
    }
    line += ' ' + word;
  }
  say(line);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    errs() << "usage: extract FOLDER libLLVMAMDGPUAsmParser.a\n";
    return 1;
  }
  start_llvm();
  write_registers(argv[1]);
  write_schedules(argv[1]);
  Processors processors = write_processors(argv[1]);
  write_opcodes(argv[1], processors, write_encodings(argv[1], processors, argv[2]));
  write_maps(argv[1], processors);
}
