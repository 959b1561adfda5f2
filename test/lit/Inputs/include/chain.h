// The text of one multiplication that waits for the one before, for asm statements.
// lit puts this folder on the include path.
#ifdef __aarch64__
#define MULTIPLY_R11 "mul w11, w11, w11\n"
#define MULTIPLY_FIRST "mul %w0, %w0, %w0\n"
#else
#define MULTIPLY_R11 "imul %%r11d, %%r11d\n"
#define MULTIPLY_FIRST "imul %k0, %k0\n"
#endif
