/// \file
/// The entry points of the optional features that Weft lacks. Each gives the
/// error that the specification names for a device without the feature.

#include "Context.h"
#include "Entry.h"

#include <tuple>

namespace weft::icd {

/// Returns \p Code, or if it makes an object, passes it in the last argument.
template <cl_int Code, typename R, typename... A> static R refusal(A... Args) {
  if constexpr (std::is_pointer_v<R>) {
    if (cl_int *Error = std::get<sizeof...(A) - 1>(std::tuple(Args...)))
      *Error = Code;
    return nullptr;
  } else {
    return Code;
  }
}

template <cl_int Code, typename... Slot> static void refuse(Slot &...Slots) {
  ((Slots = refusal<Code>), ...);
}

/// Outside Windows, the headers give the Direct3D slots no type.
template <typename R, typename... A>
static void refuseUntyped(std::initializer_list<void **> Slots) {
  for (void **Slot : Slots)
    *Slot = reinterpret_cast<void *>(refusal<CL_INVALID_OPERATION, R, A...>);
}

void addUnsupportedEntries(cl_icd_dispatch &T) {
  refuse<CL_INVALID_OPERATION>(T.clCreatePipe);
  refuse<CL_INVALID_MEM_OBJECT>(T.clGetPipeInfo);

  // Destructors of program-scope variables, and queues on the device.
  refuse<CL_INVALID_OPERATION>(T.clSetProgramReleaseCallback,
                               T.clSetDefaultDeviceCommandQueue);

  // OpenCL 1.1 withdrew the changing of a queue.
  refuse<CL_INVALID_OPERATION>(T.clSetCommandQueueProperty);

  // No partition and no built-in kernel is a valid one.
  refuse<CL_INVALID_VALUE>(T.clCreateSubDevices, T.clCreateSubDevicesEXT,
                           T.clCreateProgramWithBuiltInKernels);

  // Sharing with OpenGL, EGL and Direct3D.
  refuse<CL_INVALID_CONTEXT>(
      T.clCreateFromGLBuffer, T.clCreateFromGLTexture,
      T.clCreateFromGLTexture2D, T.clCreateFromGLTexture3D,
      T.clCreateFromGLRenderbuffer, T.clCreateEventFromGLsyncKHR,
      T.clEnqueueAcquireGLObjects, T.clEnqueueReleaseGLObjects);
  refuse<CL_INVALID_GL_OBJECT>(T.clGetGLObjectInfo, T.clGetGLTextureInfo);
  refuse<CL_INVALID_OPERATION>(
      T.clGetGLContextInfoKHR, T.clCreateFromEGLImageKHR,
      T.clCreateEventFromEGLSyncKHR, T.clEnqueueAcquireEGLObjectsKHR,
      T.clEnqueueReleaseEGLObjectsKHR);
  refuseUntyped<cl_int>(
      {&T.clGetDeviceIDsFromD3D10KHR, &T.clEnqueueAcquireD3D10ObjectsKHR,
       &T.clEnqueueReleaseD3D10ObjectsKHR, &T.clGetDeviceIDsFromD3D11KHR,
       &T.clEnqueueAcquireD3D11ObjectsKHR, &T.clEnqueueReleaseD3D11ObjectsKHR,
       &T.clGetDeviceIDsFromDX9MediaAdapterKHR,
       &T.clEnqueueAcquireDX9MediaSurfacesKHR,
       &T.clEnqueueReleaseDX9MediaSurfacesKHR});
  refuseUntyped<cl_mem, cl_context, cl_mem_flags, void *, cl_int *>(
      {&T.clCreateFromD3D10BufferKHR, &T.clCreateFromD3D11BufferKHR});
  refuseUntyped<cl_mem, cl_context, cl_mem_flags, void *, cl_uint, cl_int *>(
      {&T.clCreateFromD3D10Texture2DKHR, &T.clCreateFromD3D10Texture3DKHR,
       &T.clCreateFromD3D11Texture2DKHR, &T.clCreateFromD3D11Texture3DKHR});
  refuseUntyped<cl_mem, cl_context, cl_mem_flags, cl_uint, void *, cl_uint,
                cl_int *>({&T.clCreateFromDX9MediaSurfaceKHR});
}

} // namespace weft::icd
