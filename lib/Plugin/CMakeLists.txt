add_library(WeftPlugin MODULE Plugin.cpp Shield.cpp)
target_link_libraries(WeftPlugin PRIVATE WeftPipelines)
target_compile_definitions(WeftPlugin PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
set_target_properties(WeftPlugin PROPERTIES PREFIX ""
                      CXX_VISIBILITY_PRESET hidden)
