// The translator is compiled to leave the vector registers alone. What it adds
// to a block keeps the flags. Each thread has a ThreadState at the base of GS.

#include "../../Translating.h"
#include "Decoder.h"
#include <asm/prctl.h>
#include <cstddef>
#include <initializer_list>

namespace jitbench::target {

namespace {
struct ThreadState {
  ThreadState *Self;
  uint64_t SavedRAX, SavedRCX;
  /// Where the copy goes on, for the original address Wanted.
  uint64_t Next, Wanted;
  /// What to link to that, for a direct jump.
  uint64_t *Link;
  uint64_t ThreadPointer, TraceRoom;
  /// By the low bits of an indirect target: minus that target, and its copy.
  uint64_t Negated[1 << 16], Copies[1 << 16];
  uint64_t Counts[MaxBlocks];
  uint32_t Trace[MaxTraceLength];
  uint64_t PendingRoom, PendingAddresses[MaxPending + 1];
  uint32_t PendingIndices[MaxPending + 1];
};

/// Copies have to lie within reach of their originals' data.
struct Arena {
  uint8_t *Start, *Next;
};
} // namespace

static_assert(offsetof(ThreadState, Negated) == 64 &&
              offsetof(ThreadState, Copies) == 0x80040);

// NOLINTBEGIN: names that the assembly shares.
extern "C" {
void jitbenchDispatch(), jitbenchLookUp(), jitbenchAfterSystemCall(),
    jitbenchEnter(), jitbenchNativeCall(), jitbenchAfterNativeCall(),
    jitbenchWhenFull();
uint64_t jitbenchCallNatively(void *, void (*)(void *));
[[gnu::used]] void jitbenchResolve();
[[gnu::used]] void jitbenchAdoptThread();
[[gnu::used]] void jitbenchModelPending();
}
// NOLINTEND

asm(R"(
.pushsection .text
.macro jitbenchPreserving function
  pushfq
  .irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx
  push %\r
  .endr
  mov %rsp, %rbx
  and $-16, %rsp
  cld
  call \function
  mov %rbx, %rsp
  .irp r, rbx, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
  pop %\r
  .endr
  popfq
.endm

# The target is in RCX, which has been saved.
jitbenchLookUp:
  mov %rax, %gs:8
  mov %rcx, %gs:32
  movzwl %cx, %eax
  mov %gs:64(,%rax,8), %rax
  lea (%rcx,%rax), %rcx
  jrcxz 1f
  mov %gs:8, %rax
  mov %gs:16, %rcx
  movq $0, %gs:40
  jmp jitbenchDispatch
1:
  movzwl %gs:32, %eax
  mov %gs:0x80040(,%rax,8), %rax
  mov %rax, %gs:24
  mov %gs:8, %rax
  mov %gs:16, %rcx
  jmp *%gs:24

jitbenchEnter:
  pop %gs:32
jitbenchDispatch:
  lea -128(%rsp), %rsp
  jitbenchPreserving jitbenchResolve
  lea 128(%rsp), %rsp
  jmp *%gs:24

jitbenchAfterSystemCall:
  jitbenchPreserving jitbenchAdoptThread
  ret

jitbenchWhenFull:
  jitbenchPreserving jitbenchModelPending
  ret

# The translator copies this one call as it stands. It gives the address that
# the callee has returned to, which tells the copy from the original.
jitbenchCallNatively:
  .cfi_startproc
  push %rax
  .cfi_adjust_cfa_offset 8
jitbenchNativeCall:
  call *%rsi
jitbenchAfterNativeCall:
  mov -8(%rsp), %rax
  pop %rcx
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc
.popsection
)");

constexpr uint64_t ArenaBytes = 64 << 20, Reach = 1 << 30;

Translation Translated;
static Arena Arenas[64];
static uint8_t *Out;

long systemCall(long Number, long A, long B, long C, long D) {
  register long Fourth asm("r10") = D;
  register long Fifth asm("r8") = -1;
  register long Sixth asm("r9") = 0;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(Fourth), "r"(Fifth), "r"(Sixth)
               : "rcx", "r11", "memory");
  return Number;
}

const void *threadLocalWord() { return nullptr; }

static ThreadState *ownState() {
  ThreadState *Own = nullptr;
  asm volatile("mov %%gs:0, %0" : "=r"(Own));
  return Own;
}

static void addThread() {
  auto *Own = newThread<ThreadState>();
  Own->Self = Own;
  Own->ThreadPointer = reinterpret_cast<uint64_t>(__builtin_thread_pointer());
  systemCall(SYS_arch_prctl, ARCH_SET_GS, reinterpret_cast<long>(Own));
}

