// The libFuzzer entry point. JITBENCH_FUZZ names the parser.

#include "Properties.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include <cstdlib>

using namespace jitbench;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const Property *Chosen =
      llvm::find_if(parserProperties(), [](const Property &P) {
        return P.Name == std::getenv("JITBENCH_FUZZ");
      });
  if (Chosen == parserProperties().end())
    llvm::reportFatalUsageError("set JITBENCH_FUZZ to a parser's name");
  if (!Chosen->Holds({Data, Size}))
    std::abort();
  return 0;
}
