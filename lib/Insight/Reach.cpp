// How far a benchmark's calls get on their made-up inputs.

#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/Observer.h"
#include "jitbench/Support/Files.h"
#include <map>

using namespace llvm;

namespace jitbench {

using protocol::Range;

/// A line counts as reached if any code for it has run, so that the optimizer's
/// own paths, such as a loop's scalar copy, do not count as missed.
static void findLines(Reach &Found, const Process &Running,
                      const std::map<uint64_t, Range> &Entered,
                      const std::map<uint64_t, Range> &Ran) {
  constexpr uint64_t MostAddresses = 1024;
  uint64_t Step = 1 + static_cast<uint64_t>(Found.EnteredBytes) / MostAddresses;
  std::vector<uint64_t> Addresses;
  for (const Range &Function : make_second_range(Entered))
    for (uint64_t At = Function.Start; At < Function.end(); At += Step)
      Addresses.push_back(At);
  StringMap<bool> Files;
  auto IsUsers = [&](const std::string &File) {
    auto [Known, IsNew] = Files.try_emplace(File);
    if (IsNew)
      Known->second = !StringRef(File).contains("<jitbench>") &&
                      !isSystemFile(realPath(File));
    return Known->second;
  };
  std::map<std::pair<std::string, unsigned>, bool> Lines;
  for (auto [Address, Frames] : zip(Addresses, Running.framesAt(Addresses))) {
    auto After = Ran.upper_bound(Address);
    for (const SourceFrame &F : Frames)
      if (F.Line && IsUsers(F.File))
        Lines[{F.File, F.Line}] |=
            After != Ran.begin() && std::prev(After)->second.contains(Address);
  }
  Found.Lines = Lines.size();
  for (const auto &[Line, Reached] : Lines)
    if (!Reached)
      Found.Missed.push_back({Line.first, Line.second});
}

std::optional<Reach> findReach(const Benchmark &S, bool Brief, Host &Where) {
  constexpr double MostInstructions = 1e6, MostCalls = 64;
  // With many registers, the constants of lines that never run are still made.
  constexpr double MuchOfTheCode = 0.85;
  constexpr uint64_t LimitUs = 2'000'000;
  Observer Watch(S, Where, protocol::Observation::Blocks, {}, 1, LimitUs);
  // A first call may set something up, and says how many more can be afforded.
  Watch.count(Loop::Single, 1);
  Reach Found{.Instructions = static_cast<double>(Watch.steps(0).Instructions)};
  std::vector<Block> Blocks = Watch.listBlocks().Blocks;
  if (auto Calls = static_cast<uint64_t>(
          std::min(MostInstructions / (Found.Instructions + 1), MostCalls))) {
    Watch.count(Loop::Single, Calls);
    Found.Instructions =
        static_cast<double>(Watch.steps(0).Instructions) / Calls;
    double Sections = Watch.Last.Sections;
    std::vector<Block> Later = Watch.listBlocks().Blocks;
    // The harness's own blocks run once a section, or in all its calls but one.
    Found.OnePath = all_of(Later, [&](const Block &Each) {
      return !Each.InProgram || !Each.Size || Each.Count == Sections ||
             Each.Count % Calls == 0 ||
             (Each.Count + static_cast<uint64_t>(Sections)) % Calls == 0;
    });
    append_range(Blocks, Later);
  }
  if (Watch.Failed || Blocks.empty())
    return std::nullopt;

  std::map<uint64_t, Range> Entered, Ran;
  for (const Block &Each : Blocks)
    if (Each.Count && Each.Size && Each.InProgram)
      Ran.try_emplace(Each.Address, Range{Each.Address, Each.Size});
  // A block that is entered in its middle overlaps another.
  for (uint64_t End = 0; Range &Each : make_second_range(Ran)) {
    Found.CodeBytes += std::max(End, Each.end()) - std::max(End, Each.Start);
    End = std::max(End, Each.end());
    Each.Size = End - Each.Start;
    if (std::optional<PlacedFunction> Function =
            Watch.Running->functionAt(Each.Start);
        Function &&
        Entered.try_emplace(Function->Addresses.Start, Function->Addresses)
            .second)
      Found.EnteredBytes += Function->Addresses.Size;
  }
  if (!Brief && Found.CodeBytes < MuchOfTheCode * Found.EnteredBytes)
    findLines(Found, *Watch.Running, Entered, Ran);
  return Found;
}

} // namespace jitbench
