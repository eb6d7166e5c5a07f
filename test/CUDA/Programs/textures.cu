// Texture and surface objects, against the programming guide's formulas.
// RUN: weft-nvcc --extended-lambda %s -o %t
// RUN: %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"
#include <algorithm>
#include <cmath>
#include <cuda_fp16.h>
#include <vector>

constexpr int width = 8, height = 4, depth = 6, count = 256;
using Texture = cudaTextureObject_t;

template <class Read>
__global__ void each(float *out, const float3 *places, Read read) {
  out[threadIdx.x] = read(places[threadIdx.x]);
}

// They reach beyond all edges. Sums are exact, and none is between two texels.
float3 placeOf(int i) {
  return {(i * 38 % 384 - 127) / 16.f, (i * 14 % 192 - 63) / 16.f,
          (i * 10 % 128 - 15) / 16.f};
}

/// The model takes places in texels, and `read` gets them times `scale`.
template <class Read, class Model>
void check(const char *name, Read read, Model model, float3 scale = {1, 1, 1},
           float tolerance = 0) {
  float *out = zeros<float>(count);
  float3 *places = filled<float3>(count, [=](int i) {
    float3 p = placeOf(i);
    return float3{p.x * scale.x, p.y * scale.y, p.z * scale.z};
  });
  each<<<1, count>>>(out, places, read);
  expect(name, out, count, [&](int i) {
    float wanted = model(placeOf(i));
    return fabs(out[i] - wanted) <= tolerance ? out[i] : wanted;
  });
}

int texel(int x, int y, int z = 0) { return (x * 5 + y * 11 + z * 3) % 23; }

/// -1 for the border.
int address(int i, int size, cudaTextureAddressMode mode) {
  if (mode == cudaAddressModeBorder)
    return i < 0 || i >= size ? -1 : i;
  if (mode == cudaAddressModeClamp)
    return std::clamp(i, 0, size - 1);
  i = (i + 8 * size) % (2 * size);
  return i < size ? i : mode == cudaAddressModeWrap ? i - size : 2 * size - 1 - i;
}
template <class At> float blend(float x, At at) {
  int i = floor(x - 0.5f);
  float weight = x - 0.5f - i;
  return (1 - weight) * at(i) + weight * at(i + 1);
}
float sample(const cudaTextureDesc &d, float3 p, int z = 0) {
  auto at = [&](int x, int y) {
    x = address(x, width, d.addressMode[0]);
    y = address(y, height, d.addressMode[1]);
    return x < 0 || y < 0 ? d.borderColor[0] : texel(x, y, z);
  };
  if (d.filterMode == cudaFilterModePoint)
    return at(floor(p.x), floor(p.y));
  return blend(p.y, [&](int y) {
    return blend(p.x, [&](int x) { return at(x, y); });
  });
}

