/// \file
/// Images and samplers through the API. The fuzzer tests addressing and
/// filters.

#include "Session.h"

#include <array>
#include <bit>

namespace {
using Size3 = std::array<size_t, 3>;
using Bytes = std::vector<uint8_t>;
using SamplerHandle = Owned<_cl_sampler, clReleaseSampler>;

constexpr cl_image_format IntPixels = {CL_R, CL_SIGNED_INT32};
constexpr Size3 Corner = {0, 0, 0};

class ImageTest : public Session {
protected:
  Buffer makeImage(cl_image_format Format, cl_image_desc Desc,
                   cl_mem_flags Flags = 0, void *Host = nullptr) {
    return create(clCreateImage, Ctx, Flags, &Format, &Desc, Host);
  }
  /// Its pixels count up from 0.
  Buffer makeCounting(size_t Width, size_t Height) {
    return makeImage(IntPixels, {CL_MEM_OBJECT_IMAGE2D, Width, Height},
                     CL_MEM_COPY_HOST_PTR, iota(Width * Height).data());
  }
  template <typename T = int>
  std::vector<T> readPixels(cl_mem Image, Size3 Region) {
    size_t Each = query<size_t>(clGetImageInfo, Image, CL_IMAGE_ELEMENT_SIZE);
    std::vector<T> Pixels(Region[0] * Region[1] * Region[2] * Each / sizeof(T));
    EXPECT_CL(clEnqueueReadImage(Q, Image, CL_TRUE, Corner.data(),
                                 Region.data(), 0, 0, Pixels.data(), 0, nullptr,
                                 nullptr));
    return Pixels;
  }
  cl_int fill(cl_mem Image, const void *Color, Size3 Origin, Size3 Region) {
    return clEnqueueFillImage(Q, Image, Color, Origin.data(), Region.data(), 0,
                              nullptr, nullptr);
  }
  void mapSideBySide();
};

class GpuImageTest : public ImageTest {
protected:
  void SetUp() override {
    ImageTest::SetUp();
    if (clGetDeviceIDs(Platform, CL_DEVICE_TYPE_GPU, 1, &Device, nullptr))
      GTEST_SKIP() << "there is no GPU";
    Ctx = makeContext();
    Q = makeQueue();
  }
};
} // namespace

TEST_F(ImageTest, FillEncodesAsTheSpecificationSays) {
  const float Color[] = {1, 0.5f, -1, 0.25f};
  const int Whole[] = {300, -300, 5, -1};
  auto Encode = [&](cl_image_format Format, const void *Value) {
    Buffer Image = makeImage(Format, {CL_MEM_OBJECT_IMAGE1D, 1});
    EXPECT_CL(fill(Image, Value, Corner, {1, 1, 1}));
    return readPixels<uint8_t>(Image, {1, 1, 1});
  };
  EXPECT_EQ(Encode({CL_BGRA, CL_UNORM_INT8}, Color), Bytes({0, 128, 255, 64}));
  EXPECT_EQ(Encode({CL_sRGBA, CL_UNORM_INT8}, Color), Bytes({255, 188, 0, 64}));
  EXPECT_EQ(Encode({CL_ARGB, CL_SNORM_INT8}, Color), Bytes({32, 127, 64, 129}));
  EXPECT_EQ(Encode({CL_RA, CL_HALF_FLOAT}, Color), Bytes({0, 0x3c, 0, 0x34}));
  EXPECT_EQ(Encode({CL_RGBA, CL_SIGNED_INT8}, Whole),
            Bytes({127, 128, 5, 255}));
  EXPECT_EQ(Encode({CL_A, CL_UNSIGNED_INT16}, Whole), Bytes({255, 255}));
}

