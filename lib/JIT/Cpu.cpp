#include "jitbench/JIT/Cpu.h"
#include "jitbench/JIT/PerfEvent.h"
#include <cerrno>
#include <cstdio>
#include <sys/socket.h>
#include <sys/un.h>

namespace jitbench {

static cpu_set_t affinity() {
  cpu_set_t Cpus;
  sched_getaffinity(0, sizeof(Cpus), &Cpus);
  return Cpus;
}

/// Those that jitbench was started with.
static const cpu_set_t &allowedCpus() {
  static const cpu_set_t Allowed = affinity();
  return Allowed;
}

static void runOn(const cpu_set_t &Cpus) {
  sched_setaffinity(0, sizeof(Cpus), &Cpus);
}

/// A name in the abstract socket namespace is a lock that needs no file, holds
/// across users, and is freed however its holder ends.
static bool tryLock(int FD, int Cpu) {
  sockaddr_un Name{.sun_family = AF_UNIX};
  std::snprintf(Name.sun_path + 1, sizeof(Name.sun_path) - 1, "jitbench-cpu-%d",
                Cpu);
  return !bind(FD, reinterpret_cast<sockaddr *>(&Name), sizeof(Name)) ||
         errno != EADDRINUSE;
}

CpuClaim::CpuClaim(llvm::function_ref<bool()> GiveUp)
    : LockFD(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  constexpr useconds_t RetryUs = 20'000;
  const cpu_set_t &Allowed = allowedCpus();
  for (; !GiveUp(); usleep(RetryUs)) {
    // The scheduler put this process where there was room, so start there.
    for (int Step = 0, First = sched_getcpu(); Step < CPU_SETSIZE; ++Step) {
      int Candidate = (First + Step) % CPU_SETSIZE;
      if (!CPU_ISSET(Candidate, &Allowed) || !tryLock(LockFD, Candidate))
        continue;
      Cpu = Candidate;
      cpu_set_t One;
      CPU_ZERO(&One);
      CPU_SET(Cpu, &One);
      runOn(One);
      return;
    }
  }
}

CpuClaim::~CpuClaim() {
  runOn(allowedCpus());
  close(LockFD);
}

OnAllCpus::OnAllCpus() : Before(affinity()) { runOn(allowedCpus()); }
OnAllCpus::~OnAllCpus() { runOn(Before); }

bool canCountCycles() {
  int FD = openCycleCounter();
  close(FD);
  return FD >= 0;
}

} // namespace jitbench
