target_sources(weftrt_objects PRIVATE
  BoundKernel.cpp Claims.cpp CudaDevice.cpp Dispatcher.cpp Driver.cpp Gpu.cpp
  Grid.cpp Module.cpp GpuGraph.cpp Tracker.cpp Transfers.cpp)
