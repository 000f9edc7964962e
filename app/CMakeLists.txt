if(NOT EPIPOLE_PROGRAM)
  return()
endif()
if(EPIPOLE_IS_SANITIZED)
  add_compile_options(-O0) # Nothing here takes time, but to compile.
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT EPIPOLE_WINDOW)
  list(FILTER sources EXCLUDE REGEX "/view\\.cpp$")
endif()
if(NOT EPIPOLE_AR)
  list(FILTER sources EXCLUDE REGEX "/ar(_[a-z]+)?\\.cpp$")
endif()
add_executable(epipole ${sources})
epipole_unite(epipole)
epipole_precompile(epipole <nlohmann/json.hpp>)
target_compile_definitions(epipole PRIVATE
  EPIPOLE_WINDOW=$<BOOL:${EPIPOLE_WINDOW}> EPIPOLE_AR=$<BOOL:${EPIPOLE_AR}>)
target_link_libraries(epipole PRIVATE epipole::study CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  $<TARGET_NAME_IF_EXISTS:epipole_ar>
  $<TARGET_NAME_IF_EXISTS:epipole_viewer> $<TARGET_NAME_IF_EXISTS:epipole_trials>)
