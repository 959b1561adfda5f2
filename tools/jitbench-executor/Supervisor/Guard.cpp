// Lets a worker make only those system calls that are known to be harmless.

#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Supervisor/Supervisor.h"
#include "jitbench/ABI/Seccomp.h"
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

namespace jitbench::executor {

/// They read, wait, or change nothing but the process itself.
constexpr int Harmless[] = {
    SYS_futex,
    SYS_clock_gettime,
    SYS_clock_getres,
    SYS_gettimeofday,
    SYS_getrusage,
    SYS_brk,
    SYS_munmap,
    SYS_mprotect,
    SYS_mremap,
    SYS_mincore,
    SYS_mlock,
    SYS_munlock,
    SYS_read,
    SYS_readv,
    SYS_pread64,
    SYS_preadv,
    SYS_lseek,
    SYS_close,
    SYS_getdents64,
    SYS_fstat,
    SYS_newfstatat,
    SYS_statx,
    SYS_statfs,
    SYS_fstatfs,
    SYS_faccessat,
    SYS_faccessat2,
    SYS_readlinkat,
    SYS_getcwd,
    SYS_fadvise64,
    SYS_getpid,
    SYS_getppid,
    SYS_gettid,
    SYS_getuid,
    SYS_geteuid,
    SYS_getgid,
    SYS_getegid,
    SYS_getcpu,
    SYS_getrandom,
    SYS_uname,
    SYS_sysinfo,
    SYS_times,
    SYS_get_mempolicy,
    SYS_sched_yield,
    SYS_sched_getaffinity,
    SYS_sched_getparam,
    SYS_sched_getscheduler,
    SYS_sched_get_priority_min,
    SYS_sched_get_priority_max,
    SYS_membarrier,
    SYS_nanosleep,
    SYS_clock_nanosleep,
    SYS_ppoll,
    SYS_pselect6,
    SYS_restart_syscall,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_setitimer,
    SYS_getitimer,
    SYS_timer_create,
    SYS_timer_settime,
    SYS_timer_delete,
    SYS_set_robust_list,
    SYS_set_tid_address,
    SYS_rseq,
    SYS_exit,
    SYS_exit_group,
#ifdef SYS_open
    SYS_stat,
    SYS_lstat,
    SYS_access,
    SYS_readlink,
    SYS_poll,
    SYS_select,
    SYS_time,
    SYS_alarm,
#endif
#ifdef SYS_arch_prctl
    SYS_arch_prctl,
#endif
};

namespace {
/// A call is allowed by the first rule that matches it.
class Filter {
public:
  explicit Filter(uint32_t Refusal) : Refusal(Refusal) {
    load(offsetof(seccomp_data, arch));
    add(BPF_JMP | BPF_JEQ | BPF_K, auditArchitecture(), 1, 0);
    add(BPF_RET | BPF_K, Refusal);
    load(offsetof(seccomp_data, nr));
  }

