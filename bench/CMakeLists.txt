file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(epipole-bench ${sources})
target_link_libraries(epipole-bench PRIVATE epipole_reference PkgConfig::epoxy CLI11::CLI11
  meshoptimizer::meshoptimizer)
add_dependencies(epipole-bench epipole)
