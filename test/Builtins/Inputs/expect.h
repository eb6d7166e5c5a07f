// A test kernel prints a line for each expectation that fails, and ends with
// FINISH, so that a kernel that did not run cannot pass.

#define QUOTE(x) #x
#define SPELL(x) QUOTE(x)

#define EXPECT(...)                                                            \
  if (!(__VA_ARGS__))                                                          \
  printf("FAILED: line " SPELL(__LINE__) ", item %d\n", (int)get_global_id(0))

#define EXPECT_ALL(...) EXPECT(all(__VA_ARGS__))

#define FINISH                                                                 \
  if (get_global_linear_id() == 0)                                             \
  printf("finished\n")
