// Debian pairs libc++'s headers with an older library, so std::barrier does not
// link there.

#ifndef JITBENCH_LIB_GBENCH_BARRIER_H
#define JITBENCH_LIB_GBENCH_BARRIER_H

#include <condition_variable>
#include <mutex>

namespace jitbench {

class Barrier {
public:
  explicit Barrier(int Threads) : Expected(Threads) {}

  void arriveAndWait() {
    std::unique_lock Lock(Guard);
    unsigned Own = Round;
    ++Arrived;
    releaseIfComplete();
    Released.wait(Lock, [&] { return Round != Own; });
  }
  /// The others no longer wait for this thread.
  void leave() {
    std::lock_guard Lock(Guard);
    --Expected;
    releaseIfComplete();
  }

private:
  void releaseIfComplete() {
    if (Arrived < Expected)
      return;
    Arrived = 0;
    ++Round;
    Released.notify_all();
  }

  std::mutex Guard;
  std::condition_variable Released;
  int Expected, Arrived = 0;
  unsigned Round = 0;
};

} // namespace jitbench

#endif
