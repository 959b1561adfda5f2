// Adds the harness within the one parse of the snippet.

#ifndef JITBENCH_HARNESS_SOURCE_H
#define JITBENCH_HARNESS_SOURCE_H

#include "jitbench/Harness/Unit.h"
#include <functional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace jitbench {

/// The file name under which the harness appears.
constexpr char HarnessFileName[] = "<jitbench>";

/// To follow the snippet. The parser looks one token ahead, so an empty
/// declaration makes sure that the snippet's last one is complete.
constexpr char HarnessTrigger[] =
    "\n\n#pragma clang diagnostic ignored \"-Weverything\"\n"
    "#line 1 \"<jitbench>\"\n"
    "typedef char __jitbench_End;\n"
    "#pragma __jitbench_harness\n";

struct HarnessOutput {
  std::string &Text;
  /// Whether the compiler reads a profile.
  bool UsesProfile;
  /// Chooses the FoundBenchmark::Part whose harness is written.
  std::function<unsigned(std::vector<FoundBenchmark> &)> ChoosePart;
};

/// When \p Compiler reaches HarnessTrigger, describes the file in \p Result,
/// and writes \p Harness and, if it \p Compiles, parses that next.
void awaitHarnessTrigger(clang::CompilerInstance &Compiler,
                         const CompileJob &Job, Unit &Result,
                         const HarnessOutput &Harness, bool Compiles);

} // namespace jitbench

#endif