  void answer(int Call, uint32_t Action) {
    add(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 1);
    add(BPF_RET | BPF_K, Action);
  }
  /// If the bits \p Mask of the low half of an argument stand in \p Relation to
  /// \p Value.
  void allowIf(int Call, size_t Argument, uint32_t Value,
               uint32_t Mask = UINT32_MAX, uint16_t Relation = BPF_JEQ) {
    add(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 5);
    load(offsetof(seccomp_data, args) + Argument * sizeof(uint64_t));
    add(BPF_ALU | BPF_AND | BPF_K, Mask);
    add(BPF_JMP | Relation | BPF_K, Value, 0, 1);
    add(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    load(offsetof(seccomp_data, nr));
  }
  bool install() {
    add(BPF_RET | BPF_K, Refusal);
    sock_fprog Whole{Size, Code};
    return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && installFilter(&Whole);
  }

private:
  void add(uint16_t Operation, uint32_t Value, uint8_t IfTrue = 0,
           uint8_t IfFalse = 0) {
    Code[Size++] = {Operation, IfTrue, IfFalse, Value};
  }
  void load(uint32_t Offset) { add(BPF_LD | BPF_W | BPF_ABS, Offset); }

  uint32_t Refusal;
  sock_filter Code[512] = {};
  uint16_t Size = 0;
};
} // namespace

static void allowReading(Filter &Rules) {
  constexpr uint32_t Changing = O_ACCMODE | O_CREAT | O_TRUNC;
  Rules.allowIf(SYS_openat, 2, O_RDONLY, Changing);
#ifdef SYS_open
  Rules.allowIf(SYS_open, 1, O_RDONLY, Changing);
#endif
  Rules.allowIf(SYS_mmap, 3, 0, MAP_SHARED);
  Rules.allowIf(SYS_mmap, 3, MAP_ANONYMOUS, MAP_ANONYMOUS);
  Rules.allowIf(SYS_mmap, 2, 0, PROT_WRITE);
  for (uint32_t Command : {F_GETFD, F_SETFD, F_GETFL})
    Rules.allowIf(SYS_fcntl, 1, Command);
  for (uint32_t Command : {TCGETS, TIOCGWINSZ, FIONREAD})
    Rules.allowIf(SYS_ioctl, 1, Command);
}

static void allowOwnAffairs(Filter &Rules) {
  for (int Call : {SYS_write, SYS_writev})
    for (int FD : {STDOUT_FILENO, STDERR_FILENO})
      Rules.allowIf(Call, 0, FD);
  if (int FD = keepReportOpen(); FD >= 0)
    for (int Call : {SYS_write, SYS_ftruncate})
      Rules.allowIf(Call, 0, FD);
  for (int Call : {SYS_kill, SYS_tgkill})
    Rules.allowIf(Call, 0, getpid());
  // Threads have numbers after their process's.
  Rules.allowIf(SYS_sched_setaffinity, 0, 0);
  Rules.allowIf(SYS_sched_setaffinity, 0, getpid(), UINT32_MAX, BPF_JGE);
  Rules.allowIf(SYS_clone, 0, CLONE_THREAD, CLONE_THREAD);
  // Its flags are out of a filter's sight, and glibc can do without it.
  Rules.answer(SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
  Rules.allowIf(SYS_prlimit64, 2, 0);
  for (uint32_t Advice :
       {MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE, MADV_NOHUGEPAGE})
    Rules.allowIf(SYS_madvise, 2, Advice);
  Rules.allowIf(SYS_madvise, 2, 0, ~uint32_t(MADV_WILLNEED));
  for (uint32_t Option :
       {PR_TASK_PERF_EVENTS_ENABLE, PR_TASK_PERF_EVENTS_DISABLE, PR_SET_NAME,
        PR_GET_NAME})
    Rules.allowIf(SYS_prctl, 0, Option);
}

/// A store to a mapped file needs no system call.
static void protectMappedFiles() {
  for (const Mapping &M : listMappings())
    if (M.Shared && M.Writable && !std::strstr(M.Name, "/memfd:") &&
        std::strncmp(M.Name, "/dev/zero", sizeof("/dev/zero") - 1) != 0)
      mprotect(pointerTo<void>(M.Addresses.Start), M.Addresses.Size, PROT_READ);
}

void raiseGuard(Guard Which) {
  if (Box->Guarded != Which)
    return;
  // What start-up code has written is the user's own doing.
  std::fflush(nullptr);
  protectMappedFiles();
  Filter Rules(Which == Guard::Whole ? SECCOMP_RET_ERRNO | EPERM
                                     : SECCOMP_RET_TRAP);
  for (int Call : Harmless)
    Rules.answer(Call, SECCOMP_RET_ALLOW);
  allowReading(Rules);
  allowOwnAffairs(Rules);
  if (!Rules.install())
    std::abort();
}

} // namespace jitbench::executor
