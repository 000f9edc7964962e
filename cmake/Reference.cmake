# The independent ray caster, which the tests and the benchmark share.
find_package(embree 3 REQUIRED)
add_library(epipole_reference STATIC tests/support/ray_caster.cpp)
target_include_directories(epipole_reference PUBLIC tests)
target_link_libraries(epipole_reference PUBLIC epipole_internal embree TBB::tbb hwy::hwy)

set(EPIPOLE_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
  "Public test models and maps; what needs them is skipped without")
target_compile_definitions(epipole_reference PUBLIC
  EPIPOLE_SHARED_DATA="${EPIPOLE_SHARED_DATA}" EPIPOLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  EPIPOLE_PROGRAM="$<TARGET_FILE:epipole>" ${EPIPOLE_SIMD_DEFINITIONS})
