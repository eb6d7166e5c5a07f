# weft_add_kernels(<target> <files>... [OPTIONS <arguments of weft compile>...])
#
# Compiles each file's kernels into <target>, and links it with the runtime. The
# target can then include "<stem>.h", which has a launch function per kernel.
function(weft_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "OPTIONS")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  file(MAKE_DIRECTORY "${folder}")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^C(XX)?$")
  list(GET languages 0 language)
  foreach(file IN LISTS ARG_UNPARSED_ARGUMENTS)
    get_filename_component(source "${file}" ABSOLUTE)
    get_filename_component(stem "${file}" NAME_WLE)
    set(base "${folder}/${stem}")
    add_custom_command(
      OUTPUT "${base}.o" "${base}.h"
      COMMAND Weft::weft compile "${source}" -o "${base}.o" --header "${base}.h"
              --depfile "${base}.d" ${ARG_OPTIONS}
      DEPENDS "${source}" Weft::weft
      DEPFILE "${base}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling kernels ${file}"
      VERBATIM)
    # Without a language, a library of nothing but kernels would have no linker.
    set_source_files_properties("${base}.o" PROPERTIES EXTERNAL_OBJECT ON
                                LANGUAGE ${language})
    target_sources(${target} PRIVATE "${base}.o" "${base}.h")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
  # Unlike target_link_libraries, this suits callers of either of its forms.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Weft::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               $<LINK_ONLY:Weft::runtime>)
endfunction()
