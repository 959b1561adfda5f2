#include "jitbench/JIT/Cpu.h"
#include "jitbench/ABI/PerfEvent.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include <cerrno>
#include <cstdio>
#include <set>
#include <sys/socket.h>
#include <sys/un.h>
#include <utility>
#include <vector>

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

/// Sibling threads share a core, which goes by the first of them.
static int coreOf(int Cpu) {
  std::string Siblings =
      readSystemValue("/sys/devices/system/cpu/cpu" + llvm::Twine(Cpu) +
                      "/topology/thread_siblings_list");
  llvm::StringRef(Siblings).consumeInteger(10, Cpu);
  return Cpu;
}

bool CpuClaim::tryToClaim(int Candidate) {
  int FD = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  bool Free = tryLock(FD, coreOf(Candidate));
  close(Free ? std::exchange(LockFD, FD) : FD);
  if (!Free)
    return false;
  Cpu = Candidate;
  cpu_set_t One;
  CPU_ZERO(&One);
  CPU_SET(Cpu, &One);
  runOn(One);
  return true;
}

/// The allowed CPUs, in a circle from \p First.
static std::vector<int> cpusFrom(int First) {
  std::vector<int> Cpus;
  for (int Step = 0; Step < CPU_SETSIZE; ++Step)
    if (int Cpu = (First + Step) % CPU_SETSIZE; CPU_ISSET(Cpu, &allowedCpus()))
      Cpus.push_back(Cpu);
  return Cpus;
}

UsableCpus usableCpus(int First) {
  UsableCpus Found;
  std::set<int> Cores;
  for (int Cpu : cpusFrom(First))
    Found.InOrder.insert(Cores.insert(coreOf(Cpu)).second
                             ? Found.InOrder.begin() + Found.Cores++
                             : Found.InOrder.end(),
                         Cpu);
  return Found;
}

CpuClaim::CpuClaim(llvm::function_ref<bool()> GiveUp) {
  constexpr useconds_t RetryUs = 20'000;
  // The scheduler put this process where there was room, so start there. Two
  // runs should not differ by the kind of core that it happened to choose.
  std::vector<int> Cpus = cpusFrom(sched_getcpu());
  sortBy(Cpus, [](int Each) {
    return llvm::StringRef(kindOfCore(Each, readSmallFile)) == "efficiency";
  });
  for (; !GiveUp(); usleep(RetryUs))
    for (int Candidate : Cpus)
      if (tryToClaim(Candidate))
        return;
}

/// Equal for CPUs on which a benchmark takes the same time.
static std::string traitsOf(int Cpu) {
  std::string Text = kindOfCore(Cpu, readSmallFile);
  for (const char *Name : {"index2/size", "index3/shared_cpu_list"})
    Text += " " + readSystemValue("/sys/devices/system/cpu/cpu" +
                                  llvm::Twine(Cpu) + "/cache/" + Name);
  return Text;
}

void CpuClaim::moveOn() {
  std::string Own = traitsOf(Cpu);
  for (int Candidate : cpusFrom(Cpu + 1))
    if (Candidate != Cpu && traitsOf(Candidate) == Own && tryToClaim(Candidate))
      return;
}

CpuClaim::~CpuClaim() {
  runOn(allowedCpus());
  close(LockFD);
}

OnAllCpus::OnAllCpus() : Before(affinity()) { runOn(allowedCpus()); }
OnAllCpus::~OnAllCpus() { runOn(Before); }

bool canCountCycles() {
  int FD = openCycleCounter(sched_getcpu());
  close(FD);
  return FD >= 0;
}

} // namespace jitbench
