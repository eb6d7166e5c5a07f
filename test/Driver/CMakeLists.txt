weft_add_unit_test(CompilerTests ProgramTest.cpp LINK Weft::compiler Weft::runtime)
target_compile_definitions(CompilerTests PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Inputs")
