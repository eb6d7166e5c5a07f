#include "Dispatcher.h"

#include "Claims.h"

#include <algorithm>
#include <cstring>

namespace weft::rt::cuda {

// The text below depends on these.
static_assert(sizeof(Step) == 80 && offsetof(Step, Grid) == 48 &&
              offsetof(Step, FirstWait) == 64 && sizeof(Wait) == 8 &&
              sizeof(weft_geometry) == 144 && sizeof(DispatcherArgs) == 56);

/// A barrier and then a release by one thread publish the whole block's writes,
/// as an acquire by one thread and then a barrier let the whole block see them.
static constexpr char Prologue[] = R"(
.visible .entry weft_dispatch(.param .align 8 .b8 tables[56]) {
  .shared .align 4 .u32 claimed;
  .reg .pred %p, %leader;
  .reg .u32 %thread, %threads, %claim, %next, %end, %grid, %workset, %counter;
  .reg .u32 %wait, %waits, %needed, %r;
  .reg .u64 %step, %args, %geometry, %counters, %a;

CLAIM:
  mov.u32 %thread, %tid.x;
  setp.eq.u32 %leader, %thread, 0;
  ld.param.u64 %counters, [tables+40];
  @%leader atom.relaxed.gpu.global.add.u32 %claim, [%counters], 1;
  @%leader st.shared.u32 [claimed], %claim;
  barrier.sync 0;
  ld.shared.u32 %claim, [claimed];
  ld.param.u32 %r, [tables+52];
  setp.ge.u32 %p, %claim, %r;
  @%p ret;
  ld.param.u64 %a, [tables];
  mad.wide.u32 %a, %claim, 4, %a;
  ld.global.u32 %next, [%a];
  ld.global.u32 %end, [%a+4];

STEP:
  ld.param.u64 %step, [tables+8];
  mad.wide.u32 %step, %next, 80, %step;
  ld.global.v4.u32 {%grid, %workset, %counter, %r}, [%step+48];
  ld.global.v2.u32 {%wait, %waits}, [%step+64];
  setp.eq.u32 %p, %waits, 0;
  @%p bra RUN;
  add.u32 %waits, %waits, %wait;
  mov.u32 %thread, %tid.x;
  add.u32 %wait, %wait, %thread;
WAIT:
  setp.ge.u32 %p, %wait, %waits;
  @%p bra WAITED;
  ld.param.u64 %a, [tables+16];
  mad.wide.u32 %a, %wait, 8, %a;
  ld.global.v2.u32 {%r, %needed}, [%a];
  ld.param.u64 %counters, [tables+40];
  mad.wide.u32 %a, %r, 4, %counters;
POLL:
  ld.relaxed.gpu.global.u32 %r, [%a+4];
  setp.lt.u32 %p, %r, %needed;
  @%p bra POLL;
  ld.acquire.gpu.global.u32 %r, [%a+4];
  mov.u32 %threads, %ntid.x;
  add.u32 %wait, %wait, %threads;
  bra WAIT;
WAITED:
  barrier.sync 0;

RUN:
  ld.param.u64 %args, [tables+24];
  ld.param.u32 %r, [tables+48];
  mad.wide.u32 %args, %grid, %r, %args;
  ld.param.u64 %geometry, [tables+32];
  mad.wide.u32 %geometry, %workset, 144, %geometry;
)";

static constexpr char Epilogue[] = R"(
RAN:
  barrier.sync 0;
  mov.u32 %thread, %tid.x;
  setp.eq.u32 %leader, %thread, 0;
  setp.ne.and.u32 %p, %counter, 0xffffffff, %leader;
  ld.param.u64 %counters, [tables+40];
  mad.wide.u32 %a, %counter, 4, %counters;
  @%p red.release.gpu.global.add.u32 [%a+4], 1;
  add.u32 %next, %next, 1;
  setp.lt.u32 %p, %next, %end;
  @%p bra STEP;
  bra CLAIM;
}
)";

/// Two programs, or two forms of one kernel, may give their tasks one name.
static std::string numberTasks(std::string Text, size_t Number) {
  const std::string Prefix = WEFT_GPU_TASK_PREFIX;
  const std::string Inserted = std::to_string(Number) + "_";
  for (size_t At = 0; (At = Text.find(Prefix, At)) != std::string::npos;)
    Text.insert(At += Prefix.size(), Inserted);
  return Text;
}

std::vector<std::string>
writeDispatcher(std::span<const weft_gpu_code *const> Tasks) {
  std::vector<const weft_gpu_code *> Modules;
  std::vector<std::string> Texts, Callees;
  std::string Targets;
  for (const weft_gpu_code *Task : Tasks) {
    size_t Module = std::ranges::find_if(Modules,
                                         [&](const weft_gpu_code *Other) {
                                           return std::ranges::equal(
                                               Other->ptx_hash, Task->ptx_hash);
                                         }) -
                    Modules.begin();
    if (Module == Modules.size()) {
      Modules.push_back(Task);
      Texts.push_back(numberTasks(Task->ptx, Module));
    }
    std::string Name = numberTasks(Task->entry, Module);
    if (std::ranges::find(Callees, Name) == Callees.end())
      Callees.push_back(Name);
    Targets += (Targets.empty() ? "CALL_" : ", CALL_") + Name;
  }

  std::string Declarations = ".version 7.8\n.target sm_70\n.address_size 64\n";
  std::string Calls = "TARGETS: .branchtargets " + Targets +
                      ";\n  brx.idx.uni %grid, TARGETS;\n";
  for (const std::string &Name : Callees) {
    Declarations += ".extern .func " + Name +
                    "(.param .b64 args, .param .b64 geometry, "
                    ".param .b64 groups);\n";
    Calls += "CALL_" + Name + ":\n  call.uni " + Name +
             ", (%args, %geometry, %step);\n  bra.uni RAN;\n";
  }
  Texts.push_back(Declarations + Prologue + Calls + Epilogue);
  return Texts;
}

} // namespace weft::rt::cuda
