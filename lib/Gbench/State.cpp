#include "LoopServer.h"

namespace benchmark {

IterationCount State::refill(IterationCount Step) {
  return Server->refill(*this, Step);
}

[[gnu::noinline]] void State::PauseTiming() { Server->stopTimer(*this); }
[[gnu::noinline]] void State::ResumeTiming() { Server->startTimer(*this); }

void State::SkipWithMessage(const std::string &Reason) {
  Server->stopTimer(*this);
  Granted -= std::exchange(Left, 0);
  if (!std::exchange(Skipped, true))
    Text = Reason;
}

void State::SkipWithError(const std::string &Reason) {
  Failed |= !Skipped;
  SkipWithMessage(Reason);
}

void State::missingArgument(size_t Index) const {
  jitbench::refuse("state.range(" + std::to_string(Index) +
                   ") asks for an argument that was not registered");
}

void State::setRate(const char *Key, int64_t Total) {
  counters[Key] = Counter(static_cast<double>(Total), Counter::kIsRate);
}

int64_t State::total(const char *Key) const {
  auto Found = counters.find(Key);
  return Found == counters.end() ? 0
                                 : static_cast<int64_t>(Found->second.value);
}

} // namespace benchmark
