//===- Routines.cpp - Calls of OpenBLAS in a stream's order ---------------===//

#include "Routines.h"
#include "../Tasks.h"
#include <array>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

using namespace weft::cuda::blas;

/// `gbmv`, `gemm` and `trsm` have up to 15, with the lengths of their letters.
static constexpr size_t MaxArguments = 15;

Argument::Argument(Kind What, const void *Value, size_t Size)
    : What(What), IsCopy(true), Size(Size) {
  assert(Size <= sizeof(Copy));
  std::memcpy(Copy, Value, Size);
}

Argument::Argument(int Number) : Argument(Kind::Number, &Number, sizeof(int)) {}

Argument Argument::list(const void *Arrays) {
  Argument Result(Arrays);
  Result.What = Kind::List;
  return Result;
}

Argument Argument::scalar(Handle H, const void *Value, size_t Size) {
  if (Value && H.Pointers == CUBLAS_POINTER_MODE_HOST)
    return {Kind::Scalar, Value, Size};
  Argument Result(Value);
  Result.What = Kind::Scalar;
  Result.Size = Size;
  return Result;
}

void *Argument::get(int Item) const {
  if (IsCopy)
    return const_cast<char *>(Copy);
  if (!Address)
    return nullptr;
  if (What == Kind::List)
    return static_cast<void *const *>(Address)[Item];
  return static_cast<char *>(const_cast<void *>(Address)) + Item * Stride;
}

bool Argument::isZero() const {
  return std::all_of(as<char>(), as<char>() + Size, std::logical_not<>());
}

static void *openLibrary() {
  void *Library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  if (!Library)
    std::fprintf(stderr,
                 "weft: cuBLAS needs OpenBLAS (Debian's libopenblas0): %s\n",
                 dlerror());
  return Library;
}

Routine::Routine(const std::string &Symbol) {
  static void *const Library = openLibrary();
  Function = Library ? dlsym(Library, Symbol.c_str()) : nullptr;
  if (Library && !Function)
    std::fprintf(stderr, "weft: %s\n", dlerror());
}

template <size_t... I>
static void invoke(void *Function, void *const *Args,
                   std::index_sequence<I...>) {
  reinterpret_cast<void (*)(decltype(void(I), (void *)nullptr)...)>(Function)(
      Args[I]...);
}

template <size_t... Count>
static constexpr auto listInvokers(std::index_sequence<Count...>) {
  return std::array{+[](void *Function, void *const *Args) {
    invoke(Function, Args, std::make_index_sequence<Count>());
  }...};
}

/// With a size or an alpha of zero, a routine may leave its inputs unread.
static bool mayIgnoreArrays(std::span<const Argument> Args) {
  auto Alpha = std::ranges::find_if(Args, &Argument::isScalar);
  return (Alpha != Args.end() && Alpha->isZero()) ||
         std::ranges::any_of(Args, [](const Argument &Arg) {
           return Arg.isNumber() && Arg.isZero();
         });
}

cudaError_t Routine::run(std::span<const Argument> Args, int Item) const {
  static constexpr auto Invokers =
      listInvokers(std::make_index_sequence<MaxArguments + 1>());
  std::array<void *, MaxArguments> Values;
  size_t Count = 0;
  for (const Argument &Arg : Args)
    if (!(Values.at(Count++) = Arg.get(Item)) && !mayIgnoreArrays(Args))
      return cudaErrorIllegalAddress;
  // Fortran passes the length of each string after all other arguments.
  for (const Argument &Arg : Args)
    if (Arg.isLetter())
      Values.at(Count++) = reinterpret_cast<void *>(1);
  Invokers[Count](Function, Values.data());
  return cudaSuccess;
}

Status weft::cuda::blas::submit(Handle H, std::function<cudaError_t()> Task) {
  using Closure = std::function<cudaError_t()>;
  cudaError_t Error = weft_cuda_submit_task(
      H.Stream, [](void *Data) { return (*static_cast<Closure *>(Data))(); },
      [](void *Data) { delete static_cast<Closure *>(Data); },
      new Closure(std::move(Task)));
  return Error ? CUBLAS_STATUS_EXECUTION_FAILED : Success;
}

Status weft::cuda::blas::submitForResult(Handle H,
                                         std::function<cudaError_t()> Task) {
  if (Status Failure = submit(H, std::move(Task)))
    return Failure;
  bool Fails =
      H.Pointers == CUBLAS_POINTER_MODE_HOST && cudaStreamSynchronize(H.Stream);
  return Fails ? CUBLAS_STATUS_EXECUTION_FAILED : Success;
}

Status weft::cuda::blas::call(Handle H, const std::string &Name,
                              std::initializer_list<Argument> Args, int Count) {
  for (const Argument &Arg : Args)
    if (Arg.isScalar() && !Arg.get())
      return Invalid;
  Routine Called = Routine::fortran(Name);
  if (!Called)
    return NoLibrary;
  return submit(H, [Called, Kept = std::vector(Args), Count] {
    for (int Item = 0; Item != Count; ++Item)
      if (cudaError_t Error = Called.run(Kept, Item))
        return Error;
    return cudaSuccess;
  });
}
