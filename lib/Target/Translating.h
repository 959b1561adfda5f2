// What every processor's translator needs. Each includes this once, and defines
// systemCall(). It runs between any two of the program's blocks, so it calls no
// library.

#ifndef JITBENCH_LIB_TARGET_TRANSLATING_H
#define JITBENCH_LIB_TARGET_TRANSLATING_H

#include "jitbench/ABI/CacheModel.h"
#include "jitbench/Target/Translator.h"
#include <sys/mman.h>
#include <sys/syscall.h>

namespace jitbench::target {

constexpr uint32_t MaxPending = 1024, MaxAccesses = 8 * MaxBlocks,
                   TableSize = 2 * MaxBlocks;
constexpr uint64_t MaxBlockBytes = 4096;

/// Each original address, and its copy.
inline uint64_t (*Table)[2];
inline bool Busy, CountsMisses;
inline CacheModel *Caches;

/// Its fifth argument is -1, and its sixth zero.
long systemCall(long Number, long A, long B = 0, long C = 0, long D = 0);

/// The worker's end is reported as a failure to count.
inline void ensure(bool Holds) {
  if (!Holds)
    systemCall(SYS_exit_group, 1);
}

template <typename T> T *map(uint64_t Size, uint64_t At = 0, int Flags = 0) {
  long Address =
      systemCall(SYS_mmap, At, Size, PROT_READ | PROT_WRITE | PROT_EXEC,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | Flags);
  ensure(Address > 0 || At);
  return Address > 0 ? reinterpret_cast<T *>(Address) : nullptr;
}

struct Lock {
  Lock() {
    while (__atomic_test_and_set(&Busy, __ATOMIC_ACQUIRE))
      systemCall(SYS_sched_yield, 0);
  }
  ~Lock() { __atomic_clear(&Busy, __ATOMIC_RELEASE); }
};

inline void mapTables(bool ModelsCaches) {
  if (ModelsCaches) {
    Caches = map<CacheModel>(sizeof(CacheModel));
    Translated.Accesses = map<Access>(MaxAccesses * sizeof(Access));
  }
  Table = map<uint64_t[2]>(TableSize * sizeof(*Table));
  Translated.Blocks = map<Block>(MaxBlocks * sizeof(Block));
}

template <typename State> State *newThread() {
  auto *Own = map<State>(sizeof(State));
  Own->PendingRoom = MaxPending;
  Lock Held;
  ensure(Translated.ThreadCount < MaxThreads);
  if (!Translated.ThreadCount) {
    Translated.TraceRoom = &Own->TraceRoom;
    Translated.Trace = Own->Trace;
  }
  Translated.Counts[Translated.ThreadCount] = Own->Counts;
  __atomic_add_fetch(&Translated.ThreadCount, 1, __ATOMIC_RELEASE);
  return Own;
}

/// Where the address of its copy is, or is to go.
inline uint64_t &slotFor(uint64_t Address) {
  // Neighbours share a page of the table, since each new one costs a fault.
  constexpr unsigned NeighbourBits = 10;
  uint32_t Slot = (((Address >> NeighbourBits) * 0x9e3779b97f4a7c15 >> 32) +
                   Address % (1 << NeighbourBits) / 8) &
                  (TableSize - 1);
  while (Table[Slot][1] && Table[Slot][0] != Address)
    Slot = (Slot + 1) % TableSize;
  Table[Slot][0] = Address;
  return Table[Slot][1];
}

inline Block &addBlock(uint64_t Address) {
  ensure(Translated.BlockCount < MaxBlocks);
  Block &New = Translated.Blocks[Translated.BlockCount++];
  New.Address = Address;
  return New;
}

inline void addAccess(uint64_t Address, Access::Kind Is) {
  ensure(Translated.AccessCount < MaxAccesses);
  Access &New = Translated.Accesses[Translated.AccessCount++];
  New.Address = Address;
  New.Is = Is;
}

inline void touch(Access &By, uint64_t Line) {
  unsigned Levels = Caches->touch(Line);
  if (!Levels)
    return;
  for (unsigned I = 0; CountsMisses && By.Is != Access::Prefetch && I < Levels;
       ++I) {
    ++By.Misses[I];
    By.InOrder[I] += Line - By.LastMissed + 4 <= 8;
  }
  By.LastMissed = Line;
}

/// Accesses wait for the model from the last place down. Only the first thread
/// has caches.
template <typename State> void modelPending(State &Own) {
  constexpr uint64_t Line = CacheModel::LineBytes, Longest = 1UL << 36;
  static uint64_t Length;
  for (uint64_t I = MaxPending;
       Own.Counts == Translated.Counts[0] && I > Own.PendingRoom; --I) {
    Access &By = Translated.Accesses[Own.PendingIndices[I]];
    uint64_t At = Own.PendingAddresses[I];
    if (By.Is <= Access::Prefetch)
      touch(By, At / Line);
    else if (By.Is == Access::Length)
      Length = At < Longest ? At : 0;
    else if (By.Is == Access::Unknown)
      By.Misses[0] += CountsMisses;
    else
      for (uint64_t Each = At / Line; Length && Each * Line < At + Length;
           ++Each)
        touch(By, Each);
  }
  Own.PendingRoom = MaxPending;
}

} // namespace jitbench::target

#endif
