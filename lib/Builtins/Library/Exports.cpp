// The math functions, from libclc.
#define EXPORT extern "C" [[clang::always_inline]]
float acos(float);
EXPORT float __weft_acos_f32(float X) { return acos(X); }
float acosh(float);
EXPORT float __weft_acosh_f32(float X) { return acosh(X); }
float acospi(float);
EXPORT float __weft_acospi_f32(float X) { return acospi(X); }
float asin(float);
EXPORT float __weft_asin_f32(float X) { return asin(X); }
float asinh(float);
EXPORT float __weft_asinh_f32(float X) { return asinh(X); }
float asinpi(float);
EXPORT float __weft_asinpi_f32(float X) { return asinpi(X); }
float atan(float);
EXPORT float __weft_atan_f32(float X) { return atan(X); }
float atanh(float);
EXPORT float __weft_atanh_f32(float X) { return atanh(X); }
float atanpi(float);
EXPORT float __weft_atanpi_f32(float X) { return atanpi(X); }
float cbrt(float);
EXPORT float __weft_cbrt_f32(float X) { return cbrt(X); }
float cos(float);
EXPORT float __weft_cos_f32(float X) { return cos(X); }
float cosh(float);
EXPORT float __weft_cosh_f32(float X) { return cosh(X); }
float cospi(float);
EXPORT float __weft_cospi_f32(float X) { return cospi(X); }
float erf(float);
EXPORT float __weft_erf_f32(float X) { return erf(X); }
float erfc(float);
EXPORT float __weft_erfc_f32(float X) { return erfc(X); }
float exp(float);
EXPORT float __weft_exp_f32(float X) { return exp(X); }
float exp10(float);
EXPORT float __weft_exp10_f32(float X) { return exp10(X); }
float exp2(float);
EXPORT float __weft_exp2_f32(float X) { return exp2(X); }
float expm1(float);
EXPORT float __weft_expm1_f32(float X) { return expm1(X); }
float lgamma(float);
EXPORT float __weft_lgamma_f32(float X) { return lgamma(X); }
float log(float);
EXPORT float __weft_log_f32(float X) { return log(X); }
float log10(float);
EXPORT float __weft_log10_f32(float X) { return log10(X); }
float log1p(float);
EXPORT float __weft_log1p_f32(float X) { return log1p(X); }
float log2(float);
EXPORT float __weft_log2_f32(float X) { return log2(X); }
float logb(float);
EXPORT float __weft_logb_f32(float X) { return logb(X); }
float sin(float);
EXPORT float __weft_sin_f32(float X) { return sin(X); }
float sinh(float);
EXPORT float __weft_sinh_f32(float X) { return sinh(X); }
float sinpi(float);
EXPORT float __weft_sinpi_f32(float X) { return sinpi(X); }
float tan(float);
EXPORT float __weft_tan_f32(float X) { return tan(X); }
float tanh(float);
EXPORT float __weft_tanh_f32(float X) { return tanh(X); }
float tanpi(float);
EXPORT float __weft_tanpi_f32(float X) { return tanpi(X); }
float tgamma(float);
EXPORT float __weft_tgamma_f32(float X) { return tgamma(X); }
float atan2(float, float);
EXPORT float __weft_atan2_f32(float X, float Y) { return atan2(X, Y); }
float atan2pi(float, float);
EXPORT float __weft_atan2pi_f32(float X, float Y) { return atan2pi(X, Y); }
float fdim(float, float);
EXPORT float __weft_fdim_f32(float X, float Y) { return fdim(X, Y); }
float fmod(float, float);
EXPORT float __weft_fmod_f32(float X, float Y) { return fmod(X, Y); }
float maxmag(float, float);
EXPORT float __weft_maxmag_f32(float X, float Y) { return maxmag(X, Y); }
float minmag(float, float);
EXPORT float __weft_minmag_f32(float X, float Y) { return minmag(X, Y); }
float nextafter(float, float);
EXPORT float __weft_nextafter_f32(float X, float Y) { return nextafter(X, Y); }
float pow(float, float);
EXPORT float __weft_pow_f32(float X, float Y) { return pow(X, Y); }
float powr(float, float);
EXPORT float __weft_powr_f32(float X, float Y) { return powr(X, Y); }
float remainder(float, float);
EXPORT float __weft_remainder_f32(float X, float Y) { return remainder(X, Y); }
double acos(double);
EXPORT double __weft_acos_f64(double X) { return acos(X); }
double acosh(double);
EXPORT double __weft_acosh_f64(double X) { return acosh(X); }
double acospi(double);
EXPORT double __weft_acospi_f64(double X) { return acospi(X); }
double asin(double);
EXPORT double __weft_asin_f64(double X) { return asin(X); }
double asinh(double);
EXPORT double __weft_asinh_f64(double X) { return asinh(X); }
double asinpi(double);
EXPORT double __weft_asinpi_f64(double X) { return asinpi(X); }
double atan(double);
EXPORT double __weft_atan_f64(double X) { return atan(X); }
double atanh(double);
EXPORT double __weft_atanh_f64(double X) { return atanh(X); }
double atanpi(double);
EXPORT double __weft_atanpi_f64(double X) { return atanpi(X); }
double cbrt(double);
EXPORT double __weft_cbrt_f64(double X) { return cbrt(X); }
double cos(double);
EXPORT double __weft_cos_f64(double X) { return cos(X); }
double cosh(double);
EXPORT double __weft_cosh_f64(double X) { return cosh(X); }
double cospi(double);
EXPORT double __weft_cospi_f64(double X) { return cospi(X); }
double erf(double);
EXPORT double __weft_erf_f64(double X) { return erf(X); }
double erfc(double);
EXPORT double __weft_erfc_f64(double X) { return erfc(X); }
double exp(double);
EXPORT double __weft_exp_f64(double X) { return exp(X); }
double exp10(double);
EXPORT double __weft_exp10_f64(double X) { return exp10(X); }
double exp2(double);
EXPORT double __weft_exp2_f64(double X) { return exp2(X); }
double expm1(double);
EXPORT double __weft_expm1_f64(double X) { return expm1(X); }
double lgamma(double);
EXPORT double __weft_lgamma_f64(double X) { return lgamma(X); }
double log(double);
EXPORT double __weft_log_f64(double X) { return log(X); }
double log10(double);
EXPORT double __weft_log10_f64(double X) { return log10(X); }
double log1p(double);
EXPORT double __weft_log1p_f64(double X) { return log1p(X); }
double log2(double);
EXPORT double __weft_log2_f64(double X) { return log2(X); }
double logb(double);
EXPORT double __weft_logb_f64(double X) { return logb(X); }
double sin(double);
EXPORT double __weft_sin_f64(double X) { return sin(X); }
double sinh(double);
EXPORT double __weft_sinh_f64(double X) { return sinh(X); }
double sinpi(double);
EXPORT double __weft_sinpi_f64(double X) { return sinpi(X); }
double tan(double);
EXPORT double __weft_tan_f64(double X) { return tan(X); }
double tanh(double);
EXPORT double __weft_tanh_f64(double X) { return tanh(X); }
double tanpi(double);
EXPORT double __weft_tanpi_f64(double X) { return tanpi(X); }
double tgamma(double);
EXPORT double __weft_tgamma_f64(double X) { return tgamma(X); }
double atan2(double, double);
EXPORT double __weft_atan2_f64(double X, double Y) { return atan2(X, Y); }
double atan2pi(double, double);
EXPORT double __weft_atan2pi_f64(double X, double Y) { return atan2pi(X, Y); }
double fdim(double, double);
EXPORT double __weft_fdim_f64(double X, double Y) { return fdim(X, Y); }
double fmod(double, double);
EXPORT double __weft_fmod_f64(double X, double Y) { return fmod(X, Y); }
double maxmag(double, double);
EXPORT double __weft_maxmag_f64(double X, double Y) { return maxmag(X, Y); }
double minmag(double, double);
EXPORT double __weft_minmag_f64(double X, double Y) { return minmag(X, Y); }
double nextafter(double, double);
EXPORT double __weft_nextafter_f64(double X, double Y) {
  return nextafter(X, Y);
}
double pow(double, double);
EXPORT double __weft_pow_f64(double X, double Y) { return pow(X, Y); }
double powr(double, double);
EXPORT double __weft_powr_f64(double X, double Y) { return powr(X, Y); }
double remainder(double, double);
EXPORT double __weft_remainder_f64(double X, double Y) {
  return remainder(X, Y);
}
EXPORT float __weft_native_sin_f32(float X) { return sin(X); }
EXPORT float __weft_native_cos_f32(float X) { return cos(X); }
EXPORT float __weft_native_tan_f32(float X) { return tan(X); }
EXPORT float __weft_native_exp_f32(float X) { return exp(X); }
EXPORT float __weft_native_exp2_f32(float X) { return exp2(X); }
EXPORT float __weft_native_exp10_f32(float X) { return exp10(X); }
EXPORT float __weft_native_log_f32(float X) { return log(X); }
EXPORT float __weft_native_log2_f32(float X) { return log2(X); }
EXPORT float __weft_native_log10_f32(float X) { return log10(X); }
