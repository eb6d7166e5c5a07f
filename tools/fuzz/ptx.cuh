// Inline PTX, each piece beside what PTX's manual says of it in plain C++. Weft
// gets the assembly, and the oracle the C++. A form makes a word of three.

// clang-format off
#define PTX_FORMS(X)                                                           \
  X(add_sat, "add.sat.s32 %0, %1, %2;", ptx_clamp((long)(int)a + (int)b, -0x80000000l, 0x7fffffff)) \
  X(mad_hi, "mad.hi.s32 %0, %1, %2, %3;", ((long)(int)a * (int)b >> 32) + c)   \
  X(mad_wide, "{ .reg .u64 w; .reg .u32 l; mov.b64 w, {%3, %1}; mad.wide.u32 w, %1, %2, w; mov.b64 {l, %0}, w; }", \
    ((ulong)a * b + ptx_join(c, a)) >> 32)                                     \
  X(mul_hi64, "{ .reg .s64 x<2>; mov.b64 x0, {%1, %2}; mov.b64 x1, {%3, %1}; mul.hi.s64 x0, x0, x1; shr.u64 x0, x0, 17; cvt.u32.u64 %0, x0; }", \
    (__int128)(long)ptx_join(a, b) * (long)ptx_join(c, a) >> 81)               \
  X(mad24, "mad24.hi.s32 %0, %1, %2, %3;", (ptx_field(a, 0, 24, 1) * ptx_field(b, 0, 24, 1) >> 16) + c) \
  X(sad, "sad.s32 %0, %1, %2, %3;", c + ((int)a < (int)b ? b - a : a - b))     \
  X(add_chain, "{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %2, %3; addc.u32 %0, t, 0; }", \
    (ulong)b + c + (a + b < a) + (((ulong)b + c + (a + b < a)) >> 32))         \
  X(sub_chain, "{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %2, %3; subc.u32 %0, t, 0; }", \
    b - c - (a < b) - ((ulong)b < (ulong)c + (a < b)))                         \
  X(mad_chain, "{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 5; }", \
    (((ulong)a * b + c) >> 32) + 5)                                            \
  X(bfe_u, "{ .reg .u32 s, n; and.b32 s, %2, 63; and.b32 n, %3, 63; bfe.u32 %0, %1, s, n; }", ptx_field(a, b & 63, c & 63, 0)) \
  X(bfe_s, "bfe.s32 %0, %1, %2, %3;", ptx_field(a, b & 255, c & 255, 1))       \
  X(bfi, "bfi.b32 %0, %1, %2, %3, 9;",                                         \
    (c & 255) > 31 ? b : (b & ~(511u << (c & 31))) | (a & 511) << (c & 31))    \
  X(bfind, "bfind.s32 %0, %1;", ptx_top_bit((int)a < 0 ? ~a : a))              \
  X(bmsk, "bmsk.wrap.b32 %0, %1, %2;", ((1ul << b % 32) - 1) << a % 32)        \
  X(szext, "szext.clamp.s32 %0, %1, %2;", ptx_field(a, 0, b < 32 ? b : 32, 1)) \
  X(lop3, "lop3.b32 %0, %1, %2, %3, (0xf0 & ~0xcc | 0xaa ^ 0xf0) & 255;", (a & ~b) | (c ^ a)) \
  X(lop3_not, "lop3.b32 %0, %1, %2, %3, 0x17;", ~((a & b) | (b & c) | (a & c))) \
  X(shifts, "{ .reg .b32 t; shr.s32 t, %1, %2; shl.b32 %0, t, %3; }",          \
    c > 31 ? 0 : (uint)((int)a >> (b > 31 ? 31 : b)) << c)                     \
  X(shf, "shf.r.clamp.b32 %0, %1, %2, %3;", ptx_join(a, b) >> (c > 32 ? 32 : c)) \
  X(prmt, "prmt.b32 %0, %1, %2, %3;", ptx_permute(ptx_join(a, b), c))          \
  X(prmt_f4e, "prmt.b32.f4e %0, %1, %2, %3;", ptx_join(a, b) >> c % 4 * 8)     \
  X(dp2a, "dp2a.hi.s32.u32 %0, %1, %2, %3;",                                   \
    c + (short)a * (long)(uchar)(b >> 16) + (short)(a >> 16) * (long)(b >> 24)) \
  X(vshr, "vshr.u32.u32.u32.clamp.add %0, %1, %2.b1, %3;", ((uchar)(b >> 8) > 31 ? 0 : a >> (uchar)(b >> 8)) + c) \
  X(vsub2, "vsub2.s32.s32.s32.sat %0, %1, %2, %3;",                            \
    (ushort)ptx_clamp((short)a - (short)b, -32768, 32767) |                    \
        (uint)ptx_clamp((short)(a >> 16) - (short)(b >> 16), -32768, 32767) << 16) \
  X(narrow, "{ .reg .s16 h; cvt.sat.s16.u32 h, %1; mul.wide.s16 %0, h, -3; }", (a > 32767 ? 32767 : a) * -3) \
  X(to_byte, "{ .reg .f32 f; cvt.rn.f32.s32 f, %1; mul.f32 f, f, 0.25; cvt.rmi.sat.s8.f32 %0, f; }", \
    ptx_clamp((int)a >> 2, -128, 127))                                         \
  X(guards, "{ .reg .pred p, q; mov.u32 %0, %3; setp.lt.s32 p|q, %1, %2; @p add.u32 %0, %0, %1; " \
            "setp.hs.xor.u32 p, %2, %3, !q; @!p not.b32 %0, %0; }",            \
    ((int)a < (int)b ? c + a : c) ^ ((b >= c) == ((int)a < (int)b) ? ~0u : 0)) \
  X(loop, "{ .reg .pred p; .reg .u32 n; and.b32 n, %1, 7; mov.u32 %0, %2; again: setp.eq.u32 p, n, 0; @p bra done; " \
          "add.u32 %0, %0, %3; sub.u32 n, n, 1; bra again; done: }",           \
    b + a % 8 * c)
