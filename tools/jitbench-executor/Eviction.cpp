// Flushes the program's data from the caches. Flushing by address reaches every
// level whatever its size, and leaves the code where it is.

#include "Executor.h"
#include "jitbench/Target/Runtime.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/resource.h>
#include <utility>

namespace jitbench::executor {

/// Only the pages in use take memory.
constexpr size_t MaxRuns = 1 << 22, MaxMapBytes = 16 << 20;

/// Of pages that are present, and so can be flushed without a fault.
static Range *Runs;
static size_t RunCount;

static void addPresentPages(Range Mapping, int PageMap) {
  static uint64_t Entries[4096];
  uint64_t Page = getpagesize();
  for (uint64_t At = Mapping.Start; At < Mapping.end();) {
    size_t Count =
        std::min<uint64_t>(std::size(Entries), (Mapping.end() - At) / Page);
    if (pread(PageMap, Entries, Count * sizeof(uint64_t),
              static_cast<off_t>(At / Page * sizeof(uint64_t))) <= 0)
      std::abort();
    for (uint64_t Entry : std::span(Entries, Count)) {
      bool Present = Entry >> 63;
      if (Present && RunCount && Runs[RunCount - 1].end() == At)
        Runs[RunCount - 1].Size += Page;
      else if (Present && RunCount < MaxRuns)
        Runs[RunCount++] = {At, Page};
      At += Page;
    }
  }
}

static void listPages() {
  static char *Text;
  if (!Text) {
    Text = static_cast<char *>(mapPages(MaxMapBytes));
    Runs = static_cast<Range *>(mapPages(MaxRuns * sizeof(Range)));
  }
  int Maps = open("/proc/self/maps", O_RDONLY),
      PageMap = open("/proc/self/pagemap", O_RDONLY);
  size_t Size = 0;
  for (ssize_t More = 0;
       (More = read(Maps, Text + Size, MaxMapBytes - Size)) > 0;)
    Size += More;
  Text[Size] = '\0';

  // A line is "start-end rwxp offset device inode path".
  RunCount = 0;
  char *Rest = nullptr;
  for (char *Line = strtok_r(Text, "\n", &Rest); Line;
       Line = strtok_r(nullptr, "\n", &Rest)) {
    uint64_t Start = std::strtoull(Line, &Line, 16),
             End = std::strtoull(Line + 1, &Line, 16);
    if (Line[1] == 'r' && Line[3] != 'x' &&
        std::ranges::none_of(
            std::array{"[stack]", "[v", "/jitbench-executor",
                       "jitbench-mailboxes"},
            [&](const char *Own) { return std::strstr(Line, Own); }))
      addPresentPages({Start, End - Start}, PageMap);
  }
  close(Maps);
  close(PageMap);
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
  for (Range Each : std::span(Runs, RunCount))
    target::flushFromCaches(Each.Start, Each.Size);
  // Inputs and their temporaries lie on the stack, beyond the executor's
  // frames.
  constexpr uint64_t OwnFrames = 256;
  uint64_t Above = addressOf(__builtin_frame_address(0)) + OwnFrames;
  target::flushFromCaches(Above, std::max(SharedInputs.end(), Above) - Above);
}

} // namespace jitbench::executor
