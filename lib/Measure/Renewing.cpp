// For calls that can only be made again in a new process.

#include "jitbench/Measure/Sampler.h"
#include <utility>

namespace jitbench {

namespace {
class RenewingRunner : public Runner {
public:
  RenewingRunner(std::function<std::unique_ptr<Runner>()> Start,
                 uint64_t Skipped)
      : Start(std::move(Start)), Source(this->Start()), Skipped(Skipped) {}

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    if (std::ranges::find(Batches, Loop::Single, &Batch::Kind) == Batches.end())
      return Source->run(Batches);
    double BeforeNs = steadyNowNs();
    if (std::exchange(Used, true)) {
      Source.reset();
      Source = Start();
    }
    if (!Source->run(
            {{Skipped ? Batch{Loop::Single, Skipped} : Batch{Loop::Empty, 1}}}))
      return std::nullopt;
    double StartUpNs = steadyNowNs() - BeforeNs;
    auto Timings = Source->run(Batches);
    // It has to count against the time limit.
    if (Timings && Batches.size() > 1)
      Timings->front().WallNs += StartUpNs;
    return Timings;
  }
  std::string error() const override { return Source->error(); }
  bool hasCopies() const override { return false; }
  void endTurn() override { Source->endTurn(); }
  void beginExit() override { Source->beginExit(); }
  std::optional<uint64_t> stateHash() override { return 1; }
  std::vector<float> callTimes() const override { return Source->callTimes(); }
  void conclude(BenchmarkResult &Result) override { Source->conclude(Result); }

private:
  std::function<std::unique_ptr<Runner>()> Start;
  std::unique_ptr<Runner> Source;
  uint64_t Skipped;
  bool Used = false;
};
} // namespace

Startable renewing(Startable Benchmark, uint64_t Skipped) {
  Benchmark.Start = [Start = Benchmark.Start,
                     Skipped](const ProcessLayout &Where) {
    return std::make_unique<RenewingRunner>([=] { return Start(Where); },
                                            Skipped);
  };
  return Benchmark;
}

} // namespace jitbench
