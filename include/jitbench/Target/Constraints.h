// For asm statements in code that is compiled without the rest of jitbench.

#ifndef JITBENCH_TARGET_CONSTRAINTS_H
#define JITBENCH_TARGET_CONSTRAINTS_H

/// A register that holds a float or a double.
#ifdef __aarch64__
#define JITBENCH_FLOAT_REGISTER "w"
#else
#define JITBENCH_FLOAT_REGISTER "x"
#endif

#endif