template <class T, class Make>
void fill(cudaArray_t array, cudaExtent size, Make make) {
  size.height += !size.height, size.depth += !size.depth;
  std::vector<T> texels;
  for (size_t i = 0; i < size.width * size.height * size.depth; ++i)
    texels.push_back(make(texel(i % size.width, i / size.width % size.height,
                                i / size.width / size.height)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {texels.data(), size.width * sizeof(T), size.width, size.height};
  copy.dstArray = array;
  copy.extent = size;
  copy.kind = cudaMemcpyHostToDevice;
  MUST(cudaMemcpy3D(&copy));
}
template <class T = float>
cudaResourceDesc
arrayOf(cudaExtent size, unsigned flags = 0,
        T (*make)(int) = [](int value) { return T(value); },
        cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  MUST(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
  fill<T>(resource.res.array.array, size, make);
  return resource;
}
Texture create(const cudaResourceDesc &resource, const cudaTextureDesc &desc) {
  Texture made;
  MUST(cudaCreateTextureObject(&made, &resource, &desc, nullptr));
  return made;
}

constexpr auto Clamp = cudaAddressModeClamp, Border = cudaAddressModeBorder;
constexpr cudaExtent flat = {width, height, 0};
const cudaTextureDesc point = {{Clamp, Clamp, Clamp}};
const cudaTextureDesc linear = {{Clamp, Clamp, Clamp}, cudaFilterModeLinear};

struct Read2D {
  __device__ float operator()(float3 p) { return tex2D<float>(t, p.x, p.y); }
  Texture t;
};

void modes() {
  cudaResourceDesc plane = arrayOf(flat);
  for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
    cudaTextureDesc d = {{Clamp, Clamp}, filter};
    auto model = [&](float3 p) { return sample(d, p); };
    check("clamp", Read2D{create(plane, d)}, model);
    // Descriptions are mostly zeroed, which says to wrap.
    check("wrap acts as clamp", Read2D{create(plane, {{}, filter})}, model);
    d.addressMode[0] = Border;
    check("border", Read2D{create(plane, d)}, model);
    d.addressMode[1] = Border;
    d.borderColor[0] = 64;
    check("colored border", Read2D{create(plane, d)}, model);
    d = {{cudaAddressModeWrap, cudaAddressModeMirror}, filter};
    d.normalizedCoords = 1;
    check("wrap and mirror", Read2D{create(plane, d)}, model,
          {1.f / width, 1.f / height});
  }
  // Between the first two texels, which are 0 and 5.
  float *out = zeros<float>(2);
  each<<<1, 2>>>(out, filled<float3>(2, [](int i) {
                   return float3{i ? 0.503f : 0.501f};
                 }),
                 Read2D{create(plane, linear)});
  expect("weights have eight bits", out, 2, [](int i) { return i * 5 / 256.; });
}

void formats() {
  auto nearest = [](float3 p) { return sample(point, p); };
  Texture t = create(
      arrayOf<char2>(flat, 0, [](int v) { return make_char2(1, -v); }), point);
  check(
      "wider than stored",
      [=] __device__(float3 p) { return -tex2D<int2>(t, p.x, p.y).y; }, nearest);
  cudaTextureDesc normalized = linear;
  normalized.readMode = cudaReadModeNormalizedFloat;
  t = create(
      arrayOf<uchar4>(flat, 0, [](int v) { return make_uchar4(1, 2, v, 3); }),
      normalized);
  check(
      "normalized",
      [=] __device__(float3 p) { return tex2D<float4>(t, p.x, p.y).z; },
      [](float3 p) { return sample(linear, p) / 255; }, {1, 1, 1}, 1e-4);
  check("half",
        Read2D{create(arrayOf<half>(
                          flat, 0, [](int v) { return half(float(v)); },
                          cudaCreateChannelDescHalf()),
                      point)},
        nearest);

  cudaResourceDesc memory = {cudaResourceTypeLinear};
  memory.res.linear = {filled<double>(width + 1, [](int i) { return i + 0.5; }),
                       cudaCreateChannelDesc<int2>(), width * sizeof(double)};
  t = create(memory, point);
  check(
      "linear memory",
      [=] __device__(float3 p) {
        int2 parts = tex1Dfetch<int2>(t, floorf(p.x));
        return __hiloint2double(parts.y, parts.x);
      },
      [](float3 p) { return p.x < 0 || p.x >= width ? 0 : floor(p.x) + 0.5; });
  memory = {cudaResourceTypePitch2D};
  memory.res.pitch2D = {
      filled<float>(24 * height, [](int i) { return texel(i % 24, i / 24); }),
      cudaCreateChannelDesc<float>(), width, height, 24 * sizeof(float)};
  check("pitched memory", Read2D{create(memory, point)}, nearest);
}

void shapes() {
  auto layer = [](float z) { return address(z, depth, Clamp); };
  Texture t = create(arrayOf({width, height, depth}), linear);
  check(
      "3D", [=] __device__(float3 p) { return tex3D<float>(t, p.x, p.y, p.z); },
      [=](float3 p) {
        return blend(p.z, [=](int z) { return sample(linear, p, layer(z)); });
      },
      {1, 1, 1}, 0.2);
  t = create(arrayOf({width, height, depth}, cudaArrayLayered), linear);
  check(
      "2D layers",
      [=] __device__(float3 p) {
        return tex2DLayered<float>(t, p.x, p.y, fabsf(p.z));
      },
      [=](float3 p) { return sample(linear, p, layer(fabs(p.z))); });
  t = create(arrayOf({width, 0, depth}, cudaArrayLayered), linear);
  check(
      "1D layers",
      [=] __device__(float3 p) {
        return tex1DLayered<float>(t, p.x, fabsf(p.z));
      },
      [=](float3 p) { return sample(linear, {p.x, 0}, layer(fabs(p.z))); });

  t = create(arrayOf(flat, cudaArrayTextureGather), point);
  check(
      "gather",
      [=] __device__(float3 p) {
        float4 four = tex2Dgather<float4>(t, p.x, p.y);
        return ((four.x * 32 + four.y) * 32 + four.z) * 32 + four.w;
      },
      [](float3 p) {
        auto at = [=](float x, float y) {
          return sample(point, {p.x + x / 2, p.y + y / 2});
        };
        return ((at(-1, 1) * 32 + at(1, 1)) * 32 + at(1, -1)) * 32 + at(-1, -1);
      });

  // Each direction points at the third texel of the first row of a face.
  cudaTextureDesc cube = point;
  cube.normalizedCoords = 1;
  t = create(arrayOf({4, 4, 6}, cudaArrayCubemap), cube);
  check(
      "cube",
      [=] __device__(float3 p) {
        float3 to[] = {{4, 3, -1}, {-4, 3, 1}, {1, 4, -3},
                       {1, -4, 3}, {1, 3, 4},  {-1, 3, -4}};
        p = to[int(fabsf(p.x)) % 6];
        return texCubemap<float>(t, p.x, p.y, p.z);
      },
      [](float3 p) { return texel(2, 0, int(fabs(p.x)) % 6); });

  cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  MUST(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, flat, 3));
  for (size_t level = 0; level < 3; ++level) {
    cudaArray_t array;
    MUST(cudaGetMipmappedArrayLevel(&array, mipmap.res.mipmap.mipmap, level));
    fill<float>(array, {size_t(width) >> level, size_t(height) >> level, 0},
                [=](int) { return 10 * level; });
  }
  cube.mipmapFilterMode = cudaFilterModeLinear;
  cube.maxMipmapLevelClamp = 1.5;
  cube.disableTrilinearOptimization = 1;
  t = create(mipmap, cube);
  check(
      "levels",
      [=] __device__(float3 p) { return tex2DLod<float>(t, p.x, p.y, p.z); },
      [](float3 p) { return 10 * std::clamp(p.z, 0.f, 1.5f); });
}

__global__ void shift(cudaSurfaceObject_t to, cudaSurfaceObject_t from,
                      cudaSurfaceBoundaryMode mode) {
  int x = threadIdx.x * 4, y = threadIdx.y;
  surf2Dwrite(surf2Dread<float>(from, x + 8, y - 1, mode), to, x, y,
              cudaBoundaryModeZero);
}

void surfaces() {
  cudaResourceDesc first = arrayOf(flat, cudaArraySurfaceLoadStore),
                   second = arrayOf(flat, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t from, to;
  MUST(cudaCreateSurfaceObject(&from, &first));
  MUST(cudaCreateSurfaceObject(&to, &second));
  float *out = zeros<float>(width * height);
  for (auto mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
    shift<<<1, dim3(width + 1, height + 1)>>>(to, from, mode);
    MUST(cudaMemcpy2DFromArray(out, width * 4, second.res.array.array, 0, 0,
                               width * 4, height, cudaMemcpyDefault));
    auto edge = mode ? Clamp : Border;
    expect("surface", out, width * height, [=](int i) {
      return sample({{edge, edge}}, {i % width + 2.f, i / width - 1.f});
    });
  }
  show("past an array's rows",
       cudaMemcpy2DToArray(first.res.array.array, 0, 1, out, width * 4,
                           width * 4, height, cudaMemcpyDefault));
  cudaGetLastError();
  shift<<<1, dim3(width, height)>>>(to, from, cudaBoundaryModeTrap);
  printf("trap: %d\n", cudaDeviceSynchronize() != cudaSuccess);
}

void errors() {
  Texture t;
  cudaResourceDesc integers = arrayOf<int>(flat);
  show("filtered integers",
       cudaCreateTextureObject(&t, &integers, &linear, nullptr));
  cudaTextureDesc normalized = point;
  normalized.readMode = cudaReadModeNormalizedFloat;
  show("normalized words",
       cudaCreateTextureObject(&t, &integers, &normalized, nullptr));
  cudaArray_t array;
  cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat};
  show("three channels", cudaMallocArray(&array, &three, 4, 4));
  cudaGetLastError();
}

int main() {
  modes();
  formats();
  shapes();
  errors();
  surfaces();
}

// CHECK: clamp: ok
// CHECK-NEXT: wrap acts as clamp: ok
// CHECK-NEXT: border: ok
// CHECK-NEXT: colored border: ok
// CHECK-NEXT: wrap and mirror: ok
// CHECK-NEXT: clamp: ok
// CHECK-NEXT: wrap acts as clamp: ok
// CHECK-NEXT: border: ok
// CHECK-NEXT: colored border: ok
// CHECK-NEXT: wrap and mirror: ok
// CHECK-NEXT: weights have eight bits: ok
// CHECK-NEXT: wider than stored: ok
// CHECK-NEXT: normalized: ok
// CHECK-NEXT: half: ok
// CHECK-NEXT: linear memory: ok
// CHECK-NEXT: pitched memory: ok
// CHECK-NEXT: 3D: ok
// CHECK-NEXT: 2D layers: ok
// CHECK-NEXT: 1D layers: ok
// CHECK-NEXT: gather: ok
// CHECK-NEXT: cube: ok
// CHECK-NEXT: levels: ok
// CHECK-NEXT: filtered integers: InvalidFilterSetting
// CHECK-NEXT: normalized words: InvalidNormSetting
// CHECK-NEXT: three channels: InvalidChannelDescriptor
// CHECK-NEXT: surface: ok
// CHECK-NEXT: surface: ok
// CHECK-NEXT: past an array's rows: InvalidValue
// CHECK-NEXT: trap: 1
