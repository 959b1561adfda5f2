// What jitbench and its executor say to each other.
//
// An executor holds one linked program and never runs it. It takes Requests on
// a socket, and forks a worker for each benchmark. Workers are driven through a
// Mailbox in shared memory, since a snippet may do anything to its descriptors.

#ifndef JITBENCH_ABI_PROTOCOL_H
#define JITBENCH_ABI_PROTOCOL_H

#include "jitbench/ABI/Hosted.h"
#include "jitbench/ABI/Probes.h"
#include "jitbench/ABI/Survey.h"
#include "jitbench/ABI/Values.h"
#include <array>
#include <atomic>
#include <climits>
#include <cstddef>
#include <ctime>
#include <linux/futex.h>
#include <optional>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jitbench::protocol {

constexpr int SocketFD = 3;
constexpr int MailboxFD = 4;
/// Variables that jitbench sets for the dynamic loader keep their former
/// values, if they had any, under this prefix.
constexpr char SavedPrefix[] = "JITBENCH_SAVED_";

struct Range {
  uint64_t Start = 0;
  uint64_t Size = 0;

  uint64_t end() const { return Start + Size; }
  bool contains(uint64_t Address) const { return Address - Start < Size; }
};

/// The executor's first message.
struct Hello {
  uint64_t ThreadPointer;
};

/// Where in the address space a program has to be.
enum class Placement : uint64_t {
  /// Where a position-independent executable would be, far from its libraries.
  Executable,
  /// Within 2 GiB of the libraries, whose variables it addresses directly.
  NearLibraries,
  /// In the first 2 GiB.
  Low
};

enum class Substitution : uint64_t {
  None,
  /// The malloc family counts.
  Allocator,
  /// For answers: the heap's blocks are known, and clocks can leap.
  Recording,
  /// What a made-up container allocates for its elements is under guard.
  GuardedHeap,
  /// Probes have their functions, and the sampling signal is kept from the
  /// program.
  Following
};

/// Each is answered with one 64-bit word, zero for failure, unless noted.
enum class Operation : uint64_t {
  /// Size, alignment, Placement. Gives the address.
  Reserve,
  /// Address, and the bytes as payload; no address picks one. Gives it.
  Write,
  /// Bytes as payload, for pages that are only read and that a fork need not
  /// copy. Gives their address.
  Share,
  /// Address, size, mprotect flags.
  Protect,
  /// Names, each ending in a NUL, as payload. Gives a word for each.
  Lookup,
  /// From now on, the library functions of a Substitution resolve to ours.
  Substitute,
  /// A Startup as payload.
  Prepare,
  /// The index of a Mailbox. Gives the worker's process identifier.
  Spawn,
  /// The index of a Mailbox, for a worker that a template will fork. Gives one
  /// more than the descriptor for its standard error, or 1 for none.
  Expect,
  /// That index, and the worker's process identifier.
  Adopt
};

struct Request {
  Operation Op;
  uint64_t Arguments[3];
  uint64_t PayloadSize;
};

/// The stand-in library that holds a program's thread-local storage defines
/// this variable at its start.
constexpr char ThreadLocalAnchor[] = "__jitbench_thread_locals";

/// A definition of the program's that shared libraries must use too.
struct Export {
  const char *Name;
  uint64_t Address;
};

struct IndirectFunction {
  uint64_t Resolver;
  /// Receives what the resolver returns.
  uint64_t Slot;
};

/// The work that the dynamic loader and libc do before main. Ranges are in the
/// executor, with sizes in bytes.
struct Startup {
  Range Code;
  Range InitArray;
  Range FiniArray;
  /// The initial values of thread-local variables.
  Range ThreadLocals;
  /// Of Export, sorted by name.
  Range Exports;
  /// Of IndirectFunction.
  Range IndirectFunctions;
  /// The program's .eh_frame_hdr.
  uint64_t UnwindIndex;
  /// Of Range, each an object file for debuggers.
  Range DebugObjects;
  /// All of the image that can be written.
  Range Variables;
  /// Of one thread's variables, with those that start as zeros.
  uint64_t ThreadLocalSize;
  /// Parts of Variables, in order, that were left for the linker and hold none.
  Range Spare[2];
};

