#include "jitbench/Judge/Judge.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace jitbench {

void addRates(MutableArrayRef<Case> All, bool Threaded) {
  auto CallsPerSecond = [](const Case &T) {
    return T.measured() && T.Result.TimeNs &&
                   !T.Result.warned(WarningKind::NoWork)
               ? T.Result.Threads * 1e9 / T.Result.TimeNs
               : 0;
  };
  auto WithoutThreads = [](BenchmarkId Id) {
    Id.Point.pop_back();
    return Id.title();
  };
  // Of each benchmark, on the fewest threads.
  StringMap<std::map<unsigned, double>> ByThreads;
  for (Case &T : All)
    if (Threaded && CallsPerSecond(T))
      ByThreads[WithoutThreads(T.id())][T.Result.Threads] = CallsPerSecond(T);

  for (Case &T : All) {
    auto Add = [&](StringRef Name, double Rate) {
      if (Rate)
        T.Result.Counts[{CounterOrigin::Rate, Name.str()}] = Rate;
    };
    double Calls = CallsPerSecond(T);
    Add(nameOf(Quantity::ByteRate), T.Result.Work.Bytes * Calls);
    Add(nameOf(Quantity::ItemRate), T.Result.Work.Items * Calls);
    if (!Threaded || !Calls)
      continue;
    Add("calls_per_second", Calls);
    if (const auto &Own = ByThreads[WithoutThreads(T.id())]; Own.size() > 1)
      Add("scaling", Calls / Own.begin()->second);
  }
}

} // namespace jitbench
