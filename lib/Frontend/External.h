// Has another compiler do the work of a job.

#ifndef JITBENCH_LIB_FRONTEND_EXTERNAL_H
#define JITBENCH_LIB_FRONTEND_EXTERNAL_H

#include "Cache/Manifest.h"
#include "jitbench/Harness/IR.h"

namespace jitbench {

/// Makes \p Result's object, and its IR and remarks where the job wants them.
/// \p Harness follows the source; for IR, it is the whole module.
void compileExternal(const CompileJob &Job, const std::string &Harness,
                     RecordingFileSystem &Files, Unit &Result);

OptRunner runOpt;

} // namespace jitbench

#endif
