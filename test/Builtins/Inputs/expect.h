// A test kernel prints a line for each expectation that fails, and ends with
// FINISH, so that a kernel that did not run cannot pass.

#define EXPECT(...)                                                            \
  if (!(__VA_ARGS__))                                                          \
  printf("FAILED: line %d, item %d\n", __LINE__, (int)get_global_id(0))

#define EXPECT_ALL(...) EXPECT(all(__VA_ARGS__))

#define FINISH                                                                 \
  if (get_global_linear_id() == 0)                                             \
  printf("finished\n")
