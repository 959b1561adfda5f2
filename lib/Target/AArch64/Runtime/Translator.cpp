// The translator is compiled to leave the vector registers alone. What it adds
// to a block keeps the flags, and works in X16 and X17, which it pushes: Linux
// keeps nothing below the stack pointer. Every copy starts with that push, so
// an indirect jump, which has needed those registers, enters one word later.

#include "../../Translating.h"
#include "Decoder.h"
#include <cstddef>
#include <initializer_list>
#include <utility>

namespace jitbench::target {

namespace {
struct ThreadState {
  uint64_t TraceRoom, PendingRoom;
  uint32_t Trace[MaxTraceLength];
  alignas(4096) uint64_t PendingAddresses[MaxPending + 1];
  alignas(4096) uint32_t PendingIndices[MaxPending + 1];
  /// By the low bits of an indirect target: that target, and its copy.
  alignas(4096) uint64_t Known[1 << 16][2];
  uint64_t Counts[MaxBlocks];
};
} // namespace

static_assert(offsetof(ThreadState, PendingAddresses) == 0x201000 &&
              offsetof(ThreadState, PendingIndices) == 0x204000 &&
              offsetof(ThreadState, Known) == 0x206000);

// NOLINTBEGIN: names that the assembly shares.
extern "C" {
[[gnu::used]] thread_local ThreadState *jitbenchState;
void jitbenchFromArena(), jitbenchLookUp(), jitbenchAfterSystemCall(),
    jitbenchEnter(), jitbenchNativeCall(), jitbenchAfterNativeCall(),
    jitbenchNoteAccess();
uint64_t jitbenchCallNatively(void *, void (*)(void *));
[[gnu::used]] uint64_t jitbenchResolve(uint64_t Wanted, uint32_t *Link);
[[gnu::used]] void jitbenchAdoptThread();
[[gnu::used]] void jitbenchModelPending();
}
// NOLINTEND

asm(R"(
.pushsection .text
.p2align 2
// It passes X16 and X17 on, and leaves the result in X16.
.macro jitbenchPreserving function
  .irp pair, "x0, x1", "x2, x3", "x4, x5", "x6, x7", "x8, x9", "x10, x11", "x12, x13", "x14, x15", "x18, x30"
  stp \pair, [sp, #-16]!
  .endr
  mrs x0, nzcv
  str x0, [sp, #-16]!
  mov x0, x16
  mov x1, x17
  bl \function
  mov x16, x0
  ldr x0, [sp], #16
  msr nzcv, x0
  .irp pair, "x18, x30", "x14, x15", "x12, x13", "x10, x11", "x8, x9", "x6, x7", "x4, x5", "x2, x3", "x0, x1"
  ldp \pair, [sp], #16
  .endr
.endm

.macro jitbenchLoadState register
  mrs \register, tpidr_el0
  add \register, \register, #:tprel_hi12:jitbenchState, lsl #12
  add \register, \register, #:tprel_lo12_nc:jitbenchState
  ldr \register, [\register]
.endm

// The target is in X16. Hint 38 lets a guarded page be entered here.
jitbenchLookUp:
  hint #38
  str x15, [sp, #-16]!
  jitbenchLoadState x17
  add x17, x17, #0x206, lsl #12
  ubfx x15, x16, #2, #16
  add x17, x17, x15, lsl #4
  ldp x15, x17, [x17]
  eor x15, x15, x16
  cbnz x15, 1f
  cbz x17, 1f
  ldr x15, [sp], #16
  br x17
1:
  ldr x15, [sp], #16
  mov x17, #0
  b jitbenchDispatch

// A stub has pushed X30, to come here through it.
jitbenchFromArena:
  hint #38
  ldr x30, [sp], #16
  b jitbenchDispatch

jitbenchEnter:
  stp x16, x17, [sp, #-16]!
  mov x16, x30
  mov x17, #0
// X17 holds the jump to link to the copy, if there is one.
jitbenchDispatch:
  jitbenchPreserving jitbenchResolve
  br x16

jitbenchAfterSystemCall:
  hint #38
  jitbenchPreserving jitbenchAdoptThread
  ret

// The address is in X16, and the number of the access in W17.
jitbenchNoteAccess:
  hint #38
  stp x14, x15, [sp, #-32]!
  str x13, [sp, #16]
  jitbenchLoadState x14
  ldr x15, [x14, #8]
  add x13, x14, #0x201, lsl #12
  str x16, [x13, x15, lsl #3]
  add x13, x14, #0x204, lsl #12
  str w17, [x13, x15, lsl #2]
  sub x17, x15, #1
  str x17, [x14, #8]
  ldr x13, [sp, #16]
  ldp x14, x15, [sp], #32
  cbz x17, 1f
  ret
1:
  jitbenchPreserving jitbenchModelPending
  ret

// The translator copies this one call as it stands. It gives the address that
// the callee has returned to, which tells the copy from the original.
jitbenchCallNatively:
  .cfi_startproc
  str x30, [sp, #-16]!
  .cfi_adjust_cfa_offset 16
  .cfi_offset x30, -16
jitbenchNativeCall:
  blr x1
jitbenchAfterNativeCall:
  mov x0, x30
  ldr x30, [sp], #16
  .cfi_adjust_cfa_offset -16
  .cfi_restore x30
  ret
  .cfi_endproc
.popsection
)");

/// A direct jump reaches all of it.
constexpr uint64_t ArenaBytes = 1 << 27;
constexpr unsigned X16 = 16, X17 = 17, X30 = 30, SP = 31;
constexpr uint32_t PushScratch = 0xa9bf47f0, PopScratch = 0xa8c147f0,
                   PushLink = 0xf81f0ffe, PopLink = 0xf84107fe,
                   PlainJump = 0x14000000, JumpToRegister = 0xd61f0000,
                   CallRegister = 0xd63f0000;

Translation Translated;
static uint32_t *Arena, *Out;
/// How many more instructions may lie between an exclusive load and its store.
/// Any access of the translator's there could make the store fail for ever.
static unsigned Exclusive;

long systemCall(long Number, long A, long B, long C, long D) {
  register long Which asm("x8") = Number;
  register long First asm("x0") = A;
  register long Second asm("x1") = B;
  register long Third asm("x2") = C;
  register long Fourth asm("x3") = D;
  register long Fifth asm("x4") = -1;
  register long Sixth asm("x5") = 0;
  asm volatile("svc #0"
               : "+r"(First)
               : "r"(Which), "r"(Second), "r"(Third), "r"(Fourth), "r"(Fifth),
                 "r"(Sixth)
               : "memory");
  return First;
}

const void *threadLocalWord() {
  return static_cast<const void *>(&jitbenchState);
}

void jitbenchAdoptThread() {
  if (!jitbenchState)
    jitbenchState = newThread<ThreadState>();
}

void jitbenchModelPending() { modelPending(*jitbenchState); }

void countMisses(bool Counts) {
  jitbenchModelPending();
  CountsMisses = Counts;
}

template <typename T> static uint64_t addressOf(T *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}

static void emit(uint32_t Code) { *Out++ = Code; }

static void emitConstant(unsigned Register, uint64_t Value) {
  constexpr uint32_t MoveZeroing = 0xd2800000, MoveKeeping = 0xf2800000;
  emit(MoveZeroing | (Value & 0xffff) << 5 | Register);
  for (unsigned Part = 1; Value >>= 16; ++Part)
    emit(MoveKeeping | Part << 21 | (Value & 0xffff) << 5 | Register);
}

/// Of less than 16 MiB.
static void emitAdd(unsigned To, unsigned From, int64_t Amount) {
  constexpr uint32_t Add = 0x91000000, Subtract = 0xd1000000, Shifted = 1 << 22;
  uint32_t Code = Amount < 0 ? Subtract : Add,
           Size = Amount < 0 ? -Amount : Amount;
  if (Size >> 12)
    emit(Code | Shifted | Size >> 12 << 10 | From << 5 | To);
  if (Size & 0xfff || (!Size && To != From))
    emit(Code | (Size & 0xfff) << 10 | (Size >> 12 ? To : From) << 5 | To);
}

/// Between X17 and the word at \p Offset from X16.
static void emitWord(bool Load, uint64_t Offset) {
  emit((Load ? 0xf9400000 : 0xf9000000) | Offset / 8 << 10 | X16 << 5 | X17);
}

static void aimHere(uint32_t *Jump) {
  relativeOf(*Jump).aim(*Jump, addressOf(Jump), addressOf(Out));
}

/// Keeps all registers but X16 and X17.
static void emitCallOf(void (*Function)()) {
  emit(PushLink);
  emitConstant(X30, addressOf(Function));
  emit(CallRegister | X30 << 5);
  emit(PopLink);
}

/// Its first jump is later linked to the copy. The dispatcher takes two
/// arguments, so it is reached by a stub at the start of the arena.
static void emitExit(uint64_t Original) {
  constexpr uint32_t TakeAddress = 0x10000000;
  uint32_t *Link = Out;
  emit(PlainJump | 1);
  emit(PushScratch);
  emitConstant(X16, Original);
  for (auto [Code, To] :
       {std::pair(TakeAddress | X17, Link), {PlainJump, Arena}}) {
    relativeOf(Code).aim(Code, addressOf(Out), addressOf(To));
    emit(Code);
  }
}

static Block &emitCounter(uint64_t Address, bool Traced) {
  constexpr uint32_t ReadThreadPointer = 0xd53bd040, JumpIfZero = 0xb4000000,
                     Load = 0xf9400000;
  auto Counter = static_cast<int64_t>(offsetof(ThreadState, Counts) +
                                      sizeof(uint64_t) * Translated.BlockCount);
  emit(PushScratch);
  emit(ReadThreadPointer | X16);
  emitAdd(X16, X16,
          addressOf(&jitbenchState) - addressOf(__builtin_thread_pointer()));
  emit(Load | X16 << 5 | X16);
  emitAdd(X16, X16, Counter & -4096);
  emitWord(true, Counter % 4096);
  emitAdd(X17, X17, 1);
  emitWord(false, Counter % 4096);
  if (Traced) {
    emitAdd(X16, X16, -(Counter & -4096));
    emitWord(true, offsetof(ThreadState, TraceRoom));
    uint32_t *Skip = Out;
    emit(JumpIfZero | X17);
    emitAdd(X17, X17, -1);
    emitWord(false, offsetof(ThreadState, TraceRoom));
    emit(0x8b110a10); // add x16, x16, x17, lsl #2
    emitConstant(X17, Translated.BlockCount);
    emit(0xb9000211 | offsetof(ThreadState, Trace) / 4 << 10); // str w17, ...
    aimHere(Skip);
  }
  emit(PopScratch);
  return addBlock(Address);
}

static void emitDirect(Block &Own, uint32_t Code, uint64_t From,
                       Relative Kind) {
  uint64_t To = Kind.targetOf(Code, From);
  if (Kind.Is == Relative::Call) {
    emitConstant(X30, From + 4);
  } else if (Kind.Is == Relative::Conditional) {
    Own.Decides = true;
    uint32_t *Taken = Out;
    emit(Code);
    emitExit(From + 4);
    aimHere(Taken);
  }
  if (Kind.Is != Relative::Call && To <= From) {
    Block &Taken = emitCounter(From, /*Traced=*/false);
    Own.JumpFrom = Taken.JumpFrom = From;
    Own.JumpTo = Taken.JumpTo = To;
  }
  emitExit(To);
}

/// The block goes on after it, and counts as whole if it is taken.
static void emitSideExit(uint32_t Code, uint64_t To) {
  uint32_t *Taken = Out, *Onward = Out + 1;
  emit(Code);
  emit(PlainJump);
  aimHere(Taken);
  emitExit(To);
  aimHere(Onward);
}

static void emitIndirect(Block &Own, uint32_t Code, uint64_t From) {
  constexpr uint32_t Authenticates = 1 << 11, WithKeyB = 1 << 10,
                     CheckReturnA = 0xd50323bf, CheckReturnB = 0xd50323ff;
  enum { Jumps, Calls, Returns };
  unsigned Does = bitsOf(Code, 21, 4), Register = bitsOf(Code, 5, 5);
  ensure(Does == Returns || (Does < Returns && !(Code & Authenticates)));
  if (Code & Authenticates) {
    emit(Code & WithKeyB ? CheckReturnB : CheckReturnA);
    Register = X30;
  }
  Own.Decides = Does != Returns;
  emit(PushScratch);
  emitAdd(X16, Register, 0);
  if (Does == Calls)
    emitConstant(X30, From + 4);
  emitConstant(X17, addressOf(jitbenchLookUp));
  emit(JumpToRegister | X17 << 5);
}

static void emitLiteral(uint32_t Code, uint64_t Address) {
  constexpr uint32_t OfIntegers[] = {0xb9400000, 0xf9400000, 0xb9800000},
                     OfVectors[] = {0xbd400000, 0xfd400000, 0x3dc00000};
  unsigned Size = Code >> 30, To = bitsOf(Code, 0, 5);
  bool IsVector = bitsOf(Code, 26, 1);
  // A prefetch, or a load that goes nowhere.
  if (Size == 3 || (!IsVector && To == SP))
    return;
  if (IsVector)
    emit(PushScratch);
  emitConstant(IsVector ? X16 : To, Address);
  emit(IsVector ? OfVectors[Size] | X16 << 5 | To
                : OfIntegers[Size] | To << 5 | To);
  if (IsVector)
    emit(PopScratch);
}

/// Loads X16 with the address that a load or a store uses.
static void emitAddress(uint32_t Code) {
  unsigned Base = bitsOf(Code, 5, 5), Size = Code >> 30;
  bool IsVector = bitsOf(Code, 26, 1);
  unsigned Scale = IsVector && bitsOf(Code, 23, 1) ? 4 : Size;
  int64_t Offset = Base == SP ? 16 : 0;
  if ((Code & 0x3b200c00) == 0x38200800) {
    constexpr uint32_t AddExtended = 0x8b200000, IndexAndExtension = 0x1fe000;
    emit(AddExtended | (Code & IndexAndExtension) |
         bitsOf(Code, 12, 1) * Scale << 10 | Base << 5 | X16);
    Base = X16;
  } else if ((Code & 0x3b000000) == 0x39000000) {
    Offset += bitsOf(Code, 10, 12) << Scale;
  } else if ((Code & 0x3b200000) == 0x38000000 && bitsOf(Code, 10, 2) != 1) {
    Offset += signedOf(Code, 12, 9);
  } else if ((Code & 0x3a000000) == 0x28000000 && bitsOf(Code, 23, 2) != 1) {
    Offset += signedOf(Code, 15, 7) * (4 << (IsVector ? Size : Size / 2));
  }
  emitAdd(X16, Base, Offset);
}

static void emitAccess(uint32_t Code, uint64_t At) {
  bool ZeroesLine = (Code & ~31U) == 0xd50b7420,
       // Scalable vectors, and the instructions that copy or fill a range.
      IsUnknown = (Code & 0x9e000000) == 0x84000000 ||
                  (Code & 0x3b200c00) == 0x19000400,
       IsPrefetch = (Code & 0xfec00000) == 0xf8800000;
  if ((Code & 0x0a000000) != 0x08000000 && !ZeroesLine && !IsUnknown)
    return;
  emit(PushScratch);
  if (Relative Kind = relativeOf(Code); Kind.Is == Relative::Literal)
    emitConstant(X16, Kind.targetOf(Code, At));
  else if (ZeroesLine)
    emitAdd(X16, bitsOf(Code, 0, 5), 0);
  else if (!IsUnknown)
    emitAddress(Code);
  emitConstant(X17, Translated.AccessCount);
  emitCallOf(jitbenchNoteAccess);
  emit(PopScratch);
  addAccess(At, IsUnknown    ? Access::Unknown
                : IsPrefetch ? Access::Prefetch
                             : Access::Plain);
}

/// False if the block goes on after it.
static bool translate(Block &Own, uint64_t At) {
  constexpr unsigned LongestExclusive = 16;
  uint32_t Code = *reinterpret_cast<const uint32_t *>(At);
  Own.Size += sizeof(Code);
  ++Own.Instructions;
  if (Caches && !Exclusive)
    emitAccess(Code, At);
  // A pair that is compared and swapped has a like encoding, but is one step.
  if ((Code & 0x3f800000) == 0x08000000 && (Code >> 31 || !bitsOf(Code, 21, 1)))
    Exclusive = bitsOf(Code, 22, 1) * LongestExclusive;
  else
    Exclusive -= Exclusive > 0;

  Relative Kind = relativeOf(Code);
  if (Kind.Is == Relative::Conditional && Exclusive) {
    emitSideExit(Code, Kind.targetOf(Code, At));
  } else if (Kind.Is == Relative::Literal) {
    emitLiteral(Code, Kind.targetOf(Code, At));
  } else if (Kind.isSplit()) {
    emitConstant(bitsOf(Code, 0, 5), Kind.targetOf(Code, At));
  } else if (Kind.Is != Relative::None) {
    emitDirect(Own, Code, At, Kind);
    return true;
  } else if ((Code & 0xfe1f0000) == 0xd61f0000 &&
             At != addressOf(jitbenchNativeCall)) {
    emitIndirect(Own, Code, At);
    return true;
  } else {
    emit(Code);
  }
  bool Raises = Code >> 24 == 0xd4, IsUndefined = !(Code >> 16);
  if ((Code & 0xffe0001f) == 0xd4000001) {
    Own.CallsSystem = true;
    emit(PushScratch);
    emitCallOf(jitbenchAfterSystemCall);
    emit(PopScratch);
  }
  if (!Raises && !IsUndefined && (Own.Size < MaxBlockBytes || Exclusive))
    return false;
  emitExit(At + sizeof(Code));
  return true;
}

/// Instructions are fetched past the cache that they were written into.
static void publish(const uint32_t *From, const uint32_t *To) {
  constexpr uint64_t ShortestLine = 32;
  for (uint64_t At = addressOf(From) & -ShortestLine; At < addressOf(To);
       At += ShortestLine)
    asm volatile("dc cvau, %0\n dsb ish\n ic ivau, %0" : : "r"(At) : "memory");
  asm volatile("dsb ish" : : : "memory");
}

uint64_t jitbenchResolve(uint64_t Wanted, uint32_t *Link) {
  Lock Held;
  uint64_t &Copy = slotFor(Wanted);
  if (!Copy) {
    uint32_t *Start = Out;
    ensure(addressOf(Out) - addressOf(Arena) + 64 * MaxBlockBytes < ArenaBytes);
    Exclusive = 0;
    for (Block &Own = emitCounter(Wanted, /*Traced=*/true);
         !translate(Own, Wanted + Own.Size);) {
    }
    publish(Start, Out);
    Copy = addressOf(Start);
  }
  if (Link) {
    uint32_t Jump = PlainJump;
    relativeOf(Jump).aim(Jump, addressOf(Link), Copy);
    __atomic_store_n(Link, Jump, __ATOMIC_RELEASE);
    publish(Link, Link + 1);
  } else {
    uint64_t *Known = jitbenchState->Known[uint16_t(Wanted >> 2)];
    Known[0] = Wanted;
    Known[1] = Copy + sizeof(PushScratch);
  }
  asm volatile("isb" : : : "memory");
  return Copy + sizeof(PushScratch);
}

void startTranslating(bool ModelsCaches) {
  mapTables(ModelsCaches);
  Out = Arena = map<uint32_t>(ArenaBytes);
  emit(PushLink);
  emitConstant(X30, addressOf(jitbenchFromArena));
  emit(CallRegister | X30 << 5);
  publish(Arena, Out);
  jitbenchAdoptThread();
  jitbenchEnter();
}

bool callNatively(void (*Function)(void *), void *Argument) {
  return jitbenchCallNatively(Argument, Function) !=
         addressOf(jitbenchAfterNativeCall);
}

} // namespace jitbench::target
