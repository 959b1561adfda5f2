// Keeps the saved results of a large run small enough for a history.

#include "jitbench/Report/Report.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace jitbench {

/// Keeps \p Most of \p Indices, evenly spaced from the first to the last.
static void keepEvenly(std::vector<size_t> &Indices, size_t Most) {
  if (Indices.size() <= Most)
    return;
  for (size_t I = 0; I < Most; ++I)
    Indices[I] = Indices[I * (Indices.size() - 1) / (Most - 1)];
  Indices.resize(Most);
}

static void thinActivity(BenchmarkResult &B, size_t Most) {
  constexpr size_t MostOthers = 4;
  if (B.Activity.size() <= Most)
    return;
  std::vector<size_t> Kept, Others;
  for (auto [Index, M] : enumerate(B.Activity))
    (M.Purpose == Objective::Sample ? Kept : Others).push_back(Index);
  size_t Samples = Kept.size();
  // By rank, they keep their range and their distribution.
  sortBy(Kept, [&](size_t Index) { return B.Activity[Index].TimeNs; });
  keepEvenly(Kept, Most - MostOthers);
  keepEvenly(Others, Most - Kept.size());
  B.SamplesLeftOut += Samples - Kept.size();
  append_range(Kept, Others);
  sort(Kept);
  for (auto [To, From] : enumerate(Kept))
    B.Activity[To] = B.Activity[From];
  B.Activity.resize(Kept.size());
}

static void thinListings(MutableArrayRef<BenchmarkResult> All) {
  constexpr size_t MostBytes = 256 << 10, LeastEach = 1 << 10;
  std::vector<std::pair<const BenchmarkResult *, Listing *>> Unasked;
  size_t Bytes = 0;
  for (BenchmarkResult &B : All)
    for (Listing &L :
         make_filter_range(B.Listings, std::mem_fn(&Listing::PageOnly))) {
      Unasked.emplace_back(&B, &L);
      Bytes += L.Text.size();
    }
  if (Bytes <= MostBytes)
    return;
  StringMap<std::string> FirstWith;
  for (auto [B, L] : Unasked)
    if (auto [First, IsNew] =
            FirstWith.try_emplace(L->Text, displayName(B->Name, B->Variant));
        !IsNew && L->Text.size() > First->second.size())
      L->Text = word({msg::SameListing, First->second});
  size_t Each = std::max(MostBytes / FirstWith.size(), LeastEach);
  for (Listing *L : make_second_range(Unasked))
    if (size_t End = L->Text.rfind('\n', Each);
        L->Text.size() > Each && End != std::string::npos)
      L->Text = word(
          {msg::MoreLines, L->Text.substr(0, End),
           std::to_string(StringRef(L->Text).substr(End + 1).count('\n'))});
}

RunResults thinned(RunResults Results) {
  constexpr size_t MostMeasurements = 8000, LeastEach = 32;
  thinListings(Results.Benchmarks);
  size_t Count = 0;
  for (const BenchmarkResult &B : Results.Benchmarks)
    Count += B.Activity.size();
  for (BenchmarkResult &B : Results.Benchmarks)
    // Whoever has chosen how many samples to take wants them all.
    if (const Settings &S = Results.contextOf(B.RunId).Experiment;
        Count > MostMeasurements && S.replicates() &&
        S.MinSamples == Settings().MinSamples)
      thinActivity(
          B, std::max(MostMeasurements / Results.Benchmarks.size(), LeastEach));
  return Results;
}

} // namespace jitbench