// The host and the compiler each have an encoder. The first formats get code of
// their own, and the rest the code that takes any format.
TEST_F(ImageTest, KernelsAgreeWithFillInEveryFormat) {
  Kernel K = makeKernel(R"(
    kernel void k(read_only image2d_t filled, write_only image2d_t out, int4 bits) {
      int type = get_image_channel_data_type(out);
      if (type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32) {
        write_imagei(out, (int2)(0, 0), bits);
        write_imagei(out, (int2)(1, 0), read_imagei(filled, (int2)(1, 0)));
      } else if (type >= CLK_UNSIGNED_INT8 && type <= CLK_UNSIGNED_INT32) {
        write_imageui(out, (int2)(0, 0), as_uint4(bits));
        write_imageui(out, (int2)(1, 0), read_imageui(filled, (int2)(1, 0)));
      } else {
        write_imagef(out, (int2)(0, 0), as_float4(bits));
        write_imagef(out, (int2)(1, 0), read_imagef(filled, (int2)(1, 0)));
      }
    })");
  std::array<cl_image_format, 128> Formats;
  cl_uint Count = 0;
  ASSERT_CL(clGetSupportedImageFormats(Ctx, CL_MEM_READ_WRITE,
                                       CL_MEM_OBJECT_IMAGE2D, Formats.size(),
                                       Formats.data(), &Count));
  ASSERT_EQ(Count, 86u);
  for (cl_uint I = 0; I < Count; ++I) {
    // This order mixes the kinds.
    cl_image_format Format = Formats[I * 37 % Count];
    auto [Order, Type] = Format;
    SCOPED_TRACE(testing::Message() << std::hex << Order << " " << Type);
    cl_int4 Color =
        std::bit_cast<cl_int4>(cl_float4{{0.3f, -0.7f, 1.5f, 0.9f}});
    if (Type >= CL_SIGNED_INT8 && Type <= CL_UNSIGNED_INT32)
      Color = {{100, -200, 70000, 3}};
    Buffer Filled = makeImage(Format, {CL_MEM_OBJECT_IMAGE2D, 2, 1});
    Buffer Written = makeImage(Format, {CL_MEM_OBJECT_IMAGE2D, 2, 1});
    ASSERT_CL(fill(Filled, &Color, Corner, {2, 1, 1}));
    setArgs(K, Filled, Written, Color);
    launch(Q, K, 1);
    EXPECT_EQ(readPixels<uint8_t>(Written, {2, 1, 1}),
              readPixels<uint8_t>(Filled, {2, 1, 1}));
  }
}

