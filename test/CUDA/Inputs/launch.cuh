// clang-format off
template <class T> void launchTwice(T *out) {
  increment<T> << <1, 4 >> > (out);
  increment << <1, 4>>>(out);
}