/// A new thread starts out with its parent's state.
void jitbenchAdoptThread() {
  if (ownState()->ThreadPointer !=
      reinterpret_cast<uint64_t>(__builtin_thread_pointer()))
    addThread();
}

void jitbenchModelPending() { modelPending(*ownState()); }

void countMisses(bool Counts) {
  jitbenchModelPending();
  CountsMisses = Counts;
}

static Arena &arenaNear(uint64_t Address) {
  Arena *Each = Arenas;
  for (; Each->Start; ensure(++Each != Arenas + sizeof(Arenas) / sizeof(Arena)))
    if (reinterpret_cast<uint64_t>(Each->Start) - Address + Reach < 2 * Reach &&
        uint64_t(Each->Next - Each->Start) + 256 * MaxBlockBytes < ArenaBytes)
      return *Each;
  for (uint64_t Away = ArenaBytes; !Each->Start;
       ensure((Away += ArenaBytes) < Reach))
    for (uint64_t At : {Address - Away, Address + Away})
      if (!Each->Start)
        Each->Next = Each->Start =
            map<uint8_t>(ArenaBytes, At & -ArenaBytes, MAP_FIXED_NOREPLACE);
  return *Each;
}

static void emit(std::initializer_list<uint8_t> Bytes) {
  for (uint8_t Byte : Bytes)
    *Out++ = Byte;
}

static void emitNumber(uint64_t Value, unsigned Size) {
  for (; Size; --Size, Value >>= 8)
    *Out++ = Value;
}

/// A mov between a register and the thread's state.
static void emitMove(bool Load, unsigned Register, size_t Offset) {
  emit({0x65, 0x48, uint8_t(Load ? 0x8b : 0x89), uint8_t(Register << 3 | 4),
        0x25});
  emitNumber(Offset, 4);
}

static void emitStore(size_t Offset, uint64_t Value) {
  for (unsigned Half : {0, 4}) {
    emit({0x65, 0xc7, 0x04, 0x25});
    emitNumber(Offset + Half, 4);
    emitNumber(Value >> 8 * Half, 4);
  }
}

/// A jump through an aligned word, which it gives.
static uint64_t *emitJump(uint64_t To) {
  unsigned Padding = -(reinterpret_cast<uint64_t>(Out) + 6) % 8;
  emit({0xff, 0x25});
  emitNumber(Padding, 4);
  auto *Word = reinterpret_cast<uint64_t *>(Out += Padding);
  emitNumber(To, 8);
  return Word;
}

static void emitExit(uint64_t Original) {
  uint64_t *Link = emitJump(0);
  *Link = reinterpret_cast<uint64_t>(Out);
  emitStore(offsetof(ThreadState, Wanted), Original);
  emitStore(offsetof(ThreadState, Link), reinterpret_cast<uint64_t>(Link));
  emitJump(reinterpret_cast<uint64_t>(jitbenchDispatch));
}

static Block &emitCounter(uint64_t Address, bool Traced) {
  constexpr unsigned RCX = 1;

  size_t Counter =
      offsetof(ThreadState, Counts) + sizeof(uint64_t) * Translated.BlockCount;
  emitMove(false, RCX, offsetof(ThreadState, SavedRCX));
  emitMove(true, RCX, Counter);
  emit({0x48, 0x8d, 0x49, 0x01}); // lea 1(%rcx), %rcx
  emitMove(false, RCX, Counter);
  if (Traced) {
    emitMove(true, RCX, offsetof(ThreadState, TraceRoom));
    emit({0xe3, 0}); // jrcxz
    uint8_t *Start = Out;
    emit({0x48, 0x8d, 0x49, 0xff}); // lea -1(%rcx), %rcx
    emitMove(false, RCX, offsetof(ThreadState, TraceRoom));
    emit({0x65, 0xc7, 0x04, 0x8d}); // movl $..., %gs:...(,%rcx,4)
    emitNumber(offsetof(ThreadState, Trace), 4);
    emitNumber(Translated.BlockCount, 4);
    Start[-1] = Out - Start;
  }
  emitMove(true, RCX, offsetof(ThreadState, SavedRCX));
  return addBlock(Address);
}

/// Copies an instruction from its byte \p From on.
static void emitCopy(const uint8_t *Code, const Encoding &E, unsigned From) {
  for (unsigned I = From; I < E.Length; ++I)
    *Out++ = Code[I];
  if (!E.RelativeToIP)
    return;
  uint8_t *End = Out;
  int64_t Distance = numberAt(Code + E.ModRM + 1, 4) + (Code + E.Length - End);
  ensure(Distance == int32_t(Distance));
  Out -= E.Length - E.ModRM - 1;
  emitNumber(Distance, 4);
  Out = End;
}

