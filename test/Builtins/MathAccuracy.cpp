//===- MathAccuracy.cpp - Math functions against a wider reference --------===//
//
//   weft-math-accuracy cpu|gpu float|double SAMPLES [FILTER [BUILD-OPTIONS]]
//
// Prints each function's worst error, and fails if one is out of bounds. The
// arguments are the pairs of edge values, and then seeded random ones.
//
//===----------------------------------------------------------------------===//

#include "MathCases.h"
#include <CL/cl.h>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

namespace {
template <typename T> struct Arguments {
  std::vector<T> X, Y;
  std::vector<int> N;
};

/// Runs one expression for each set of arguments.
class Device {
public:
  Device(cl_device_type Type, std::string Options);
  template <typename T>
  std::vector<T> evaluate(const char *Expression, Arguments<T> &Args);

private:
  cl_device_id Id = nullptr;
  cl_context Context;
  cl_command_queue Queue;
  std::string Options;
};
} // namespace

static void check(cl_int Status, const char *What) {
  if (Status == CL_SUCCESS)
    return;
  std::fprintf(stderr, "%s failed with %d\n", What, Status);
  std::exit(2);
}

Device::Device(cl_device_type Type, std::string Options)
    : Options(std::move(Options)) {
  cl_platform_id Platform;
  check(clGetPlatformIDs(1, &Platform, nullptr), "finding the platform");
  check(clGetDeviceIDs(Platform, Type, 1, &Id, nullptr), "finding the device");
  Context = clCreateContext(nullptr, 1, &Id, nullptr, nullptr, nullptr);
  Queue = clCreateCommandQueueWithProperties(Context, Id, nullptr, nullptr);
}

template <typename T>
std::vector<T> Device::evaluate(const char *Expression, Arguments<T> &Args) {
  std::string Source = std::string("typedef ") +
                       (sizeof(T) == 4 ? "float" : "double") + R"( T;
      // Weft has these for CUDA's sake.
      #define EXTRA T __attribute__((overloadable))
      EXTRA erfcx(T); EXTRA erfinv(T); EXTRA erfcinv(T); EXTRA normcdf(T);
      EXTRA normcdfinv(T); EXTRA rcbrt(T); EXTRA rhypot(T, T);
      kernel void k(global T *xs, global T *ys, global int *ns, global T *out) {
        size_t id = get_global_id(0);
        T x = xs[id], y = ys[id], t;
        int n = ns[id], i;
        out[id] = )" + Expression +
                       ";}";
  const char *Text = Source.c_str();
  cl_program Program =
      clCreateProgramWithSource(Context, 1, &Text, nullptr, nullptr);
  check(clBuildProgram(Program, 1, &Id, Options.c_str(), nullptr, nullptr),
        Expression);
  cl_kernel Kernel = clCreateKernel(Program, "k", nullptr);

  size_t Count = Args.X.size();
  std::vector<T> Results(Count);
  auto Share = [&](auto &Values) {
    return clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR,
                          Count * sizeof(Values[0]), Values.data(), nullptr);
  };
  cl_mem Buffers[] = {Share(Args.X), Share(Args.Y), Share(Args.N),
                      Share(Results)};
  for (cl_uint I = 0; I < 4; ++I)
    check(clSetKernelArg(Kernel, I, sizeof(cl_mem), &Buffers[I]), "argument");
  check(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &Count, nullptr, 0,
                               nullptr, nullptr),
        "launch");
  check(clEnqueueReadBuffer(Queue, Buffers[3], CL_TRUE, 0, Count * sizeof(T),
                            Results.data(), 0, nullptr, nullptr),
        "read");
  for (cl_mem Buffer : Buffers)
    clReleaseMemObject(Buffer);
  clReleaseKernel(Kernel);
  clReleaseProgram(Program);
  return Results;
}

template <typename T> static std::vector<T> getEdgeValues() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> Values = {Limits::quiet_NaN()};
  for (T V : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), T(1), T(1.5),
              T(2), T(3), T(10), T(M_PI), T(M_PI_2), 1 / Limits::epsilon(),
              T(std::log(Limits::max())), Limits::max(), Limits::infinity()})
    for (T Near : {V, std::nextafter(V, T(0)), std::nextafter(V, 2 * V)})
      Values.insert(Values.end(), {Near, -Near});
  return Values;
}

