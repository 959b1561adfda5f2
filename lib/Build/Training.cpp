// The two builds of --pgo.

#include "jitbench/Build/Recipe.h"
#include "jitbench/Frontend/Toolchain.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"

using namespace llvm;

namespace jitbench {

Expected<Recipe> forTraining(Recipe R) {
  if (!R.How.Compiler.empty() || R.UsesClangProgram)
    return createStringError("--pgo needs the built-in compiler; for another, "
                             "record a profile and pass -fprofile-use");
  append_range(R.How.Own, Flags{"-Xclang", RecordsProfile});
  for (const char *Symbol : ProfileRuntime)
    R.Linking.push_back(std::string("-Wl,-u,") + Symbol);
  if (Error E = profileRuntime().moveInto(R.Linking.emplace_back()))
    return E;
  return R;
}

Expected<Recipe> withProfiles(Recipe R, ArrayRef<std::string> Recorded) {
  InstrProfWriter Merged;
  for (const std::string &Raw : Recorded) {
    auto Reader = InstrProfReader::create(MemoryBuffer::getMemBufferCopy(Raw));
    if (!Reader)
      return Reader.takeError();
    if (Error E = Merged.mergeProfileKind((*Reader)->getProfileKind()))
      return E;
    for (NamedInstrProfRecord &Each : **Reader)
      Merged.addRecord(std::move(Each), consumeError);
    if ((*Reader)->hasError())
      return (*Reader)->getError();
  }
  R.Profile = std::make_shared<MemoryFile>();
  R.Profile->write(Merged.writeBuffer()->getBuffer());
  R.How.Own.push_back("-fprofile-use=" + R.Profile->path());
  return R;
}

} // namespace jitbench
