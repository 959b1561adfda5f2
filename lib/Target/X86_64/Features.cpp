// Which extension an instruction belongs to. LLVM keeps that for instruction
// selection only, so it is read from the encoding and the opcode's name.

#include "X86_64.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

namespace {

enum Encoding { Legacy = 1, VEX = 2, EVEX = 4, XOP = 8, Any = 15 };

struct Extension {
  StringLiteral Feature;
  unsigned Encodings;
  /// Matches the start of the opcode's name.
  StringLiteral Opcodes;
};

} // namespace

constexpr Extension Extensions[] = {
    {"tbm", XOP, "BLC|BLS|BEXTR|T1M|TZM"},
    {"lwp", XOP, ".?LWP"},
    {"xop", XOP | VEX, "VPERMIL2"},
    {"xop", XOP, "V"},
    {"fma4", VEX, "VFN?M(ADD|SUB)+[PS][SD]4"},
    {"amx-bf16", Any, "TDPBF16"},
    {"amx-fp16", Any, "TDPFP16"},
    {"amx-int8", Any, "TDPB[SU]"},
    {"amx-tile", Any, "TILE|..TILECFG|TDP|TCMM"},
    {"avx10.2", EVEX,
     "VMINMAX|VU?COMX|VCVT.*(HF8|BF8|IBS|IUBS)|V(ADD|SUB|MUL|DIV|M..|CMP|SQRT|"
     "F.*)BF16|VPDP(BS|BUU|WU|WSU)"},
    {"avx512fp16", EVEX, "VCVTP[HS]2P[HS]X|VMOVW"},

    {"avx512fp16", EVEX,
     "V[^PC].*[PS]HZ|VCMP[PS]H|VCOMISH|VCVT.*(SH|[DQW]2PH|PH2[DQUW]|PH2PD)"},
    {"avx512bf16", EVEX, "VDPBF16|VCVTNE"},
    {"avx512vp2intersect", EVEX, "VP2INTERSECT"},
    {"avx512vnni", EVEX, "VPDP"},
    {"avx512ifma", EVEX, "VPMADD52"},
    {"avx512vbmi2", EVEX, "VP(COMPRESS|EXPAND)[BW]|VPSH[LR]D"},
    {"avx512vbmi", EVEX, "VPERM([IT]2)?B|VPMULTISHIFT"},
    {"avx512bitalg", EVEX, "VPOPCNT[BW]|VPSHUFBIT"},
    {"avx512vpopcntdq", EVEX, "VPOPCNT"},
    {"avx512cd", EVEX, "VPCONFLICT|VPLZCNT|VPBROADCASTM"},
    {"avx512f", VEX, "K"},
    {"avxvnniint8", VEX, "VPDPB(S|UU)"},
    {"avxvnniint16", VEX, "VPDPW(U|SU)"},
    {"avxvnni", VEX, "VPDP"},
    {"avxifma", VEX, "VPMADD52"},
    {"avxneconvert", VEX, "VCVTNE|VBCSTNE"},
    {"sha512", VEX, "VSHA512"},
    {"sm3", VEX, "VSM3"},
    {"sm4", Any, "VSM4"},
    {"gfni", Any, "V?GF2P8"},
    {"vaes", Any, "VAES.*[YZ]"},
    {"vpclmulqdq", Any, "VPCLMULQDQ[YZ]"},
    {"kl", Legacy, "AES.*KL|ENCODEKEY|LOADIWKEY"},
    {"aes", Any, "V?AES"},
    {"pclmul", Any, "V?PCLMUL"},
    {"sha", Legacy, "SHA(1|256)"},
    {"fma", VEX, "VFN?M"},
    {"f16c", VEX, "VCVTP[HS]2P[HS]"},
    {"bmi2", VEX, "BZHI|MULX|PDEP|PEXT|RORX|S[AH][LR]X"},
    {"bmi", VEX, "ANDN[36]|BEXTR|BLS"},
    {"cmpccxadd", Any, "CMPCCXADD"},
    {"avx2", VEX, "VP.*Y|VPBROADCAST|VP?GATHER|V.*I128"},
    {"avx", VEX, "V"},
    {"avx512f", EVEX, "V"},
    {"avx512vl", EVEX, "V.*Z(128|256)"},
    {"egpr", EVEX, "[^V]"},
    {"sse4a", Legacy, "EXTRQ|INSERTQ|MOVNTS[SD]"},
    {"adx", Legacy, "AD[CO]X"},
    {"rtm", Legacy, "XBEGIN|XEND|XABORT|XTEST"},
    {"waitpkg", Legacy, "TPAUSE|UMONITOR|UMWAIT"},
    {"mwaitx", Legacy, "MONITORX|MWAITX"},
    {"raoint", Legacy, "AADD|AAND|AOR|AXOR"},
    {"enqcmd", Legacy, "ENQCMD"},
    {"uintr", Legacy, "CLUI|STUI|TESTUI|SENDUIPI"},
    {"rdrnd", Legacy, "RDRAND"}};

/// These have an instruction of their own name.
constexpr StringLiteral Namesakes[] = {
    "clflushopt", "clwb",      "clzero",  "crc32",  "hreset",
    "movbe",      "movdir64b", "movdiri", "movrs",  "popcnt",
    "ptwrite",    "rdpid",     "rdpru",   "rdseed", "serialize"};

ArrayRef<StringLiteral> X86Target::helpfulFeatures() const {
  static constexpr StringLiteral All[] = {"popcnt", "sse4.1", "avx",
                                          "lzcnt",  "bmi",    "bmi2",
                                          "fma",    "avx2",   "avx512bw"};
  return All;
}

SmallVector<StringRef> X86Target::featuresFor(StringRef Opcode,
                                              ArrayRef<uint8_t> Bytes) const {
  constexpr uint8_t LongVEX = 0xc4, ShortVEX = 0xc5, EVEXPrefix = 0x62,
                    XOPPrefix = 0x8f, REX2 = 0xd5;
  constexpr StringLiteral Overrides = "\x26\x2e\x36\x3e\x64\x65\x67";
  uint8_t First = Bytes
                      .drop_while([&](uint8_t Byte) {
                        return Overrides.contains(static_cast<char>(Byte));
                      })
                      .front();
  Encoding Own = First == LongVEX || First == ShortVEX ? VEX
                 : First == EVEXPrefix                 ? EVEX
                 : First == XOPPrefix                  ? XOP
                                                       : Legacy;

  SmallVector<StringRef> Needed;
  if (First == REX2)
    Needed.push_back("egpr");
  for (const Extension &E : Extensions)
    if (E.Encodings & Own &&
        Regex(("^(" + E.Opcodes + ")").str()).match(Opcode))
      Needed.push_back(E.Feature);
  for (StringRef Feature : Namesakes)
    if (Opcode.starts_with_insensitive(Feature))
      Needed.push_back(Feature);
  return Needed;
}

} // namespace jitbench
