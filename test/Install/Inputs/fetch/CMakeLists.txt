cmake_minimum_required(VERSION 3.25)
project(Fetch C)

include(FetchContent)
set(WEFT_BUILD_COMPILER OFF)
FetchContent_Declare(Weft GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(Weft)

add_executable(app ../app/main.c ${KERNELS}/square.o)
target_include_directories(app PRIVATE ${KERNELS})
target_link_libraries(app PRIVATE Weft::runtime)
