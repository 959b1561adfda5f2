// Names for the addresses of a linked program.

#include "ExecutorProcess.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace jitbench {

const Executor::Function *Executor::functionAt(uint64_t Address) const {
  auto Found = find_if(Functions, [&](const Function &F) {
    return F.Addresses.contains(Address);
  });
  return Found == Functions.end() ? nullptr : &*Found;
}

std::vector<std::string> Executor::symbolize(uint64_t Address) const {
  const Function *Found = functionAt(Address);
  if (!Found)
    return {};

  std::vector<std::string> Frames;
  if (auto Object = expectedToOptional(object::ObjectFile::createObjectFile(
          MemoryBufferRef(Placed[Found->Object], "")))) {
    DIInliningInfo Inlined =
        DWARFContext::create(**Object)->getInliningInfoForAddress(
            {Address, Found->Section},
            {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
             DINameKind::LinkageName});
    for (unsigned I = 0; I < Inlined.getNumberOfFrames(); ++I) {
      const DILineInfo &Line = Inlined.getFrame(I);
      bool Outermost = I + 1 == Inlined.getNumberOfFrames();
      std::string Text = demangle(Outermost ? Found->Name : Line.FunctionName);
      if (Line.Line)
        Text += " at " + Line.FileName + ":" + std::to_string(Line.Line) + ":" +
                std::to_string(Line.Column);
      Frames.push_back(Text);
    }
  }
  if (Frames.empty())
    Frames.push_back(demangle(Found->Name));
  return Frames;
}

void Executor::writePerfMap(int Pid) const {
  // perf files inherited memory under the process that mapped it.
  for (int Owner : {Pid, Process->Pid}) {
    std::string Path = "/tmp/perf-" + std::to_string(Owner) + ".map";
    consumeError(writeToOutput(Path, [&](raw_ostream &Map) {
      for (const Function &F : Functions)
        Map << format("%llx %llx ", F.Addresses.Start, F.Addresses.Size)
            << demangle(F.Name) << '\n';
      return Error::success();
    }));
  }
}

} // namespace jitbench
