// Versions of the malloc family that count. Timed programs never link them.

#include "Executor.h"
#include <cstdlib>
#include <cstring>
#include <malloc.h>

namespace jitbench::executor {

bool CountingAllocations;
uint64_t AllocationCounts[2];

static size_t counted(size_t Bytes) {
  if (CountingAllocations) {
    ++std::atomic_ref(AllocationCounts[Allocations]);
    std::atomic_ref(AllocationCounts[AllocatedBytes]) += Bytes;
  }
  return Bytes;
}

uint64_t countingAllocator(const char *Name) {

  // glibc has each under a second name.
  if (constexpr char Alias[] = "__libc_";
      !std::strncmp(Name, Alias, sizeof(Alias) - 1))
    Name += sizeof(Alias) - 1;
  const Export Allocators[] = {
      {"malloc", addressOf(+[](size_t Size) { return malloc(counted(Size)); })},
      {"calloc", addressOf(+[](size_t Count, size_t Size) {
         counted(Count * Size);
         return calloc(Count, Size);
       })},
      {"realloc", addressOf(+[](void *Old, size_t Size) {
         return realloc(Old, counted(Size));
       })},
      {"aligned_alloc", addressOf(+[](size_t Alignment, size_t Size) {
         return aligned_alloc(Alignment, counted(Size));
       })},
      {"memalign", addressOf(+[](size_t Alignment, size_t Size) {
         return memalign(Alignment, counted(Size));
       })},
      {"valloc", addressOf(+[](size_t Size) { return valloc(counted(Size)); })},
      {"pvalloc",
       addressOf(+[](size_t Size) { return pvalloc(counted(Size)); })},
      {"posix_memalign",
       addressOf(+[](void **To, size_t Alignment, size_t Size) {
         return posix_memalign(To, Alignment, counted(Size));
       })}};
  for (const Export &Allocator : Allocators)
    if (!std::strcmp(Allocator.Name, Name))
      return Allocator.Address;
  return 0;
}

} // namespace jitbench::executor
