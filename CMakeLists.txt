cmake_minimum_required(VERSION 3.22)
project(epipole VERSION 0.1.0 DESCRIPTION "One scene, every display" LANGUAGES C CXX)

option(EPIPOLE_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(EPIPOLE_BENCH "Build the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(EPIPOLE_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(EPIPOLE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
add_subdirectory(src)
add_subdirectory(app)
