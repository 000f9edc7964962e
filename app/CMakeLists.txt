if(NOT EPIPOLE_PROGRAM AND NOT EPIPOLE_PYTHON)
  return()
endif()
if(EPIPOLE_IS_SANITIZED)
  add_compile_options(-O0) # Nothing here takes time, but to compile.
endif()
# The options and the reports, which the Python module shares.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(epipole_options STATIC ${sources})
epipole_unite(epipole_options)
target_include_directories(epipole_options PUBLIC .)
target_link_libraries(epipole_options PUBLIC epipole_internal CLI11::CLI11)

if(NOT EPIPOLE_PROGRAM)
  return()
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
target_compile_definitions(epipole PRIVATE
  EPIPOLE_WINDOW=$<BOOL:${EPIPOLE_WINDOW}> EPIPOLE_AR=$<BOOL:${EPIPOLE_AR}>)
target_link_libraries(epipole PRIVATE epipole_options epipole::study $<TARGET_NAME_IF_EXISTS:epipole_ar>
  $<TARGET_NAME_IF_EXISTS:epipole_viewer> $<TARGET_NAME_IF_EXISTS:epipole_trials>)
