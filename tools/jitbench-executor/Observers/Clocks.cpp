// Clocks that leap in a rerun, so that whatever depends on a time shows it,
// however coarsely that is read. Timed programs never link them.

#include "Observers/Observers.h"
#include <cstring>
#include <sys/time.h>

namespace jitbench::executor {

constexpr uint64_t Billion = 1'000'000'000;

static timespec readClock(clockid_t Which) {
  static std::atomic<uint64_t> Readings;
  timespec Now = {};
  if (!Box || !Box->Values.Perturb) {
    clock_gettime(Which, &Now);
    return Now;
  }
  uint64_t Own = getpid() % 1000,
           Ns = (Billion + Own * 90'061) * Billion +
                ++Readings * (1'234'567'891 + Own * 11'111'111);
  return {static_cast<time_t>(Ns / Billion), static_cast<long>(Ns % Billion)};
}

uint64_t leapingClock(const char *Name) {
  const Export Clocks[] = {
      {"clock_gettime", addressOf(+[](clockid_t Which, timespec *Now) {
         *Now = readClock(Which);
         return 0;
       })},
      {"timespec_get", addressOf(+[](timespec *Now, int Base) {
         *Now = readClock(CLOCK_REALTIME);
         return Base;
       })},
      {"gettimeofday", addressOf(+[](timeval *Now, void *) {
         timespec Exact = readClock(CLOCK_REALTIME);
         if (Now)
           *Now = {Exact.tv_sec, Exact.tv_nsec / 1000};
         return 0;
       })},
      {"time", addressOf(+[](time_t *Now) {
         time_t Seconds = readClock(CLOCK_REALTIME).tv_sec;
         return Now ? *Now = Seconds : Seconds;
       })},
      {"clock", addressOf(+[]() -> clock_t {
         timespec Exact = readClock(CLOCK_PROCESS_CPUTIME_ID);
         return Exact.tv_sec % Billion * CLOCKS_PER_SEC + Exact.tv_nsec / 1000;
       })}};
  for (const Export &Clock : Clocks)
    if (!std::strcmp(Clock.Name, Name))
      return Clock.Address;
  return 0;
}

} // namespace jitbench::executor
