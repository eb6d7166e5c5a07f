//===- Tokens.h - The order that async tokens give commands -----*- C++ -*-===//
//
// Upstream lowers a token to a stream or to an event. It mistakes the one for
// the other once a token has passed through a call or a loop, and destroys it
// once for each wait, which may be twice or never. So here both are the same
// thing: a number, which stands for the commands that have yet to end.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_MLIR_TOKENS_H
#define WEFT_LIB_MLIR_TOKENS_H

#include "weft/weft.h"
#include <functional>
#include <string>

namespace weft::mlir_runtime {

/// The interface cannot return an error, so one ends the program.
[[noreturn]] void fail(const std::string &Message);
void check(weft_result Result);

/// The host runs ahead of its commands only once some of its code is known to
/// wait for them, and as long as none is known not to.
void noteHostCode(bool Waits);

/// On token 0, each command ends before its function returns.
using Token = uintptr_t;

/// A token that stands for no command yet.
Token createToken();
/// Makes \p Later stand for the commands of \p Earlier too.
void join(Token Later, Token Earlier);

using Enqueuer = std::function<weft_result(
    weft_queue *Queue, const weft_wait_list *Wait, weft_event **Event)>;
/// Adds a command that follows those of \p T, which then stands for it.
void enqueue(Token T, const Enqueuer &Enqueue);

void waitFor(Token T);
void waitForAll();

} // namespace weft::mlir_runtime

#endif // WEFT_LIB_MLIR_TOKENS_H
