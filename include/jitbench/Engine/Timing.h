// Measures each benchmark by itself.

#ifndef JITBENCH_LIB_DRIVER_MEASURING_H
#define JITBENCH_LIB_DRIVER_MEASURING_H

#include "Questions.h"

namespace jitbench {

/// Fills in Result and Known, but for those that an interruption leaves out.
void measure(llvm::MutableArrayRef<Subject> Subjects, const Questions &Posed,
             const Options &Asked, Launcher &Launch, ContentionMonitor &Core);

/// The complexity of each numeric sweep.
std::vector<Scaling> findScalings(llvm::ArrayRef<Subject> Subjects);

} // namespace jitbench

#endif
