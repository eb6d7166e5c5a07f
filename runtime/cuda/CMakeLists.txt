target_sources(weftrt_objects PRIVATE
  BoundKernel.cpp Chains.cpp Claims.cpp CudaDevice.cpp Dispatcher.cpp Driver.cpp
  Elementwise.cpp Gpu.cpp GpuGraph.cpp Grid.cpp Lane.cpp Module.cpp
  Operations.cpp PrimaryContext.cpp PrintBuffer.cpp PrintRecord.cpp Replays.cpp
  Runs.cpp Session.cpp StackSpace.cpp Tracker.cpp Transfers.cpp)
