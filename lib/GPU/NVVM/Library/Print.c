/*===- Print.c - printf on a GPU, as records for the host to format -------===*/

#include "weft/gpu_code.h"

#include <stdbool.h>

/* The runtime fills this in. WEFT_GPU_PRINT_BUFFER names it. */
#ifdef __NVPTX__
__attribute__((address_space(1)))
#endif
weft_gpu_print_buffer weft_print_buffer;

static bool isOneOf(char C, const char *Set) {
  while (*Set && *Set != C)
    ++Set;
  return *Set;
}

/* Puts a string at an offset in the record, and returns where it ends. */
static uint64_t append(char *Record, uint64_t At, const char *Text) {
  do {
    if (Record)
      Record[At] = *Text;
    ++At;
  } while (*Text++);
  return At;
}

/* Returns the size of a record. Fills it in unless it is null. The format is
 * read here too, since only it tells `%s` from `%p`. */
static uint64_t layOut(char *Record, const char *Format, const uint64_t *Args,
                       uint32_t Count) {
  const uint64_t Head = sizeof(weft_gpu_print_record);
  uint64_t *Words = Record ? (uint64_t *)(Record + Head) : 0;
  for (uint32_t I = 0; Words && I != Count; ++I)
    Words[I] = Args[I];
  uint64_t End = append(Record, Head + Count * sizeof(uint64_t), Format);

  bool InConversion = false;
  for (uint32_t Next = 0; *Format && Next != Count; ++Format) {
    if (!InConversion) {
      InConversion = *Format == '%';
      continue;
    }
    if (*Format == 's' && Args[Next]) {
      if (Words)
        Words[Next] = End;
      /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
      End = append(Record, End, (const char *)Args[Next]);
    }
    Next += isOneOf(*Format, "*cdiouxXaAeEfFgGps");
    InConversion = isOneOf(*Format, "-+ #0123456789.*hlLjzt");
  }
  return (End + 7) / 8 * 8;
}

/* Returns 0, or -1 if the buffer is full. */
__attribute__((noinline)) int weft_print(const char *Format,
                                         const uint64_t *Args, uint32_t Count) {
  uint64_t Size = layOut(0, Format, Args, Count);
  uint64_t At =
      __atomic_fetch_add(weft_print_buffer.used, Size, __ATOMIC_RELAXED);
  if (At + Size > weft_print_buffer.capacity) {
    weft_print_buffer.records[weft_print_buffer.capacity] = 1;
    return -1;
  }
  char *Record = weft_print_buffer.records + At;
  *(weft_gpu_print_record *)Record = (weft_gpu_print_record){Size, Count};
  layOut(Record, Format, Args, Count);
  /* The record must reach the host even if the kernel now traps. */
  __atomic_thread_fence(__ATOMIC_RELEASE);
  return 0;
}
