#include "jitbench/Run/Benchmark.h"
#include "jitbench/Inputs/Search.h"
#include "jitbench/Support/Files.h"

using namespace llvm;

namespace jitbench {

uint64_t Benchmark::fingerprintFrom(std::vector<CodeRef> Roots) const {
  for (const std::string &Name : From->Linked.Replacements)
    for (unsigned In = 0; In < From->Linked.Objects.size(); ++In)
      Roots.push_back({In, Name});
  return From->Code->fingerprint(Roots);
}

bool areIdentical(const Benchmark &A, const Benchmark &B) {
  // Each driver has its own way to a library, and its own use for libgcc.
  auto Libraries = [](const Benchmark &S) {
    std::vector<std::string> Paths;
    for (const std::string &Path : S.From->Linked.SharedLibraries)
      if (!StringRef(Path).contains("libgcc_s.so"))
        Paths.push_back(realPath(Path));
    return Paths;
  };
  return A.Threads == B.Threads &&
         haveSameValues(A.Found.Parameters, B.Found.Parameters) &&
         A.Entered->fingerprint(A) == B.Entered->fingerprint(B) &&
         Libraries(A) == Libraries(B);
}

Expected<std::vector<Benchmark>>
listBenchmarks(const BuiltProgram &B, const Selection &Asked, Host &Where) {
  if (!Asked.InProgram.empty())
    return listInProgram(B, Asked);
  if (B.usesGoogleBenchmark())
    return listRegistered(B, Asked, Where);
  if (B.hasAdaptedLoops())
    return listAdapted(B, Asked, Where);
  return listHarnessed(B, Asked);
}

} // namespace jitbench
