#ifndef WEFT_ICD_ANSWER_H
#define WEFT_ICD_ANSWER_H

#include "Failure.h"

#include <cstring>
#include <iterator>
#include <string_view>
#include <type_traits>

namespace weft::icd {

/// Where a clGet*Info call wants its result. Nothing is written unless all of
/// it fits.
class Answer {
public:
  Answer(size_t Capacity, void *Value, size_t *Size)
      : Capacity(Capacity), Value(Value), Size(Size) {}

  /// \p T is never deduced, since the specification fixes each query's type.
  template <typename T> void value(std::type_identity_t<T> Result) const {
    bytes(&Result, sizeof(T));
  }

  template <typename Range> void list(const Range &Items) const {
    bytes(std::data(Items), std::size(Items) * sizeof(*std::data(Items)));
  }

  void text(std::string_view Text) const {
    if (auto *Chars = static_cast<char *>(reserve(Text.size() + 1)))
      Chars[Text.copy(Chars, Text.size())] = '\0';
  }

  void nothing() const { reserve(0); }

  void bytes(const void *Data, size_t Count) const {
    if (void *To = reserve(Count); To && Count)
      std::memcpy(To, Data, Count);
  }

  /// The program's \p Count bytes, or null if it asked only for the size.
  void *reserve(size_t Count) const {
    require(!Value || Capacity >= Count, CL_INVALID_VALUE);
    if (Size)
      *Size = Count;
    return Value;
  }

  size_t capacity() const { return Capacity; }

private:
  size_t Capacity;
  void *Value;
  size_t *Size;
};

} // namespace weft::icd

#endif // WEFT_ICD_ANSWER_H
