# Reading the libraries' headers is most of the work of the compiler and of clang-tidy. So each
# folder is compiled as one unit, and its files' private names must differ.
function(epipole_unite target)
  if(NOT EPIPOLE_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    # Highway includes a kernel's file again for each SIMD target.
    file(STRINGS "${source}" is_kernel REGEX "hwy/foreach_target")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT is_kernel)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Reads these headers once for all of a target. The release build does not, as that would hide a
# missing include, and clang-tidy cannot read what GCC precompiles.
function(epipole_precompile target)
  if(EPIPOLE_IS_SANITIZED OR NOT EPIPOLE_UNITY)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map>
      <memory> <random> <fmt/format.h> <glm/glm.hpp> ${ARGN})
  endif()
endfunction()
