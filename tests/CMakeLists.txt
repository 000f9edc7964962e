find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(epipole-tests support/support.cpp support/fans.cpp fuzz/stream_target.cpp)
# assimp is linked as a user's program may link it, which must not harm reading glTF.
target_link_libraries(epipole-tests
  PRIVATE epipole::study epipole_reference assimp::assimp PkgConfig::epoxy GTest::gmock GTest::gtest_main)
if(EPIPOLE_HEADSET AND EPIPOLE_AR)
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/support/file_drop.cpp")
  # It is loaded into programs that have no sanitizer too.
  add_library(epipole-leaky-runtime MODULE support/leaky_runtime.cpp)
  set_target_properties(epipole-leaky-runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_compile_options(epipole-leaky-runtime PRIVATE -fno-sanitize=all)
  add_dependencies(epipole-tests epipole-leaky-runtime)
  target_link_libraries(epipole-tests
    PRIVATE epipole::ar epipole::viewer epipole::trials epipole::vision opencv_imgproc PkgConfig::viewer)
else()
  list(FILTER sources EXCLUDE REGEX "/(ar|present|trials|vision)/[^/]+$")
endif()
target_sources(epipole-tests PRIVATE ${sources})
epipole_unite(epipole-tests)
epipole_precompile(epipole-tests <gmock/gmock.h> <nlohmann/json.hpp> <regex>)
# Optimising the tests themselves takes longer than it saves.
target_compile_options(epipole-tests PRIVATE $<IF:$<BOOL:${EPIPOLE_IS_SANITIZED}>,-O0,-O1>)
target_compile_definitions(epipole-tests PRIVATE EPIPOLE_IS_SANITIZED=$<BOOL:${EPIPOLE_IS_SANITIZED}>)
add_dependencies(epipole-tests epipole)
gtest_discover_tests(epipole-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

# Debian's, for which its packages of pytest and NumPy are.
set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "Runs the tests that are written in Python")
function(epipole_pytest name path)
  add_test(NAME ${name} COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider
    "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
  # The cost starts these long ones first, so that no core idles at the end.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 COST 100 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;EPIPOLE=$<TARGET_FILE:epipole>;EPIPOLE_SHARED_DATA=${EPIPOLE_SHARED_DATA}")
endfunction()

if(EPIPOLE_PYTHON)
  epipole_pytest(Python python)
endif()
epipole_pytest(Product.Models product/test_models.py)
# A sanitizer's own memory and libraries would get in the way of these.
if(EPIPOLE_HEADSET AND EPIPOLE_AR AND NOT EPIPOLE_IS_SANITIZED)
  foreach(name Architecture Colour Docs Formats Installation Jobs Limits Outputs)
    string(TOLOWER ${name} file)
    epipole_pytest(Product.${name} product/test_${file}.py)
  endforeach()
endif()
