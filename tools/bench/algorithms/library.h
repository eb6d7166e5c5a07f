// The C++ library's algorithms, which the host's compiler builds.

#ifndef WEFT_BENCH_ALGORITHMS_LIBRARY_H
#define WEFT_BENCH_ALGORITHMS_LIBRARY_H

#include <vector>

int reduceOnHost(const std::vector<int> &In, bool Parallel);
void scanOnHost(const std::vector<int> &In, std::vector<int> &Out,
                bool Parallel);
void sortOnHost(std::vector<int> &Keys, bool Parallel);

#endif // WEFT_BENCH_ALGORITHMS_LIBRARY_H