static void emitPush(uint64_t Value) {
  emit({0x68});
  emitNumber(Value, 4);
  emit({0xc7, 0x44, 0x24, 0x04}); // movl $..., 4(%rsp)
  emitNumber(Value >> 32, 4);
}

static void emitDirect(Block &Own, const uint8_t *Code, const Encoding &E) {
  uint64_t From = reinterpret_cast<uint64_t>(Code), After = From + E.Length,
           To = After + numberAt(Code + E.Immediate, E.Length - E.Immediate);
  bool IsCall = !E.Map && E.Opcode == 0xe8;
  if (IsCall) {
    emitPush(After);
  } else if (E.Map || !oneOf(E.Opcode, 0xe9, 0xeb)) {
    Own.Decides = true;
    emit({uint8_t(E.Map ? E.Opcode - 0x10 : E.Opcode), 0});
    uint8_t *Start = Out;
    emitExit(After);
    Start[-1] = Out - Start;
  }
  if (!IsCall && To <= From) {
    Block &Taken = emitCounter(From, /*Traced=*/false);
    Own.JumpFrom = Taken.JumpFrom = From;
    Own.JumpTo = Taken.JumpTo = To;
  }
  emitExit(To);
}

static void emitIndirect(const uint8_t *Code, const Encoding &E) {
  constexpr unsigned RCX = 1;
  emitMove(false, RCX, offsetof(ThreadState, SavedRCX));
  if (E.Opcode != 0xff) {
    emit({0x59, 0x48, 0x8d, 0xa4, 0x24}); // pop %rcx; lea ...(%rsp), %rsp
    emitNumber(E.Opcode == 0xc2 ? uint16_t(numberAt(Code + E.Immediate, 2)) : 0,
               4);
  } else {
    if (E.UsesFS)
      emit({0x64});
    emit({uint8_t(0x48 | (E.Rex & 3)), 0x8b,
          uint8_t((Code[E.ModRM] & 0xc7) | RCX << 3)});
    emitCopy(Code, E, E.ModRM + 1);
    if ((Code[E.ModRM] >> 3 & 7) == 2)
      emitPush(reinterpret_cast<uint64_t>(Code) + E.Length);
  }
  emitJump(reinterpret_cast<uint64_t>(jitbenchLookUp));
}

/// Keeps all registers but RCX.
static void emitCallOf(void (*Function)()) {
  emit({0x48, 0x8d, 0x64, 0x24, 0x80}); // lea -128(%rsp), %rsp
  emit({0x48, 0xb9});                   // movabs $..., %rcx
  emitNumber(reinterpret_cast<uint64_t>(Function), 8);
  emit({0xff, 0xd1});                            // call *%rcx
  emit({0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0}); // lea 128(%rsp), %rsp
}

/// Notes the address that \p LoadRAX gives, for the instruction at \p Code.
template <typename Emitter>
static void emitAccess(const uint8_t *Code, Access::Kind Is, Emitter LoadRAX) {
  constexpr unsigned RAX = 0, RCX = 1;

  emitMove(false, RAX, offsetof(ThreadState, SavedRAX));
  emitMove(false, RCX, offsetof(ThreadState, SavedRCX));
  LoadRAX();
  emitMove(true, RCX, offsetof(ThreadState, PendingRoom));
  emit({0x65, 0x48, 0x89, 0x04, 0xcd}); // mov %rax, %gs:...(,%rcx,8)
  emitNumber(offsetof(ThreadState, PendingAddresses), 4);
  emit({0x65, 0xc7, 0x04, 0x8d}); // movl $..., %gs:...(,%rcx,4)
  emitNumber(offsetof(ThreadState, PendingIndices), 4);
  emitNumber(Translated.AccessCount, 4);
  emit({0x48, 0x8d, 0x49, 0xff}); // lea -1(%rcx), %rcx
  emitMove(false, RCX, offsetof(ThreadState, PendingRoom));
  emit({0xe3, 2, 0xeb, 0}); // jrcxz over a jmp
  uint8_t *Start = Out;
  emitCallOf(jitbenchWhenFull);
  Start[-1] = Out - Start;
  emitMove(true, RAX, offsetof(ThreadState, SavedRAX));
  emitMove(true, RCX, offsetof(ThreadState, SavedRCX));
  addAccess(reinterpret_cast<uint64_t>(Code), Is);
}

