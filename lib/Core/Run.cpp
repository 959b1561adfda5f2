#include "jitbench/Core/Run.h"
#include <algorithm>
#include <chrono>

namespace jitbench {

template <typename T>
static void append(std::vector<T> &To, std::vector<T> &From) {
  std::ranges::move(From, std::back_inserter(To));
}

void RunResults::merge(RunResults Other) {
  append(Contexts, Other.Contexts);
  append(Benchmarks, Other.Benchmarks);
  append(Comparisons, Other.Comparisons);
  append(Scalings, Other.Scalings);
  append(Gates, Other.Gates);
  append(Unmeasured, Other.Unmeasured);
  append(NotReached, Other.NotReached);
  Interrupted |= Other.Interrupted;
  for (Note &Each : Other.Notes)
    if (std::ranges::find(Notes, Each) == Notes.end())
      Notes.push_back(std::move(Each));
}

const Context &RunResults::contextOf(const std::string &RunId) const {
  auto Found = std::ranges::find(Contexts, RunId, &Context::RunId);
  return Found == Contexts.end() ? Contexts.front() : *Found;
}

std::string RunResults::uniqueName(const std::string &Name,
                                   const std::string &Variant,
                                   const std::string &RunId) const {
  const std::vector<std::string> &Inputs = contextOf(RunId).Inputs;
  bool Alone = std::ranges::all_of(
      Contexts, [&](const Context &C) { return C.Inputs == Inputs; });
  return (Alone || Inputs.empty() ? "" : Inputs.front() + ":") +
         displayName(Name + (contextOf(RunId).Regime.Cold ? "/cold" : ""),
                     Variant);
}

double steadyNowNs() {
  using namespace std::chrono;
  return duration<double, std::nano>(steady_clock::now().time_since_epoch())
      .count();
}

int64_t timestampNow() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch())
      .count();
}

} // namespace jitbench
