add_executable(gpu_mappings gpu_mappings.c)
target_link_libraries(gpu_mappings PRIVATE Weft::runtime Weft::compiler)
