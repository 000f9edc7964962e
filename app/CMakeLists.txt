file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(epipole ${sources})
target_compile_definitions(epipole PRIVATE EPIPOLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(epipole PRIVATE epipole::ar epipole::viewer epipole::trials
  epipole_internal CLI11::CLI11)
