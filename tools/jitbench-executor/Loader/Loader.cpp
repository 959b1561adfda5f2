// Carries out the requests by which a program is put into memory.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Supervisor/Supervisor.h"
#include <cstring>
#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/mman.h>

namespace jitbench::executor {

static uint64_t mapAt(uint64_t Hint, size_t Size, int Flags) {
  void *Pages =
      mmap(pointerTo<void>(Hint), Size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | Flags, -1, 0);
  return Pages == MAP_FAILED ? 0 : addressOf(Pages);
}

static Range OwnPages[2 * protocol::MaxThreads];
static std::atomic<size_t> OwnPageCount;

void *mapPages(size_t Size) {
  uint64_t Start = mapAt(0, Size + 1, 0), Page = getpagesize();
  if (Start)
    OwnPages[OwnPageCount++] = {Start, (Size + Page) & -Page};
  return pointerTo<void>(Start);
}

std::span<const Range> ownPages() { return {OwnPages, OwnPageCount}; }

static uint64_t reserve(uint64_t Size, uint64_t Alignment, Placement Where) {
  constexpr uint64_t Gap = 1 << 20, LowStart = 4 << 20;
  Size += Alignment;
  uint64_t Hint = 0;
  if (Where == Placement::Executable)
    Hint = getauxval(AT_PHDR) - Size - Gap;
  else if (Where == Placement::Low)
    Hint = LowStart;
  uint64_t Start = mapAt(Hint & -getpagesize(), Size, 0);
  return (Start + Alignment - 1) & -Alignment;
}

/// RTLD_NEXT counts from the caller's library, and the program is in none. With
/// the call made from here, it counts from the executable.
static void *dlsymFromExecutor(void *Handle, const char *Name) {
  void *volatile NoTailCall = dlsym(Handle, Name);
  return NoTailCall;
}

static Substitution Substituted;

uint64_t substituteFor(const char *Name) {
  if (Substituted == Substitution::Following)
    return probeFunction(Name) | guardingSignals(Name);
  return Substituted == Substitution::Allocator     ? countingAllocator(Name)
         : Substituted == Substitution::Recording   ? forRecording(Name)
         : Substituted == Substitution::GuardedHeap ? guardingAllocator(Name)
                                                    : 0;
}

static uint64_t lookup(char *Name) {
  if (!std::strcmp(Name, "dlsym"))
    return addressOf(dlsymFromExecutor);
  if (uint64_t Ours = substituteFor(Name))
    return Ours;
  char *Version = std::strchr(Name, '@');
  if (!Version)
    return addressOf(dlsym(RTLD_DEFAULT, Name));
  *Version = '\0';
  return addressOf(dlvsym(RTLD_DEFAULT, Name, Version + 1));
}

static bool answerLookup(size_t Size) {
  // A name takes at least one byte, which bounds the answer.
  auto *Addresses = pointerTo<uint64_t>(mapAt(0, Size * 9, 0));
  char *Names = reinterpret_cast<char *>(Addresses + Size);
  if (!Addresses || !receiveAll(SocketFD, Names, Size))
    return false;
  size_t Count = 0;
  for (char *Name = Names; Name < Names + Size;) {
    char *Next = Name + std::strlen(Name) + 1;
    Addresses[Count++] = lookup(Name);
    Name = Next;
  }
  return sendAll(SocketFD, Addresses, Count * sizeof(uint64_t));
}

static uint64_t share(size_t Size) {
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return Pages != MAP_FAILED && receiveAll(SocketFD, Pages, Size) &&
                 !mprotect(Pages, Size, PROT_READ)
             ? addressOf(Pages)
             : 0;
}

bool answerRequest() {
  Request R;
  if (!receiveAll(SocketFD, &R, sizeof(R)))
    return false;
  auto [First, Second, Third] = R.Arguments;
  uint64_t Answer = 1;
  switch (R.Op) {
  case Operation::Reserve:
    Answer = reserve(First, Second, static_cast<Placement>(Third));
    break;
  case Operation::Write:
    Answer = First ? First : mapAt(0, R.PayloadSize, 0);
    if (!receiveAll(SocketFD, pointerTo<void>(Answer), R.PayloadSize))
      return false;
    break;
  case Operation::Share:
    Answer = share(R.PayloadSize);
    if (!Answer)
      return false;
    break;
  case Operation::Protect:
    Answer = !mprotect(pointerTo<void>(First), Second, static_cast<int>(Third));
    if (Third & PROT_EXEC)
      __builtin___clear_cache(pointerTo<char>(First),
                              pointerTo<char>(First + Second));
    break;
  case Operation::Lookup:
    return answerLookup(R.PayloadSize);
  case Operation::Substitute:
    Substituted = static_cast<Substitution>(First);
    break;
  case Operation::Prepare:
    if (!receiveAll(SocketFD, &Program, sizeof(Program)))
      return false;
    planInterposition(arrayIn<const Export>(Program.Exports));
    announceToDebuggers(arrayIn<const Range>(Program.DebugObjects));
    break;
  case Operation::Spawn:
    Answer = spawnWorker(First);
    break;
  case Operation::Expect:
    Answer = expectWorker(First);
    break;
  case Operation::Adopt:
    adoptWorker(First, static_cast<pid_t>(Second));
    break;
  }
  return sendAll(SocketFD, &Answer, sizeof(Answer));
}

} // namespace jitbench::executor
