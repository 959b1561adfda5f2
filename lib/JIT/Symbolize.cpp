// Names for the addresses of a linked program.

#include "jitbench/JIT/ExecutorProcess.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Format.h"

#include <map>

using namespace llvm;

namespace jitbench {

const Executor::Function *Executor::functionAt(uint64_t Address) const {
  auto Found = find_if(Functions, [&](const Function &F) {
    return F.Addresses.contains(Address);
  });
  return Found == Functions.end() ? nullptr : &*Found;
}

struct Executor::DebugInfo {
  std::unique_ptr<object::ObjectFile> Object;
  std::unique_ptr<DWARFContext> Context;
};

std::vector<std::vector<SourceFrame>>
Executor::framesAt(ArrayRef<uint64_t> Addresses) const {

  std::vector<std::vector<SourceFrame>> All(Addresses.size());
  for (auto [Address, Frames] : zip(Addresses, All)) {
    const Function *Found = functionAt(Address);
    if (!Found)
      continue;
    std::shared_ptr<DebugInfo> &Own = Read[Found->Object];
    if (!Own)
      Own = std::make_shared<DebugInfo>();
    auto &[Object, Context] = *Own;
    if (!Context && !errorToBool(object::ObjectFile::createObjectFile(
                                     MemoryBufferRef(Placed[Found->Object], ""))
                                     .moveInto(Object)))
      Context = DWARFContext::create(*Object);
    DIInliningInfo Inlined =
        Context ? Context->getInliningInfoForAddress(
                      {Address, Found->Section},
                      {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
                       DINameKind::LinkageName})
                : DIInliningInfo();
    for (unsigned I = 0; I < Inlined.getNumberOfFrames(); ++I) {
      const DILineInfo &Line = Inlined.getFrame(I);
      Frames.push_back(
          {Line.FunctionName, Line.FileName, Line.Line, Line.Column});
    }
    Frames.resize(std::max<size_t>(Frames.size(), 1));
    Frames.back().Function = Found->Name;
  }
  return All;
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