TEST_F(ImageTest, CommandsTouchOnlyTheirRegion) {
  Buffer Image = makeCounting(4, 3);
  const int Color[] = {-1, 0, 0, 0};
  ASSERT_CL(fill(Image, Color, {1, 1, 0}, {2, 2, 1}));
  auto Copy = [&](Size3 From, Size3 To, Size3 Region) {
    return clEnqueueCopyImage(Q, Image, Image, From.data(), To.data(),
                              Region.data(), 0, nullptr, nullptr);
  };
  ASSERT_CL(Copy({3, 0, 0}, {0, 1, 0}, {1, 2, 1}));
  EXPECT_EQ(Copy({0, 0, 0}, {1, 1, 0}, {2, 2, 1}), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(Copy({0, 0, 0}, {3, 0, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(readPixels(Image, {4, 3, 1}),
            Ints({0, 1, 2, 3, 3, -1, -1, 7, 7, -1, -1, 11}));

  Buffer Flat = makeBuffer(Ints(5));
  ASSERT_CL(clEnqueueCopyImageToBuffer(Q, Image, Flat, Size3{2, 0, 0}.data(),
                                       Size3{2, 2, 1}.data(), 4, 0, nullptr,
                                       nullptr));
  EXPECT_EQ(read(Flat), Ints({0, 2, 3, -1, 7}));
  EXPECT_EQ(clEnqueueCopyBuffer(Q, Image, Flat, 0, 0, 4, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

void ImageTest::mapSideBySide() {
  Buffer Image = makeCounting(4, 2);
  size_t Pitch = 0;
  auto Map = [&](size_t X, cl_int *Error) {
    return static_cast<int *>(clEnqueueMapImage(
        Q, Image, CL_TRUE, CL_MAP_WRITE, Size3{X, 0, 0}.data(),
        Size3{2, 2, 1}.data(), &Pitch, nullptr, 0, nullptr, nullptr, Error));
  };
  int *Left = Map(0, nullptr);
  ASSERT_TRUE(Left && Pitch == 16);
  Left[4] = -4;
  int *Right = Map(2, nullptr);
  ASSERT_TRUE(Right);
  Right[0] += 100;
  cl_int Error = CL_SUCCESS;
  EXPECT_FALSE(Map(1, &Error));
  EXPECT_EQ(Error, CL_INVALID_OPERATION);
  for (int *Part : {Right, Left})
    ASSERT_CL(clEnqueueUnmapMemObject(Q, Image, Part, 0, nullptr, nullptr));
  EXPECT_EQ(readPixels(Image, {4, 2, 1}), Ints({0, 1, 102, 3, -4, 5, 6, 7}));
}

TEST_F(ImageTest, MapsRegionsSideBySide) { mapSideBySide(); }
TEST_F(GpuImageTest, MapsRegionsSideBySide) { mapSideBySide(); }

TEST_F(ImageTest, LiesInASubBufferAndOutlivesIt) {
  Buffer Whole = makeBuffer(iota(64));
  Buffer Part = makePart(Whole, 128, 64);
  cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 32};
  Desc.buffer = Part;
  Buffer Image = makeImage(IntPixels, Desc);
  Desc.image_height = 3;
  EXPECT_EQ(errorOf(clCreateImage, Ctx, 0, &IntPixels, &Desc, nullptr),
            CL_INVALID_IMAGE_SIZE);
  Part.reset();
  Whole.reset();
  EXPECT_EQ(readPixels(Image, {2, 2, 1}), Ints({32, 33, 40, 41}));
}

TEST_F(ImageTest, SamplersAreTakenAtEachLaunch) {
  Kernel K = makeKernel(R"(
    kernel void k(read_only image1d_array_t in, sampler_t s, global int *out) {
      int i = get_global_id(0);
      out[i] = read_imagei(in, s, (float2)((i - 1.5f) / 3, 1)).x;
    })");
  // The second layer starts at the sixth number.
  Ints Host = iota(10);
  Buffer Image =
      makeImage(IntPixels, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 2, 20, 20},
                CL_MEM_USE_HOST_PTR, Host.data());
  Buffer Out = makeBuffer(Ints(7));
  auto Sample = [&](cl_addressing_mode Mode) {
    setArgs(K, Image,
            SamplerHandle(
                create(clCreateSampler, Ctx, CL_TRUE, Mode, CL_FILTER_NEAREST)),
            Out);
    launch(Q, K, 7);
    return read(Out);
  };
  EXPECT_EQ(Sample(CL_ADDRESS_CLAMP), Ints({0, 0, 5, 6, 7, 0, 0}));
  EXPECT_EQ(Sample(CL_ADDRESS_CLAMP_TO_EDGE), Ints({5, 5, 5, 6, 7, 7, 7}));
  EXPECT_EQ(Sample(CL_ADDRESS_REPEAT), Ints({6, 7, 5, 6, 7, 5, 6}));
  EXPECT_EQ(Sample(CL_ADDRESS_MIRRORED_REPEAT), Ints({6, 5, 5, 6, 7, 7, 6}));
}

TEST_F(ImageTest, ArgumentsMustSuitTheirParameters) {
  Kernel K =
      makeKernel("kernel void k(write_only image2d_t a, global int *b) {}");
  EXPECT_EQ(query<cl_uint>(clGetKernelInfo, K, CL_KERNEL_NUM_ARGS), 2u);
  auto Set = [&](cl_uint Index, cl_mem Arg) {
    return clSetKernelArg(K, Index, sizeof(cl_mem), &Arg);
  };
  const cl_image_desc Square = {CL_MEM_OBJECT_IMAGE2D, 2, 2};
  EXPECT_EQ(Set(0, makeBuffer(Ints(4))), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(Set(0, makeImage(IntPixels, {CL_MEM_OBJECT_IMAGE1D, 2})),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(Set(0, makeImage(IntPixels, Square, CL_MEM_READ_ONLY)),
            CL_INVALID_ARG_VALUE);
  EXPECT_EQ(Set(0, makeImage({CL_sRGBA, CL_UNORM_INT8}, Square)),
            CL_INVALID_ARG_VALUE);
  EXPECT_EQ(Set(1, makeImage(IntPixels, Square)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(Set(2, nullptr), CL_INVALID_ARG_INDEX);
}

TEST_F(ImageTest, RefusesWhatItCannotLayOut) {
  int Host[16];
  auto Try = [&](cl_image_format Format, cl_image_desc Desc) {
    return errorOf(clCreateImage, Ctx, CL_MEM_USE_HOST_PTR, &Format, &Desc,
                   Host);
  };
  EXPECT_EQ(Try({CL_RGB, CL_UNORM_SHORT_565}, {CL_MEM_OBJECT_IMAGE1D, 1}),
            CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(Try({0, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 1}),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(Try(IntPixels, {CL_MEM_OBJECT_IMAGE2D, 1, size_t(1) << 32}),
            CL_INVALID_IMAGE_SIZE);
  for (size_t Pitch : {size_t(4), size_t(10), size_t(1) << 62})
    EXPECT_EQ(Try(IntPixels, {CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, Pitch}),
              CL_INVALID_IMAGE_DESCRIPTOR);
}
