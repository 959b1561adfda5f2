#include "jitbench/Support/Subprocess.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

MemoryFile::MemoryFile() : FD(memfd_create("jitbench", MFD_CLOEXEC)) {}
MemoryFile::~MemoryFile() { close(FD); }

std::string MemoryFile::path() const {
  return ("/proc/" + Twine(getpid()) + "/fd/" + Twine(FD)).str();
}

std::string MemoryFile::read() const {
  auto File = MemoryBuffer::getOpenFile(FD, "", -1, false);
  return File ? (*File)->getBuffer().str() : "";
}

void MemoryFile::write(StringRef Bytes) const {
  raw_fd_ostream(FD, false) << Bytes;
}

Expected<std::string> runProgram(ArrayRef<std::string> Command,
                                 bool WithErrors) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  if (!Path)
    return createStringError("cannot find the program '" + Command.front() +
                             "'");
  MemoryFile Output, Errors;
  std::string OutputPath = Output.path(), Problem;
  std::string ErrorPath = WithErrors ? OutputPath : Errors.path();
  SmallVector<StringRef> Arguments(Command.begin(), Command.end());
  if (!sys::ExecuteAndWait(
          *Path, Arguments, std::nullopt,
          {StringRef(), StringRef(OutputPath), StringRef(ErrorPath)}, 0, 0,
          &Problem))
    return Output.read();
  std::string Printed = (WithErrors ? Output : Errors).read();
  if (!Problem.empty() || Printed.empty())
    Printed +=
        Command.front() + " failed" + (Problem.empty() ? "" : ": ") + Problem;
  return createStringError(StringRef(Printed).rtrim());
}

double processorNs(bool OfChildren) {
  rusage Used = {};
  getrusage(OfChildren ? RUSAGE_CHILDREN : RUSAGE_SELF, &Used);
  return 1e9 * (Used.ru_utime.tv_sec + Used.ru_stime.tv_sec) +
         1e3 * (Used.ru_utime.tv_usec + Used.ru_stime.tv_usec);
}

} // namespace jitbench
