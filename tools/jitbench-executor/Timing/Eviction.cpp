// Flushes the program's data from the caches. Flushing by address reaches every
// level whatever its size, and leaves the code where it is.

#include "Memory/Memory.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/resource.h>
#include <utility>

namespace jitbench::executor {

/// Of pages that are present, and so can be flushed without a fault.
static List<Range> Runs;

static void listPages() {
  Runs.clear();
  PageMap Pages;
  for (const Mapping &M : listMappings())
    if (M.Readable && !M.Executable &&
        std::ranges::none_of(
            std::array{"[stack]", "[v", "/jitbench-executor",
                       "jitbench-mailboxes"},
            [&](const char *Own) { return std::strstr(M.Name, Own); }))
      Pages.forEach(M.Addresses, [](Range Page, PageState State) {
        if (State != PageState::Absent && !isSnapshot(Page.Start))
          append(Runs, Page);
      });
}

/// A new page comes by a fault, and one that goes changes the sizes.
static bool havePagesChanged() {
  static int Sizes;
  static uint64_t Known;
  if (!Sizes)
    Sizes = movedAside(open("/proc/self/statm", O_RDONLY));
  char Text[128] = {};
  rusage Usage = {};
  getrusage(RUSAGE_SELF, &Usage);
  uint64_t Now =
      hashOf({addressOf(Text), static_cast<uint64_t>(std::max<ssize_t>(
                                   pread(Sizes, Text, sizeof(Text), 0), 0))},
             Usage.ru_minflt + Usage.ru_majflt);
  return std::exchange(Known, Now) != Now;
}

[[gnu::noinline]] void evictData() {
  if (havePagesChanged())
    listPages();
  for (Range Each : Runs)
    target::flushFromCaches(Each.Start, Each.Size);
  // Inputs and their temporaries lie on the stack, beyond the executor's
  // frames.
  constexpr uint64_t OwnFrames = 256;
  uint64_t Above = addressOf(__builtin_frame_address(0)) + OwnFrames;
  target::flushFromCaches(Above, std::max(SharedInputs.end(), Above) - Above);
}

} // namespace jitbench::executor
