//===- Arguments.h - Kernel arguments from text -----------------*- C++ -*-===//

#ifndef WEFT_DATA_ARGUMENTS_H
#define WEFT_DATA_ARGUMENTS_H

#include "weft/Data/Images.h"

namespace weft {

struct ArgumentValue {
  /// A buffer's contents or a value's bytes. A `local` argument has none.
  std::optional<Array> Data;
  uint64_t LocalBytes = 0;
  /// What Data is, if it is an image. It has no buffer yet.
  std::optional<weft_image> Image;
};

/// Makes one value for each parameter of \p Kernel from \p Settings, which are
/// `name=value` in any order. \p Seed and its name decide a random buffer.
/// \p EitherSign is for a language whose integers have none.
llvm::Expected<std::vector<ArgumentValue>>
parseArguments(const weft_kernel &Kernel, llvm::ArrayRef<std::string> Settings,
               uint64_t Seed, bool EitherSign = false);

/// The index of the parameter \p Name.
llvm::Expected<unsigned> findParameter(const weft_kernel &Kernel,
                                       llvm::StringRef Name);

/// Parses one to three numbers, `X[,Y[,Z]]`.
llvm::Expected<llvm::SmallVector<uint64_t, 3>> parseSizes(llvm::StringRef Text);

} // namespace weft

#endif // WEFT_DATA_ARGUMENTS_H