template <typename T> static T drawValue(std::mt19937_64 &Random) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  double Unit = std::uniform_real_distribution<>(-1, 1)(Random);
  int Scale = Random() % 40;
  switch (Random() % 6) {
  case 0:
    // Quietens a signalling NaN.
    return std::bit_cast<T>(Bits(Random())) + T(0);
  case 1:
    return 1 + std::ldexp(Unit, -Scale);
  case 2:
    return std::round(std::ldexp(Unit, Scale)) * M_PI_2l;
  case 3:
    return std::ldexp(Unit, Scale - 10);
  default:
    return std::ldexp(Unit, Scale % 11);
  }
}

template <typename T>
static Arguments<T> drawArguments(const MathCase &Case, size_t Samples) {
  Arguments<T> Args;
  auto Add = [&](T X, T Y, int N) {
    Args.X.push_back(X);
    Args.Y.push_back(Y);
    Args.N.push_back(N);
  };
  static constexpr int Integers[] = {0,  1,   -1,   2,       -2,     3,
                                     -3, 130, -150, INT_MAX, INT_MIN};
  if (Case.Low == Case.High)
    for (T X : getEdgeValues<T>())
      for (T Y : getEdgeValues<T>())
        Add(X, Y, Integers[Args.X.size() % std::size(Integers)]);

  std::mt19937_64 Random(1);
  std::uniform_real_distribution<T> Interval(Case.Low, Case.High);
  for (size_t I = 0; I < Samples; ++I) {
    T X = Case.Low == Case.High ? drawValue<T>(Random) : Interval(Random);
    T Y = drawValue<T>(Random);
    int N = int(Random());
    Add(X, Y, N >> Random() % 32);
  }
  return Args;
}

/// The error in ULP. A wrong zero or NaN is infinitely wrong.
template <typename T>
static double measureError(T Result, long double Exact, bool IsAbsolute) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(Result) || std::isnan(Exact))
    return std::isnan(Result) == std::isnan(Exact) ? 0 : INFINITY;
  if (!IsAbsolute && std::signbit(Result) != std::signbit(Exact))
    return INFINITY;
  if (Exact == 0 && !IsAbsolute)
    return Result == 0 ? 0 : INFINITY;
  if (std::isinf(Result) && Result == T(Exact))
    return 0;
  // Overflow counts as the next power of two.
  long double Value = std::isinf(Result)
                          ? std::ldexp(1.0L, Limits::max_exponent)
                          : std::fabs(Result);
  int Exponent =
      std::max(std::ilogb(Exact), IsAbsolute ? 0 : Limits::min_exponent - 1);
  if (std::isinf(Exact))
    return INFINITY;
  return std::ldexp(std::fabs(std::copysign(Value, Result) - Exact),
                    Limits::digits - 1 - Exponent);
}

template <typename T>
static bool testCase(Device &Target, const MathCase &Case, size_t Samples) {
  double Bound = sizeof(T) == 4 ? Case.FloatBound : Case.DoubleBound;
  if (Bound < 0)
    return true;
  Arguments<T> Args = drawArguments<T>(Case, Samples);
  std::vector<T> Results = Target.evaluate(Case.Expression, Args);
  double Worst = 0;
  size_t At = 0;
  for (size_t I = 0; I < Results.size(); ++I) {
    double Error = measureError(Results[I],
                                Case.Reference(Args.X[I], Args.Y[I], Args.N[I]),
                                Case.Low != Case.High);
    if (Error > Worst)
      Worst = Error, At = I;
  }
  std::printf("%-22s %5.2f of %g ULP", Case.Expression, Worst, Bound);
  if (Worst > Bound)
    std::printf("  FAILED: x = %a, y = %a, n = %d gave %a", Args.X[At],
                Args.Y[At], Args.N[At], Results[At]);
  std::puts("");
  return Worst <= Bound;
}

int main(int Count, char **Values) {
  std::vector<std::string> Args(Values + 1, Values + Count);
  if (Args.size() < 3) {
    std::fputs("usage: weft-math-accuracy cpu|gpu float|double SAMPLES "
               "[FILTER [BUILD-OPTIONS]]\n",
               stderr);
    return 2;
  }
  Args.resize(5);
  Device Target(Args[0] == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU,
                Args[4]);
  auto *Test = Args[1] == "double" ? testCase<double> : testCase<float>;
  unsigned Run = 0, Failed = 0;
  for (const MathCase &Case : getMathCases()) {
    if (std::string(Case.Expression).find(Args[3]) == std::string::npos)
      continue;
    ++Run;
    Failed += !Test(Target, Case, std::stoul(Args[2]));
  }
  return !Run || Failed;
}
