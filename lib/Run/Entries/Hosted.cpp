#include "Hosted.h"
#include "jitbench/Support/Errors.h"

using namespace llvm;

namespace jitbench {

uint64_t HostedEntry::fingerprint(const Benchmark &S) const {
  std::vector<CodeRef> Roots;
  for (unsigned Object = 0; Object < S.From->Linked.Objects.size(); ++Object)
    Roots.push_back({Object, "main"});
  return S.fingerprintFrom(Roots) + Order.Index + (Order.TestCase << 32);
}

static Error checkRegime(const RegimeOptions &Asked, bool IsGoogle) {
  const std::tuple<bool, StringRef, StringRef> Refused[] = {
      {Asked.Cold, "--cold", ""},
      {Asked.Percentiles, "--percentiles", ""},
      {!Asked.Threads.empty(), "--threads", "use Threads()"},
      {!Asked.Bytes.empty(), "--bytes", "use SetBytesProcessed"},
      {!Asked.Items.empty(), "--items", "use SetItemsProcessed"}};
  for (auto [Given, Option, Remedy] : Refused)
    if (Given)
      return createStringError(
          Option + " does not apply to a " +
          (IsGoogle ? "Google Benchmark" : "Catch2 or nanobench") +
          " file, whose loops are its own; " +
          (IsGoogle && !Remedy.empty() ? Remedy : "time an ordinary function"));
  return Error::success();
}

Error prepareListing(const BuiltProgram &B, const Selection &Asked,
                     Host &Where) {
  if (Asked.Brief)
    return createStringError("a brief build cannot be run");
  if (Error E = checkRegime(Asked.Regime, B.usesGoogleBenchmark()))
    return E;
  if (const ProcessOptions &How = Where.Asked.Running;
      How.OnlyLists && (!Where.canGuard() ||
                        (B.Linked.HasUserLibraries && How.FileNamesLibraries)))
    return createStringError(Where.canGuard()
                                 ? "--list would have to run the shared "
                                   "libraries that the file names; "
                                   "give those on the command line"
                                 : "--list would have to run this program, and "
                                   "this system has no seccomp "
                                   "to keep that harmless");
  if (Error E = Where.link(B).takeError())
    return failAs<NotBuilt>(toString(std::move(E)));
  return Error::success();
}

void placeLoop(Benchmark &S, const Process &Lister, uint64_t Address) {
  const BuiltProgram &B = *S.From;
  if (std::optional<PlacedFunction> Body = Lister.functionAt(Address);
      Body && (B.LinkTime || Body->Code.Object < B.Units.size())) {
    S.Object = Body->Code.Object;
    S.Source = B.LinkTime ? 0 : S.Object;
    S.Found.Symbol = Body->Code.Symbol;
  }
}

} // namespace jitbench
