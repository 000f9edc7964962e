file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(epipole-bench ${sources})
epipole_unite(epipole-bench)
target_link_libraries(epipole-bench PRIVATE epipole::ar epipole::viewer epipole::vision
  epipole_reference
  assimp::assimp PkgConfig::epoxy CLI11::CLI11 meshoptimizer::meshoptimizer)
add_dependencies(epipole-bench epipole)

add_executable(epipole-gpu-bench gpu/main.cpp opengl_loop.cpp opengl_program.cpp)
target_include_directories(epipole-gpu-bench PRIVATE ../tests)
target_link_libraries(epipole-gpu-bench
  PRIVATE epipole_internal PkgConfig::epoxy meshoptimizer::meshoptimizer)
target_link_options(epipole-gpu-bench PRIVATE -Wl,--as-needed)
set_target_properties(epipole-gpu-bench PROPERTIES BUILD_RPATH "$ORIGIN")
