# The options and the reports, which the Python module shares.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(epipole_options STATIC ${sources})
target_include_directories(epipole_options PUBLIC .)
target_link_libraries(epipole_options PUBLIC epipole_internal CLI11::CLI11)

if(NOT EPIPOLE_PROGRAM)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(epipole ${sources})
target_compile_definitions(epipole PRIVATE EPIPOLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(epipole PRIVATE epipole::ar epipole::viewer epipole::trials epipole_options)
