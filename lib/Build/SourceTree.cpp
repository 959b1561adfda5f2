#include "Revision.h"
#include "jitbench/Frontend/Subprocess.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

Revision::~Revision() {
  if (!Folder.empty())
    consumeError(errorCodeToError(sys::fs::remove_directories(Folder)));
}

Error Revision::checkOut(StringRef Given, StringRef Source) {
  Name = Given;
  std::string Beside = sys::path::parent_path(Source).str();
  Expected<std::string> Found =
      runProgram({"git", "-C", Beside, "rev-parse", "--show-toplevel"});
  if (!Found)
    return createStringError("--against=git:" + Name + ": " +
                             toString(Found.takeError()));
  Top = StringRef(*Found).rtrim('\n');
  Expected<std::string> Tree =
      runProgram({"git", "-C", Top, "rev-parse", "--verify", "--quiet",
                  "--end-of-options", Name + "^{tree}"});
  if (errorToBool(Tree.takeError()))
    return createStringError("--against: " + Top + " has no revision '" + Name +
                             "'");

  SmallString<128> Made;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("jitbench", Made))
    return createFileError(Made, Problem);
  Folder = Made.str();
  std::string Index = "GIT_INDEX_FILE=" + Folder + "/index";
  if (Error E = runProgram({"env", Index, "git", "-C", Top, "read-tree",
                            StringRef(*Tree).trim().str()})
                    .takeError())
    return E;
  return runProgram({"env", Index, "git", "-C", Top, "checkout-index", "--all",
                     "--prefix=" + Folder + "/tree/"})
      .takeError();
}

std::optional<std::string> Revision::counterpart(StringRef Path) const {
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real) ||
      !(Real == Top || Real.starts_with(Top + "/")))
    return std::nullopt;
  return Folder + "/tree" + Real.substr(Top.size()).str();
}

Error Revision::redirectSources(Recipe &R) const {
  for (Source &File : R.Sources) {
    std::optional<std::string> Old = counterpart(File.Path);
    if (Old && !sys::fs::exists(*Old) && &File == R.Sources.data())
      return createStringError("nothing to compare: revision " + Name +
                               " has no " + File.Path);
    if (Error E = Old && sys::fs::exists(*Old) ? readSource(*Old).moveInto(File)
                                               : Error::success())
      return E;
  }
  return Error::success();
}

void Revision::redirectFlags(Recipe &R) const {
  // What git does not hold, such as a build folder or a submodule, stays.
  auto Map = [&](StringRef Path) {
    std::string Old = counterpart(Path).value_or("");
    std::error_code Problem;
    return sys::fs::is_regular_file(Old) ||
                   sys::fs::directory_iterator(Old, Problem) !=
                       sys::fs::directory_iterator()
               ? Old
               : Path.str();
  };
  for (Flags &Common : R.Common)
    Common = mapPaths(Common, Map);
  R.How.Own = mapPaths(R.How.Own, Map);
}

Error Revision::checkHeaders(const Builds &All) const {
  for (const auto &B : All)
    for (const Unit &U : Folder.empty() || !B->From->VersionOf
                             ? ArrayRef<Unit>()
                             : ArrayRef(B->Units))
      for (const std::string &Header : U.Headers) {
        auto Old = MemoryBuffer::getFile(counterpart(Header).value_or("")),
             Read = MemoryBuffer::getFile(Header);
        if (Old && Read && (*Old)->getBuffer() != (*Read)->getBuffer())
          return createStringError(
              "--against: revision " + Name + " would be built with today's " +
              Header +
              "; reach that header through an -I folder that git tracks");
      }
  return Error::success();
}

std::string Revision::describe(StringRef Path) const {
  return !Folder.empty() && Path.consume_front(Folder + "/tree/")
             ? Name + ":" + Path.str()
             : Path.str();
}

} // namespace jitbench
