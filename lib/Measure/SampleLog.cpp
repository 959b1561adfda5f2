#include "SampleLog.h"
#include "Readings.h"
#include "jitbench/Measure/Runner.h"

namespace jitbench {

void SampleLog::add(const Entry &New) {
  Entries.push_back(New);
  if (New.Purpose != Objective::Sample)
    return;
  Firsts.try_emplace(New.Process, Kept.size());
  Kept.push_back(New.Taken);
}

void SampleLog::discardSamples(bool Forget) {
  auto IsSample = [](const Entry &E) { return E.Purpose == Objective::Sample; };
  if (Forget)
    std::erase_if(Entries, IsSample);
  for (Entry &E : Entries)
    if (IsSample(E))
      E.Purpose = Objective::Warmup;
  Kept.clear();
  Firsts.clear();
}

std::vector<std::vector<double>>
SampleLog::byOffset(double (*Figure)(const Reading &),
                    Statistic Reported) const {
  std::vector<std::vector<double>> Groups(Offsets);
  for (auto Next = Firsts.begin(); Next != Firsts.end();) {
    auto [Process, First] = *Next++;
    size_t End = Next == Firsts.end() ? Kept.size() : Next->second;
    Groups[Process % Offsets].push_back(statisticOf(
        column(std::span(Kept).subspan(First, End - First), Figure), Reported));
  }
  return Groups;
}

Estimate SampleLog::estimate(double (*Figure)(const Reading &),
                             Statistic Reported, double Confidence) const {
  return processes() > 1
             ? predictRerun(byOffset(Figure, Reported), Reported, Confidence)
             : jitbench::estimate(column(Kept, Figure), Reported, Confidence);
}

std::vector<Measurement> SampleLog::activity() const {
  std::vector<Measurement> Rows;
  Rows.reserve(Entries.size());
  for (const Entry &E : Entries)
    Rows.push_back(
        {E.Purpose, E.Taken.TimeNs, E.Taken.cycles(), E.Timestamp, E.Process});
  return Rows;
}

} // namespace jitbench
