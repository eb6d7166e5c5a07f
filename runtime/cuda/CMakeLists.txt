target_sources(weftrt_objects PRIVATE
  BoundKernel.cpp Claims.cpp CudaDevice.cpp Dispatcher.cpp Driver.cpp Gpu.cpp
  GpuGraph.cpp Grid.cpp Module.cpp Operations.cpp PrimaryContext.cpp
  PrintBuffer.cpp PrintRecord.cpp Session.cpp StackSpace.cpp Tracker.cpp
  Transfers.cpp)
