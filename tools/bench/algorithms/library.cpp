// The C++ library's algorithms, on one core and in its parallel mode.

#include "library.h"
#include <parallel/algorithm>
#include <parallel/numeric>

int reduceOnHost(const std::vector<int> &In, bool Parallel) {
  return Parallel ? __gnu_parallel::accumulate(In.begin(), In.end(), 0)
                  : std::reduce(In.begin(), In.end());
}

void scanOnHost(const std::vector<int> &In, std::vector<int> &Out,
                bool Parallel) {
  if (Parallel)
    __gnu_parallel::partial_sum(In.begin(), In.end(), Out.begin());
  else
    std::inclusive_scan(In.begin(), In.end(), Out.begin());
}

void sortOnHost(std::vector<int> &Keys, bool Parallel) {
  if (Parallel)
    __gnu_parallel::sort(Keys.begin(), Keys.end());
  else
    std::sort(Keys.begin(), Keys.end());
}
