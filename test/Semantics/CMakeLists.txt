find_package(ZLIB REQUIRED)
add_executable(run-semantics RunSemantics.cpp)
target_link_libraries(run-semantics PRIVATE Weft::compiler Weft::runtime ZLIB::ZLIB)