/// The addresses of a benchmark's harness; see docs/reference/architecture.md.
struct Entries {
  uint64_t Enter = 0;
  /// Indexed by Loop, up to Loop::Empty.
  uint64_t Loops[4] = {};
  uint64_t Make = 0;
  uint64_t Drop = 0;
  uint64_t Call = 0;
  uint64_t Work = 0;
  /// If set, the program is run from here, and there is no harness.
  uint64_t Main = 0;
  /// If Main leads to loops of the program's own, which of them is meant.
  std::optional<hosted::Order> Hosted;
  /// Stop short of those loops, and fork a worker for each batch. Set-up in
  /// main then runs once for all benchmarks.
  bool IsTemplate = false;
  /// The benchmark is a main, and gets the program's arguments.
  bool TakesArguments = false;
  /// For Observation::Results.
  uint32_t ParameterCount = 0, ResultBytes = 0;
  /// For Observation::Training: lprofWriteData and lprofGetVPDataReader.
  uint64_t WriteProfile = 0, ProfileValues = 0;
};

/// What a worker counts in its timed sections. Times mean nothing if it does.
enum class Observation : uint32_t {
  None,
  Events,
  Allocations,
  /// Nothing is called: the harness says how much work each call would do.
  Work,
  /// Calls go through the harness's function for answers. The first count is a
  /// hash of the last result.
  Results,
  /// The counts are Steps, and Loop::Report writes a file: see Blocks.h.
  Blocks,
  /// The same from the first call on, which spares start-up code the cost but
  /// misses its threads. Loop::Changes follows the memory.
  Survey,
  /// Samples, by wall time or by that of the processor. Each is its depth, the
  /// nanoseconds since the last, and its addresses from the innermost out.
  Stacks,
  RunningStacks,
  /// In a program with probes. The report has a count and a symbol on each
  /// line.
  Calls,
  /// The same calls are timed, and the report may hold their times as floats.
  CallTimes,
  /// As Blocks, with the misses of a CacheModel.
  Misses,
  /// In a program that records a profile for its compiler, which is the report.
  Training
};

/// Under a guard, the kernel keeps a worker from changing a file, from sending
/// anything and from signalling anyone.
enum class Guard : uint32_t {
  None,
  /// From the first made-up input on. An attempt ends the worker with SIGSYS.
  MadeUpInputs,
  /// From the start. An attempt fails with EPERM.
  Whole
};

constexpr unsigned MaxCounts = 12;
/// For an event that no hardware counter was free for.
constexpr uint64_t NotCounted = UINT64_MAX;
enum AllocationCount { Allocations, AllocatedBytes, PeakBytes };

constexpr unsigned MaxThreads = 256;

/// The conditions under which calls are made.
struct Regime {
  /// The program's data is flushed from the caches before each call.
  bool Cold = false;
  /// Each call is a section. A batch's times are reported in a file, as floats.
  bool Singly = false;
  /// Unless zero, so many threads make each call at once, on these CPUs.
  uint32_t Threads = 0;
  std::array<int, MaxThreads> Cpus = {};
  /// Some of them share a CPU.
  bool Oversubscribed = false;
};
struct Event {
  uint32_t Type;
  uint64_t Config;
  /// From the worker: why the event could not be opened, or zero.
  int Errno;
};

constexpr unsigned MaxFrames = 24, MaxCopiedFunctions = 512;

struct Frame {
  uint64_t Address;
  /// What the dynamic loader knows of it; empty within the program.
  char Library[48];
  char Symbol[200];
};

struct CycleFacts {
  /// Whether the clock rate has had to be estimated, and whether the way of
  /// doing so has passed its check.
  bool Estimated = false, Checked = false;
};

enum class Turn : uint32_t { Driver, Worker, Ended };

