// Names for the addresses of a linked program.

#include "jitbench/JIT/ExecutorProcess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace jitbench {

const Executor::Function *Executor::functionAt(uint64_t Address) const {
  auto Found = find_if(Functions, [&](const Function &F) {
    return F.Addresses.contains(Address);
  });
  return Found == Functions.end() ? nullptr : &*Found;
}

std::vector<std::vector<SourceFrame>>
Executor::framesAt(ArrayRef<uint64_t> Addresses) const {
  std::vector<std::unique_ptr<object::ObjectFile>> Objects(Placed.size());
  std::vector<std::unique_ptr<DWARFContext>> Contexts(Placed.size());
  std::vector<std::vector<SourceFrame>> All(Addresses.size());
  for (auto [Address, Frames] : zip(Addresses, All)) {
    const Function *Found = functionAt(Address);
    if (!Found)
      continue;
    std::unique_ptr<DWARFContext> &Context = Contexts[Found->Object];
    if (!Context && !errorToBool(object::ObjectFile::createObjectFile(
                                     MemoryBufferRef(Placed[Found->Object], ""))
                                     .moveInto(Objects[Found->Object])))
      Context = DWARFContext::create(*Objects[Found->Object]);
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

std::vector<SourceFrame> libraryFramesAt(int Pid,
                                         ArrayRef<uint64_t> Addresses) {
  std::vector<SourceFrame> All(Addresses.size());
  auto Maps = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps");
  StringMap<uint64_t> Bases;
  for (StringRef Line : split(Maps ? (*Maps)->getBuffer() : "", '\n')) {
    // A line is "start-end mode offset device inode path".
    uint64_t Start = 0, End = 0;
    StringRef Path = Line.substr(Line.find_first_of("/["));
    if (Path.empty() || Line.consumeInteger(16, Start) ||
        !Line.consume_front("-") || Line.consumeInteger(16, End))
      continue;
    uint64_t Base = Bases.try_emplace(Path, Start).first->second;
    std::map<uint64_t, SourceFrame *> Within;
    for (auto [Address, Frame] : zip(Addresses, All))
      if (Address >= Start && Address < End)
        (Within[Address - Base] = &Frame)->File = sys::path::filename(Path);
    auto File =
        Within.empty()
            ? std::nullopt
            : expectedToOptional(object::ObjectFile::createObjectFile(Path));
    if (const auto *Library =
            File ? dyn_cast<object::ELFObjectFileBase>(File->getBinary())
                 : nullptr)
      for (const object::ELFSymbolRef &S :
           Library->getDynamicSymbolIterators()) {
        uint64_t First = expectedToOptional(S.getValue()).value_or(0);
        StringRef Name = expectedToOptional(S.getName()).value_or("");
        // Of several names for one function, the shortest is the usual one.
        for (auto It = Within.lower_bound(First);
             It != Within.lower_bound(First + S.getSize()); ++It)
          if (It->second->Function.empty() ||
              Name.size() < It->second->Function.size())
            It->second->Function = Name;
      }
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
