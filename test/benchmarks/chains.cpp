// Dependent chains of known cost: on x86-64, add takes 1 cycle and imul 3.
#define CHAIN(op, n)                                                           \
  asm volatile(".rept " #n "\n" #op " %%r11, %%r11\n .endr" ::: "r11", "cc")

void c0() {}
void c1() { CHAIN(add, 1); }
void c2() { CHAIN(add, 2); }
void c3() { CHAIN(imul, 1); }
void c6() { CHAIN(imul, 2); }
void c12() { CHAIN(imul, 4); }
void c30() { CHAIN(imul, 10); }
void c300() { CHAIN(imul, 100); }
