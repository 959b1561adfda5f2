// Ends the processes below one that adopts orphans, for jitbench and its
// executor alike.

#ifndef JITBENCH_ABI_DESCENDANTS_H
#define JITBENCH_ABI_DESCENDANTS_H

#include "jitbench/ABI/PerfEvent.h"
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dirent.h>
#include <sys/wait.h>

namespace jitbench {

inline pid_t parentOf(pid_t Pid) {
  char Path[32];
  std::snprintf(Path, sizeof(Path), "/proc/%d/stat", Pid);
  // The line reads "pid (name) S ppid ...".
  auto Text = readSmallFile(Path);
  const char *NameEnd = std::strrchr(Text.data(), ')');
  return NameEnd ? std::strtol(NameEnd + sizeof(") S"), nullptr, 10) : 0;
}

/// False if it finds none.
inline bool forEachChild(auto Visit) {
  bool Any = false;
  DIR *Processes = opendir("/proc");
  if (!Processes)
    return false;
  while (dirent *Entry = readdir(Processes))
    if (pid_t Pid = std::strtol(Entry->d_name, nullptr, 10);
        Pid > 0 && parentOf(Pid) == getpid()) {
      Visit(Pid);
      Any = true;
    }
  closedir(Processes);
  return Any;
}

inline void killAllDescendants() {
  // Each death hands the next generation over to this process.
  while (waitpid(-1, nullptr, WNOHANG) >= 0 && forEachChild([](pid_t Pid) {
           kill(-Pid, SIGKILL);
           kill(Pid, SIGKILL);
           waitpid(Pid, nullptr, 0);
         })) {
  }
}

} // namespace jitbench

#endif