struct alignas(4096) Mailbox {
  std::atomic<Turn> Next;
  /// Grows whenever a batch or the start-up is done, so a hang shows.
  std::atomic<uint32_t> Progress;

  // Set before Operation::Spawn.
  Entries Harness;
  /// Of pointers to main's words, the last of them null.
  Range Arguments;
  /// A file for standard input, and one for standard output; or empty.
  char Input[PATH_MAX], Output[48];
  /// The CPU to time on, or -1.
  int Cpu;
  bool CaptureErrors;
  bool AllowDebugger;
  Guard Guarded;
  /// Padding, in bytes.
  uint32_t StackShift, HeapShift;
  Observation Observe;
  char Report[48];
  uint32_t EventCount;
  Event Events[MaxCounts];
  values::Plan Values;
  Regime Conditions;
  Procedure Between;
  /// Of so many CallTimes, one is reported; none if this is zero.
  uint64_t KeptEvery;
  /// The functions that Batch::CodeCopies copies, in order. They may be set at
  /// any time before the first such batch.
  uint32_t CopiedCount;
  Range Copied[MaxCopiedFunctions];

  /// No batches means: exit as a program would.
  uint32_t BatchCount;
  Batch Batches[MaxBatches];
  Timing Timings[MaxBatches];
  uint64_t Counts[MaxBatches][MaxCounts];
  /// From Loop::State; zero where it cannot be had.
  uint64_t StateHash;
  Changes Changed;
  /// The heap that the shared inputs hold.
  uint64_t SharedBytes;
  /// Set once start-up code and shared inputs have run.
  bool Started;
  bool HasCopies;
  bool HasThreads;
  CycleFacts Cycles;
  values::Findings Tried;
  probes::ProgramRun Whole;
  hosted::Exchange Hosted;
  /// For a template: the mailbox and descriptor of Operation::Expect, and in
  /// return the new worker.
  uint32_t ForkInto;
  int ForkErrors;
  int Forked;

  // Valid once Next is Turn::Ended.
  int WaitStatus;
  uint64_t FaultAddress;
  bool StackOverflow;
  /// For SIGSYS, the number of the call.
  int SystemCall;
  /// For SIGILL, the bytes at the instruction.
  uint8_t Illegal[16];
  uint32_t FrameCount;
  Frame Frames[MaxFrames];
  /// The end of what the worker wrote to standard error.
  uint32_t ErrorSize;
  uint64_t ErrorTotal;
  char Errors[1024];
};

constexpr unsigned MailboxCount = 32;

inline void wake(Mailbox &Box) {
  syscall(SYS_futex, &Box.Next, FUTEX_WAKE, INT32_MAX, nullptr, nullptr, 0);
}

/// Hands the turn over, unless the worker has ended.
inline void pass(Mailbox &Box, Turn From, Turn To) {
  if (Box.Next.compare_exchange_strong(From, To))
    wake(Box);
}

/// Sleeps while the turn is \p Current. It may return early.
inline void waitWhile(Mailbox &Box, Turn Current, const timespec *Limit) {
  syscall(SYS_futex, &Box.Next, FUTEX_WAIT, Current, Limit, nullptr, 0);
}

/// Sends or receives all of a buffer; false if the other side is gone.
template <typename Byte, typename Call>
bool transfer(Byte *Data, size_t Size, Call Step) {
  while (Size) {
    ssize_t Done = Step(Data, Size);
    if (Done <= 0)
      return false;
    Data += Done;
    Size -= Done;
  }
  return true;
}

inline bool sendAll(int FD, const void *Data, size_t Size) {
  return transfer(static_cast<const char *>(Data), Size,
                  [FD](const char *At, size_t Left) {
                    return send(FD, At, Left, MSG_NOSIGNAL);
                  });
}

inline bool receiveAll(int FD, void *Data, size_t Size) {
  return transfer(static_cast<char *>(Data), Size, [FD](char *At, size_t Left) {
    return recv(FD, At, Left, 0);
  });
}

} // namespace jitbench::protocol

#endif
