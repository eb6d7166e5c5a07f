// Each routine of BLAS in the four types, against products of dense matrices.
// The numbers are small integers, so all results are exact.
// RUN: weft-nvcc %s -o %t -lcublas && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"
#include <complex>
#include <cublas_v2.h>
#include <functional>
#include <tuple>

using Number = std::complex<double>;
using Matrix = std::function<Number(int, int)>;

constexpr int m = 5, n = 4, k = 3, ld = 7, room = ld * ld;
constexpr auto N = CUBLAS_OP_N, Trans = CUBLAS_OP_T, Herm = CUBLAS_OP_C;
constexpr auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
constexpr auto unit = CUBLAS_DIAG_UNIT, nonUnit = CUBLAS_DIAG_NON_UNIT;

cublasHandle_t h;
bool isComplex;
int checks;

Matrix arbitrary(int seed) {
  return [=](int i, int j) {
    int mixed = (i * 31 + j * 17 + seed * 13 + i * j) % 101;
    return Number(mixed % 7 - 3, isComplex ? mixed % 5 - 2 : 0);
  };
}
Matrix product(Matrix a, Matrix b, int inner) {
  return [=](int i, int j) {
    Number sum;
    for (int l = 0; l < inner; ++l)
      sum += a(i, l) * b(l, j);
    return sum;
  };
}
Matrix operator+(Matrix a, Matrix b) {
  return [=](int i, int j) { return a(i, j) + b(i, j); };
}
Matrix operator*(Number factor, Matrix a) {
  return [=](int i, int j) { return factor * a(i, j); };
}
Matrix transposed(Matrix a) {
  return [=](int i, int j) { return a(j, i); };
}
Matrix adjoint(Matrix a) {
  return [=](int i, int j) { return conj(a(j, i)); };
}
/// `a` within a band, and `rest` elsewhere.
Matrix band(Matrix a, int below, int above, Matrix rest = 0. * arbitrary(0)) {
  return [=](int i, int j) {
    return (i - j <= below && j - i <= above ? a : rest)(i, j);
  };
}
Matrix bandStorage(Matrix a, int above) {
  return [=](int i, int j) { return a(abs(i + j - above), j); };
}
/// The upper triangle, column by column.
Matrix packed(Matrix a) {
  return [=](int i, int j) {
    int place = j * ld + i, column = 0;
    while (place > column)
      place -= ++column;
    return a(place, column);
  };
}

/// Memory for matrices whose elements have one or two parts of type R.
template <class R> void *store(Matrix a) {
  int parts = 1 + isComplex;
  return filled<R>(room * parts, [&](int at) {
    Number z = a(at / parts % ld, at / parts / ld);
    return at % parts ? z.imag() : z.real();
  });
}
template <class R>
void compare(const char *name, cublasStatus_t status, const void *got, int rows,
             int columns, Matrix want) {
  MUST(cudaDeviceSynchronize());
  ++checks;
  if (status)
    printf("%s: %s\n", name, cublasGetStatusName(status));
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i) {
      const R *at = (const R *)got + (j * ld + i) * (1 + isComplex);
      if (!(abs(Number(at[0], isComplex ? at[1] : 0) - want(i, j)) < 1e-3)) {
        printf("%s: element %d, %d is wrong\n", name, i, j);
        return;
      }
    }
}

