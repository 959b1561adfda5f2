// Has Clang's profile runtime write what it has counted. Its public functions
// either open a file, which a guard forbids, or leave out the targets of calls.

#include "Observers/Observers.h"
#include <span>

namespace jitbench::executor {

namespace {
/// These are the runtime's ProfDataIOVec and ProfDataWriter.
struct ProfilePiece {
  const void *Data;
  size_t ElementBytes, Elements;
  int IsPadding;
};
struct ProfileWriter {
  uint32_t (*Write)(ProfileWriter *, ProfilePiece *, uint32_t Count);
  int *FD;
};
} // namespace

static uint32_t writePieces(ProfileWriter *To, ProfilePiece *All,
                            uint32_t Count) {
  for (const ProfilePiece &Each : std::span(All, Count))
    if (size_t Size = Each.ElementBytes * Each.Elements; Each.Data)
      writeAll(*To->FD, Each.Data, Size);
    else
      while (Size--)
        writeAll(*To->FD, "", 1);
  return 0;
}

void reportTraining(int FD) {
  ProfileWriter Writer{writePieces, &FD};
  if (const Entries &At = Box->Harness; At.WriteProfile && At.ProfileValues)
    pointerTo<int(ProfileWriter *, void *, int)>(At.WriteProfile)(
        &Writer, pointerTo<void *()>(At.ProfileValues)(), 0);
}

} // namespace jitbench::executor
