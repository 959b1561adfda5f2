// The kernel's filter for system calls, for jitbench and its executor alike.

#ifndef JITBENCH_ABI_SECCOMP_H
#define JITBENCH_ABI_SECCOMP_H

#include <cerrno>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jitbench {

/// For all threads. Older kernels would otherwise turn on barriers against
/// speculation, which change a time.
inline bool installFilter(const sock_fprog *Filter) {
  return !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                  SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                  Filter);
}

/// A kernel that knows the flags gets as far as to miss the filter.
inline bool canInstallFilter() {
  return !installFilter(nullptr) && errno == EFAULT;
}

} // namespace jitbench

#endif
