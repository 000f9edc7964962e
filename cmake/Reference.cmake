# What the tests and the benchmark share: the independent ray caster, the network drills, and the
# vehicles example's scene.
add_library(epipole_traffic STATIC examples/traffic.cpp)
target_include_directories(epipole_traffic PUBLIC examples)
target_link_libraries(epipole_traffic PUBLIC epipole::host)

add_executable(epipole-peer tests/support/peer.cpp tests/support/swarm.cpp)
target_link_libraries(epipole-peer PRIVATE epipole::host fmt::fmt)

add_library(epipole_reference STATIC tests/support/ray_caster.cpp tests/support/folder.cpp tests/support/media_reference.cpp
  tests/support/process.cpp tests/support/drills.cpp tests/support/swarm.cpp
  tests/support/virtual_screen.cpp)
if(EPIPOLE_AR)
  target_sources(epipole_reference PRIVATE tests/support/film_set.cpp)
endif()
target_include_directories(epipole_reference PUBLIC tests)
target_link_libraries(epipole_reference
  PUBLIC epipole_internal epipole_traffic embree TBB::tbb hwy::hwy)
add_dependencies(epipole_reference epipole-peer)

set(EPIPOLE_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
  "Public test models and maps; what needs them is skipped without")
target_compile_definitions(epipole_reference PUBLIC
  EPIPOLE_SHARED_DATA="${EPIPOLE_SHARED_DATA}" EPIPOLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  EPIPOLE_PROGRAM="$<TARGET_FILE:epipole>" ${EPIPOLE_SIMD_DEFINITIONS}
  EPIPOLE_EMBREE_VERSION=${embree_VERSION_MAJOR})
