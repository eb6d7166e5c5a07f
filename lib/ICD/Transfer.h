/// \file
/// What transfers of buffers, images and shared virtual memory have in common.

#ifndef WEFT_ICD_TRANSFER_H
#define WEFT_ICD_TRANSFER_H

#include "Command.h"

namespace weft::icd {

void submitCopy(Command &Cmd, cl_command_type Type, weft_place To,
                weft_place From, size_t Size);
void submitFill(Command &Cmd, cl_command_type Type, weft_place To,
                const void *Pattern, size_t PatternSize, size_t Size);
void submitBox(Command &Cmd, cl_command_type Type, weft_place To,
               weft_place From, const size_t *Region);
/// Maps \p Part of \p M. For an image, that is the span of \p Pixels.
void *submitMap(Command &Cmd, Memory &M, cl_map_flags Flags, Extent Part,
                const Box *Pixels = nullptr);

/// Where \p Part of \p M will be when \p Cmd runs.
weft_place placeIn(Command &Cmd, Memory &M, const Box &Part, Access How);

void checkHostAccess(const Memory &M, Access How);
/// \p Start is an offset or an address.
void checkFill(uintptr_t Start, const void *Pattern, size_t PatternSize,
               size_t Size);
void checkDisjoint(uintptr_t First, uintptr_t Second, size_t Size);
void checkMapFlags(cl_map_flags Flags);
void checkMigrationFlags(cl_mem_migration_flags Flags);

} // namespace weft::icd

#endif // WEFT_ICD_TRANSFER_H