#define PICK(...) std::get<type>(std::make_tuple(__VA_ARGS__))
#define ALL(f) PICK(cublasS##f, cublasD##f, cublasC##f, cublasZ##f)
#define EITHER(f, g) PICK(cublasS##f, cublasD##f, cublasC##g, cublasZ##g)
/// `call` may use `out`, which begins as `start`.
#define TRY(start, call, rows, columns, want)                                \
  do {                                                                         \
    T *out = (T *)store<R>(start);                                             \
    compare<R>(#call, call, out, rows, columns, want);                         \
  } while (0)

template <int type, class T, class R> void run(const char *name) {
  isComplex = type >= 2;
  checks = 0;
  auto put = [](Matrix a) { return (T *)store<R>(a); };
  Number al(2, isComplex), be(-1, 2 * isComplex);
  R alphaParts[] = {2, 1}, betaParts[] = {-1, 2}, two = 2, three = 3;
  T alpha, beta;
  memcpy(&alpha, alphaParts, sizeof(T));
  memcpy(&beta, betaParts, sizeof(T));
  Matrix a = arbitrary(1), b = arbitrary(2), c = arbitrary(3);
  Matrix sy = a + transposed(a), he = a + adjoint(a);
  Matrix one = [](int i, int j) { return Number(i == j); };
  Matrix tri = band(one, 0, 0, band(a, 0, ld)), narrow = band(tri, 0, 1);
  Matrix row = transposed(a), reversed = [=](int i, int) {
    return a(m - 1 - i, 0);
  };
  T *A = put(a), *B = put(b);

  TRY(c, ALL(axpy)(h, m, &alpha, A, ld, out, 1), m, 1, al * row + c);
  TRY(c, ALL(copy)(h, m, A, -1, out, 1), m, 1, reversed);
  TRY(c, ALL(copy)(h, m, A, 0, out, 1), m, 1,
        [=](int, int) { return a(0, 0); });
  TRY(c, ALL(swap)(h, m, out, 1, put(a), 1), m, 1, a);
  TRY(c, ALL(scal)(h, m, &alpha, out, 1), m, 1, al * c);
  TRY(c,
        PICK(cublasSscal, cublasDscal, cublasCsscal,
             cublasZdscal)(h, m, &two, out, 1),
        m, 1, 2. * c);
  TRY(c, ALL(rot)(h, m, out, 1, put(a), 1, &two, &beta), m, 1,
        2. * c + be * a);
  TRY(c, EITHER(dot, dotu)(h, m, A, 1, B, 1, out), 1, 1, product(row, b, m));
  TRY(c, EITHER(dot, dotc)(h, m, A, 1, B, 1, out), 1, 1,
        product(adjoint(a), b, m));

  // The extremes are there twice, and the first counts.
  T *v = put([](int i, int) { return Number(i % 2 ? -3 : i ? 1 : 2); });
  int largest = 0, least = 0, none = -1;
  R sum = 0, norm = 0;
  auto amax = PICK(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax);
  amax(h, 5, v, 1, &largest);
  amax(h, 5, v, -1, &none);
  PICK(cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin)
  (h, 5, v, 1, &least);
  PICK(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(h, 5, v, 1, &sum);
  PICK(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(h, 5, v, 1, &norm);

  TRY(c, ALL(gemv)(h, Herm, m, n, &alpha, A, ld, B, 1, &beta, out, 1), n, 1,
        al * product(adjoint(a), b, m) + be * c);
  TRY(c,
        ALL(gbmv)(h, N, m, n, 2, 1, &alpha, put(bandStorage(a, 1)), ld, B, 1,
                  &beta, out, 1),
        m, 1, al * product(band(a, 2, 1), b, n) + be * c);
  TRY(c, EITHER(ger, geru)(h, m, n, &alpha, A, 1, B, 1, out, ld), m, n,
        al * product(a, transposed(b), 1) + c);
  TRY(c, EITHER(ger, gerc)(h, m, n, &alpha, A, 1, B, 1, out, ld), m, n,
        al * product(a, adjoint(b), 1) + c);
  Matrix triC = product(tri, c, n), narrowC = product(narrow, c, n);
  T *Band = put(bandStorage(a, 1)), *Packed = put(packed(a));
  TRY(c, ALL(trmv)(h, upper, N, unit, n, A, ld, out, 1), n, 1, triC);
  TRY(c, ALL(trmv)(h, lower, Trans, nonUnit, n, A, ld, out, 1), n, 1,
        product(band(row, 0, ld), c, n));
  TRY(triC, ALL(trsv)(h, upper, N, unit, n, A, ld, out, 1), n, 1, c);
  TRY(c, ALL(tbmv)(h, upper, N, unit, n, 1, Band, ld, out, 1), n, 1, narrowC);
  TRY(narrowC, ALL(tbsv)(h, upper, N, unit, n, 1, Band, ld, out, 1), n, 1, c);
  TRY(c, ALL(tpmv)(h, upper, N, unit, n, Packed, out, 1), n, 1, triC);
  TRY(triC, ALL(tpsv)(h, upper, N, unit, n, Packed, out, 1), n, 1, c);

  T *Sy = put(band(sy, 0, ld)), *He = put(band(he, 0, ld));
  Matrix heB = al * product(he, b, n) + be * c;
  Matrix syB = al * product(sy, b, n) + be * c;
  TRY(c, ALL(symv)(h, upper, n, &alpha, Sy, ld, B, 1, &beta, out, 1), n, 1,
        syB);
  TRY(c, EITHER(symv, hemv)(h, upper, n, &alpha, He, ld, B, 1, &beta, out, 1),
        n, 1, heB);
  TRY(c,
        EITHER(sbmv, hbmv)(h, upper, n, 1, &alpha, put(bandStorage(he, 1)), ld,
                           B, 1, &beta, out, 1),
        n, 1, al * product(band(he, 1, 1), b, n) + be * c);
  TRY(c,
        EITHER(spmv, hpmv)(h, upper, n, &alpha, put(packed(he)), B, 1, &beta,
                           out, 1),
        n, 1, heB);

  // Updates leave the other triangle alone.
  auto above = [&](Matrix update) { return band(update, 0, ld, he); };
  auto rank2 = [&](Matrix (*turn)(Matrix), int inner) {
    Matrix half = al * product(a, turn(b), inner);
    return half + turn(half);
  };
  Matrix her = 2. * product(b, adjoint(b), 1) + he;
  TRY(he, ALL(syr)(h, upper, n, &alpha, B, 1, out, ld), n, n,
        above(al * product(b, transposed(b), 1) + he));
  TRY(he, EITHER(syr, her)(h, upper, n, &two, B, 1, out, ld), n, n,
        above(her));
  TRY(packed(he), EITHER(spr, hpr)(h, upper, n, &two, B, 1, out), ld, 1,
        packed(her));
  TRY(he, ALL(syr2)(h, upper, n, &alpha, A, 1, B, 1, out, ld), n, n,
        above(rank2(transposed, 1) + he));
  TRY(he, EITHER(syr2, her2)(h, upper, n, &alpha, A, 1, B, 1, out, ld), n, n,
        above(rank2(adjoint, 1) + he));
  TRY(packed(he), EITHER(spr2, hpr2)(h, upper, n, &alpha, A, 1, B, 1, out),
        ld, 1, packed(rank2(adjoint, 1) + he));

  TRY(c,
        ALL(gemm)(h, Trans, Herm, m, n, k, &alpha, A, ld, B, ld, &beta, out, ld),
        m, n, al * product(row, adjoint(b), k) + be * c);
  TRY(c,
        ALL(symm)(h, left, upper, n, m, &alpha, Sy, ld, B, ld, &beta, out, ld),
        n, m, syB);
  TRY(c,
        EITHER(symm, hemm)(h, right, upper, m, n, &alpha, He, ld, B, ld, &beta,
                           out, ld),
        m, n, al * product(b, he, n) + be * c);
  TRY(he, ALL(syrk)(h, upper, Trans, n, k, &alpha, A, ld, &beta, out, ld), n,
        n, above(al * product(row, a, k) + be * he));
  TRY(he, EITHER(syrk, herk)(h, upper, N, n, k, &two, A, ld, &three, out, ld),
        n, n, above(2. * product(a, adjoint(a), k) + 3. * he));
  TRY(he, ALL(syr2k)(h, upper, N, n, k, &alpha, A, ld, B, ld, &beta, out, ld),
        n, n, above(rank2(transposed, k) + be * he));
  TRY(he,
        EITHER(syr2k, her2k)(h, upper, N, n, k, &alpha, A, ld, B, ld, &three,
                             out, ld),
        n, n, above(rank2(adjoint, k) + 3. * he));
  TRY(c,
        ALL(trmm)(h, left, upper, N, unit, n, m, &alpha, A, ld, B, ld, out, ld),
        n, m, al * product(tri, b, n));
  TRY(triC, ALL(trsm)(h, left, upper, N, unit, n, m, &alpha, A, ld, out, ld),
        n, m, al * c);

  TRY(c, ALL(geam)(h, Herm, N, m, n, &alpha, A, ld, &beta, out, ld, out, ld),
        m, n, al * adjoint(a) + be * c);
  TRY(c, ALL(dgmm)(h, right, m, n, A, ld, B, 1, out, ld), m, n,
        [=](int i, int j) { return a(i, j) * b(j, 0); });

  // In these batches, each item has one column.
  auto columns = [](T *first, int step) {
    return filled<T *>(n, [=](int i) { return first + i * step; });
  };
  Matrix ab = al * product(a, b, k) + be * c;
  TRY(c,
        ALL(gemmBatched)(h, N, N, m, 1, k, &alpha, columns(A, 0), ld,
                         columns(B, ld), ld, &beta, columns(out, ld), ld, n),
        m, n, ab);
  TRY(c,
        ALL(gemmStridedBatched)(h, N, N, m, 1, k, &alpha, A, ld, 0, B, ld, ld,
                                &beta, out, ld, ld, n),
        m, n, ab);
  TRY(c,
        ALL(gemvBatched)(h, N, m, k, &alpha, columns(A, 0), ld, columns(B, ld),
                         1, &beta, columns(out, ld), 1, n),
        m, n, ab);
  TRY(c,
        ALL(gemvStridedBatched)(h, N, m, k, &alpha, A, ld, 0, B, 1, ld, &beta,
                                out, 1, ld, n),
        m, n, ab);
  TRY(triC,
        ALL(trsmBatched)(h, left, upper, N, unit, n, 1, &alpha, columns(A, 0),
                         ld, columns(out, ld), ld, n),
        n, n, al * c);

  Matrix regular = a + 9. * one + [](int i, int j) {
    return Number(20 * (i == 2 && j == 0));
  };
  for (int *pivots : {zeros<int>(n), (int *)nullptr}) {
    T **lu = columns(put(regular), 0);
    int *infos = zeros<int>(1), info = 1;
    ALL(getrfBatched)(h, n, lu, ld, pivots, infos, 1);
    TRY(product(regular, c, n),
          ALL(getrsBatched)(h, N, n, k, lu, ld, pivots, columns(out, 0), ld,
                            &info, 1),
          n, k, c);
    T *inverse = put(c);
    ALL(getriBatched)(h, n, lu, ld, pivots, columns(inverse, 0), ld, infos, 1);
    MUST(cudaDeviceSynchronize());
    TRY(c,
          ALL(gemm)(h, N, N, n, n, n, &alpha, inverse, ld, put(regular), ld,
                    &beta, out, ld),
          n, n, al * one + be * c);
  }
  printf("%s: %d checks; %d %d %d %g %.4f\n", name, checks, largest, least,
         none, sum, norm * norm);
}

int main() {
  cublasCreate(&h);
  run<0, float, float>("S");
  run<1, double, double>("D");
  run<2, cuComplex, float>("C");
  run<3, cuDoubleComplex, double>("Z");

  double x = 3, y = 4, cosine, sine;
  cublasDrotg(h, &x, &y, &cosine, &sine);
  printf("rotg: %g %g %g\n", x, cosine, sine);
  float d1 = 1, d2 = 1, x1 = 3, y1 = 4, params[5];
  float *pair = filled<float>(2, [](int i) { return 3 + i; });
  cublasSrotmg(h, &d1, &d2, &x1, &y1, params);
  cublasSrotm(h, 1, pair, 1, pair + 1, 1, params);
  MUST(cudaDeviceSynchronize());
  printf("rotm: %.4f %.4f\n", pair[0] * sqrt(d1), fabs(pair[1]));
}

// CHECK-NOT: {{.}}
// CHECK: S: 50 checks; 2 3 0 10 24.0000
// CHECK-NEXT: D: 50 checks; 2 3 0 10 24.0000
// CHECK-NEXT: C: 50 checks; 2 3 0 10 24.0000
// CHECK-NEXT: Z: 50 checks; 2 3 0 10 24.0000
// CHECK-NEXT: rotg: 5 0.6 0.8
// CHECK-NEXT: rotm: 5.0000 0.0000
