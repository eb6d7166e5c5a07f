target_sources(weftrt_objects PRIVATE
  BoundKernel.cpp Claims.cpp Device.cpp Dispatcher.cpp Driver.cpp Gpu.cpp
  Grid.cpp Module.cpp Schedule.cpp Tracker.cpp Transfers.cpp)
