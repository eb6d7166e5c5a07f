weft_add_unit_test(CompilerTests LaunchTest.cpp ProgramTest.cpp
                   LINK Weft::compiler Weft::runtime)
target_compile_definitions(CompilerTests PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Inputs")

set(jit ${PROJECT_SOURCE_DIR}/lib/JIT)
weft_add_unit_test(TunerTests TunerTest.cpp ${jit}/RangeTuner.cpp
                   ${jit}/ThreadTrial.cpp ${jit}/Tournament.cpp)
target_include_directories(TunerTests PRIVATE ${jit} ${PROJECT_SOURCE_DIR}/include)