// clang-format on

#ifdef __CUDACC__
#define PTX_MODEL static inline __host__
#else
#define PTX_MODEL static inline
#endif

PTX_MODEL ulong ptx_join(uint low, uint high) { return (ulong)high << 32 | low; }

PTX_MODEL long ptx_clamp(long x, long least, long most) {
  return x < least ? least : x > most ? most : x;
}

PTX_MODEL int ptx_top_bit(uint x) { return x ? 1 + ptx_top_bit(x >> 1) : -1; }

PTX_MODEL long ptx_field(uint x, uint start, uint length, int is_signed) {
  uint last = start + length - 1, field = 0;
  uint sign = is_signed && length ? x >> (last < 31 ? last : 31) & 1 : 0;
  for (uint i = 0; i < 32; ++i)
    field |= (i < length && start + i < 32 ? x >> (start + i) & 1 : sign) << i;
  return (int)field;
}

PTX_MODEL uint ptx_permute(ulong bytes, uint selectors) {
  uint result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    uint byte = bytes >> selectors % 8 * 8 & 255;
    result |= (selectors & 8 ? byte / 128 * 255 : byte) << 8 * i;
  }
  return result;
}

#ifdef __CUDACC__
#define PTX_DEFINE(name, text, ...)                                            \
  static inline __device__ uint ptx_##name(uint a, uint b, uint c) {           \
    uint result;                                                               \
    asm(text : "=r"(result) : "r"(a), "r"(b), "r"(c));                         \
    return result;                                                             \
  }
#else
#define PTX_DEFINE(name, text, ...)                                            \
  static inline uint ptx_##name(uint a, uint b, uint c) { return __VA_ARGS__; }
#endif
PTX_FORMS(PTX_DEFINE)
