add_executable(reduction reduction.c)
target_compile_definitions(reduction PRIVATE
                           KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/reduction.cl")
target_link_libraries(reduction PRIVATE Weft::compiler Weft::runtime)