/// Loads RAX with the address of the instruction's operand.
static void emitAddress(const uint8_t *Code, const Encoding &E) {
  const uint8_t *Operand = Code + E.ModRM;
  if (E.RelativeToIP) {
    emit({0x48, 0xb8}); // movabs $..., %rax
    emitNumber(reinterpret_cast<uint64_t>(Code) + E.Length +
                   numberAt(Operand + 1, 4),
               8);
    return;
  }
  unsigned Mode = *Operand >> 6, Rest = E.ModRM + 1;
  // A short displacement becomes a long one, since EVEX scales it.
  emit({uint8_t(0x48 | E.HighRegisters), 0x8d,
        uint8_t((Mode ? 0x80 : 0) | (*Operand & 7))});
  if ((*Operand & 7) == 4)
    emit({Code[Rest++]});
  if (Rest < E.Immediate)
    emitNumber(numberAt(Code + Rest, E.Immediate - Rest) *
                   (Mode == 1 ? E.Scale : 1),
               4);
}

static void emitAccesses(const uint8_t *Code, const Encoding &E) {
  unsigned Op = E.Opcode;
  auto Bytes = [&](Access::Kind Is, std::initializer_list<uint8_t> Load) {
    emitAccess(Code, Is, [&] { emit(Load); });
  };
  if (!E.Map && oneOf(Op, 0xa4, 0xa5, 0xaa, 0xab)) {
    Access::Kind Is = E.Repeats ? Access::Range : Access::Plain;
    unsigned Shift = !(Op & 1) ? 0 : E.Rex & 8 ? 3 : 2;
    if (E.Repeats) // lea (,%rcx,...), %rax
      Bytes(Access::Length,
            {0x48, 0x8d, 0x04, uint8_t(Shift << 6 | 0x0d), 0, 0, 0, 0});
    if (Op < 0xaa)
      Bytes(Is, {0x48, 0x89, 0xf0}); // mov %rsi, %rax
    Bytes(Is, {0x48, 0x89, 0xf8});   // mov %rdi, %rax
  } else if (!E.Map && among(Op, 0x50, 0x5f)) {
    // lea ...(%rsp), %rax
    Bytes(Access::Plain, {0x48, 0x8d, 0x44, 0x24, uint8_t(Op < 0x58 ? -8 : 0)});
  } else if (isGatherOrScatter(E)) {
    Bytes(Access::Unknown, {});
  } else if (usesMemory(Code, E)) {
    emitAccess(Code, isPrefetch(E) ? Access::Prefetch : Access::Plain,
               [&] { emitAddress(Code, E); });
  }
}

/// False if the block goes on after it.
static bool translate(Block &Own, const uint8_t *Code) {
  Encoding E = decodeAt(Code);
  Own.Size += E.Length;
  ++Own.Instructions;
  if (Caches)
    emitAccesses(Code, E);
  auto Is = [&](unsigned Map, auto... Opcodes) {
    return !E.IsVector && E.Map == Map && oneOf(E.Opcode, Opcodes...);
  };
  if (isDirectJump(E)) {
    emitDirect(Own, Code, E);
    return true;
  }
  if (Is(0, 0xc2, 0xc3) ||
      (Is(0, 0xff) && oneOf(Code[E.ModRM] >> 3 & 7, 2, 4) &&
       Code != reinterpret_cast<const uint8_t *>(jitbenchNativeCall))) {
    Own.Decides = Is(0, 0xff);
    emitIndirect(Code, E);
    return true;
  }
  emitCopy(Code, E, 0);
  if (Is(1, 0x05)) {
    Own.CallsSystem = true;
    emitCallOf(jitbenchAfterSystemCall);
  }
  if (!Is(1, 0x05, 0x0b) && !Is(0, 0xcc, 0xf4) && Own.Size < MaxBlockBytes)
    return false;
  emitExit(Own.Address + Own.Size);
  return true;
}

static uint64_t copyOf(uint64_t Address) {
  uint64_t &Copy = slotFor(Address);
  if (!Copy) {
    Arena &Near = arenaNear(Address);
    Out = Near.Next;
    Copy = reinterpret_cast<uint64_t>(Out);
    Block &Own = emitCounter(Address, /*Traced=*/true);
    while (!translate(Own,
                      reinterpret_cast<const uint8_t *>(Address + Own.Size))) {
    }
    Near.Next = Out;
  }
  return Copy;
}

void jitbenchResolve() {
  Lock Held;
  ThreadState &Own = *ownState();
  Own.Next = copyOf(Own.Wanted);
  if (Own.Link)
    return __atomic_store_n(Own.Link, Own.Next, __ATOMIC_RELEASE);
  Own.Negated[uint16_t(Own.Wanted)] = -Own.Wanted;
  Own.Copies[uint16_t(Own.Wanted)] = Own.Next;
}

void startTranslating(bool ModelsCaches) {
  mapTables(ModelsCaches);
  addThread();
  jitbenchEnter();
}

bool callNatively(void (*Function)(void *), void *Argument) {
  return jitbenchCallNatively(Argument, Function) !=
         reinterpret_cast<uint64_t>(jitbenchAfterNativeCall);
}

} // namespace jitbench::target
