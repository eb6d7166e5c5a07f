// Each work-item of these kernels moves one byte.

#include "overlap/TransferKernels.h"
#include "cpu/Memory.h"
#include "overlap/Footprint.h"

#include <cstring>

using namespace weft::rt;

namespace {
struct Arguments {
  std::byte *To;
  const std::byte *From;
  /// Null for a copy.
  const Fill *Pattern;
};

struct TransferFootprint {
  weft_footprint Header = {0, 1, 2};
  weft_term Id = {WEFT_TERM_GLOBAL_ID, 64};
  weft_access Accesses[2] = {{0, WEFT_ACCESS_WRITES, 0, 1}, {1, 0, 0, 1}};
};
} // namespace

static void moveBytes(const void *Args, const weft_geometry *Geometry,
                      const weft_group_range *Groups, void *) {
  const auto &[To, From, Pattern] = *static_cast<const Arguments *>(Args);
  ItemBox Part = itemsOf(*Geometry, *Groups);
  size_t Begin = Part.Begin[0], Bytes = Part.End[0] - Begin;
  if (Pattern)
    fillBytes(To + Begin, Bytes, {Pattern->Pattern, Pattern->PatternSize});
  else
    memmove(To + Begin, From + Begin, Bytes);
}

static constexpr weft_param Params[] = {
    {"to", "char*", WEFT_PARAM_GLOBAL, 0, 0, 1, offsetof(Arguments, To), 8},
    {"from", "char*", WEFT_PARAM_GLOBAL, 0, 0, 1, offsetof(Arguments, From), 8},
    {"pattern", "", WEFT_PARAM_VALUE, 0, 0, 1, offsetof(Arguments, Pattern),
     8}};
static constexpr TransferFootprint Bytes;
static constexpr weft_kernel Transfer = {.version = WEFT_KERNEL_VERSION,
                                         .name = "transfer",
                                         .params = Params,
                                         .param_count = std::size(Params),
                                         .args_size = sizeof(Arguments),
                                         .cost = 1,
                                         .entry = moveBytes,
                                         .footprint = &Bytes.Header};

std::unique_ptr<Launch> weft::rt::launchForTransfer(const Operation &Op) {
  const auto *C = std::get_if<Copy>(&Op);
  const auto *F = std::get_if<Fill>(&Op);
  if (!F && !(C && C->Extent[1] == 1 && C->Extent[2] == 1))
    return nullptr;
  weft_arg Args[] = {weft_pointer_arg(C ? C->To.Address : F->To),
                     weft_pointer_arg(C ? C->From.Address : nullptr),
                     weft_value_arg(&F, sizeof(void *))};
  static_assert(WEFT_MAX_GROUP_ITEMS % sizeof(Fill::Pattern) == 0);
  weft_range Range =
      weft_range_1d(C ? C->Extent[0] : F->Size, WEFT_MAX_GROUP_ITEMS);
  return std::make_unique<Launch>(
      *weft_cpu_device(), weft_launch{&Transfer, Args, std::size(Args), Range});
}
