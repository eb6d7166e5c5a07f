set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/work_sharing)
add_custom_command(OUTPUT ${program} DEPENDS weft-nvcc weft-cudart work_sharing.cu
  COMMAND weft-nvcc -O2 ${CMAKE_CURRENT_SOURCE_DIR}/work_sharing.cu -o ${program})
add_custom_target(work_sharing_example ALL DEPENDS ${program})
