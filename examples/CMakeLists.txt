set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
# A program may have the name of its folder.
weft_add_subdirectories(.dir)
