// The program's memory: where it lies, what calls do to it, and putting it
// back.

#ifndef JITBENCH_EXECUTOR_MEMORY_H
#define JITBENCH_EXECUTOR_MEMORY_H

#include "Loader/Loader.h"
#include <algorithm>
#include <cstdlib>

namespace jitbench::executor {

/// An array that grows outside the heap. Only the pages in use take memory.
template <typename T, size_t Limit = 1 << 22> class List {
public:
  /// False if it is full.
  bool add(const T &Item) {
    if (!Items)
      Items = static_cast<T *>(mapPages(Limit * sizeof(T)));
    if (!Items || Count == Limit)
      return false;
    Items[Count++] = Item;
    return true;
  }
  void clear() { Count = 0; }
  void truncate(size_t Kept) { Count = Kept; }
  size_t size() const { return Count; }
  T *begin() const { return Items; }
  T *end() const { return Items + Count; }

private:
  T *Items = nullptr;
  size_t Count = 0;
};

/// Joins \p Next to the last of \p Runs, if it follows that directly.
inline bool append(List<Range> &Runs, Range Next) {
  if (!Runs.size() || Runs.end()[-1].end() != Next.Start)
    return Runs.add(Next);
  Runs.end()[-1].Size += Next.Size;
  return true;
}

// Mappings.cpp

struct Mapping {
  Range Addresses;
  bool Readable, Writable, Executable, Shared, HasFile;
  const char *Name;
};
/// In order, and valid until the next call.
std::span<const Mapping> listMappings();

/// Shared is a page that another process or address has too, as the page of
/// zeros is.
enum class PageState { Absent, Shared, Exclusive };

class PageMap {
public:
  PageMap();
  ~PageMap() { close(FD); }
  PageMap(const PageMap &) = delete;
  PageMap &operator=(const PageMap &) = delete;

  /// Calls \p Visit with the part of \p Whole in each page, and its state.
  template <typename Function> void forEach(Range Whole, Function Visit) const {
    uint64_t Page = getpagesize();
    for (uint64_t At = Whole.Start; At < Whole.end();)
      for (PageState State : statesFrom(At, Whole.end())) {
        uint64_t End = std::min((At & -Page) + Page, Whole.end());
        Visit(Range{At, End - At}, State);
        At = End;
      }
  }

private:
  /// Of as many of those pages as one read gives.
  std::span<const PageState> statesFrom(uint64_t Start, uint64_t End) const;

  int FD;
};

/// Memory that the program can write, and the executor does not own.
struct Region {
  /// Variables include thread-local ones and the shared inputs, and the heap
  /// all else that no file backs.
  enum Owner { Variables, Heap, Library, Executor };
  Range Addresses;
  Owner Whose;
  bool HasFile;
};
/// In order, and valid until the next call.
std::span<const Region> listRegions();

// Snapshot.cpp

/// A region, and what it held before the first call.
struct SavedRegion : Region {
  /// Each is as long as the region, and zeros where nothing was saved. Marked
  /// is for findChanges().
  char *Saved, *Marked;
  /// For each page: whether Saved has it, and whether Marked has.
  bool *IsSaved, *IsMarked;

  size_t pageOf(uint64_t Address) const {
    return Address / getpagesize() - Addresses.Start / getpagesize();
  }
};

/// Takes the heap's free blocks out of use, so that what they still hold does
/// not pass for data, and all that calls allocate counts as growth.
void dropFreeBlocks();
void takeSnapshot();
/// Empty if there is none, or the program has too much memory.
std::span<const SavedRegion> snapshot();
bool isSnapshot(uint64_t Address);
/// What heapInUse() gave then.
size_t heapInSnapshot();
void restoreSnapshot(const Procedure &How);

// State.cpp

/// The stack that the harness keeps them on.
extern Range SharedInputs;
/// The program's, in the first thread.
Range threadLocals();
uint64_t hashOf(Range Memory, uint64_t Hash);
/// Of those, the variables and the heap. Zero if they are too large to read.
uint64_t hashState();

// Blocks.cpp

struct HeapBlock {
  Range Addresses;
  /// When it was last reached, and as the how-manieth block then.
  uint32_t Round = 0, Number = 0;
};
/// The stand-in for \p Name that keeps the list of blocks, or zero.
uint64_t trackingAllocator(const char *Name);
/// Brings blockAt() up to date.
void sortBlocks();
/// The block that \p Address lies in or at the end of, or null.
HeapBlock *blockAt(uint64_t Address);

// Reach.cpp

/// Memory that has the same name in every process.
struct Landmark {
  Range Addresses;
  uint64_t Name;
};
void addLandmark(Landmark Known);
/// From now on, no block has been reached.
void beginReaching();
/// False if \p Block had been reached already.
bool reachFirst(HeapBlock &Block);
/// Of \p Root and of the blocks that it is the first to reach.
uint64_t hashReachable(Range Root);
/// The string at \p Address with its NUL, if that is among the constants.
Range constantText(uint64_t Address);
/// Of the variables of the shared libraries that values::Plan lists.
uint64_t hashLibraries(const char *Names);

// Changes.cpp

Changes findChanges();
void putBulkBack();
/// Of the pages of the program's variables that are in use.
uint64_t hashVariables();

} // namespace jitbench::executor

#endif
