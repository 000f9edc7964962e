find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(epipole-tests support/support.cpp fuzz/stream_target.cpp)
target_link_libraries(epipole-tests
  PRIVATE epipole::study epipole_reference PkgConfig::epoxy GTest::gmock GTest::gtest_main)
if(EPIPOLE_HEADSET AND EPIPOLE_AR)
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/support/file_drop.cpp")
  target_link_libraries(epipole-tests
    PRIVATE epipole::ar epipole::viewer epipole::trials epipole::vision opencv_imgproc PkgConfig::viewer)
else()
  list(FILTER sources EXCLUDE REGEX "/(ar|present|trials|vision)/[^/]+$")
endif()
target_sources(epipole-tests PRIVATE ${sources})
epipole_unite(epipole-tests)
add_dependencies(epipole-tests epipole)
gtest_discover_tests(epipole-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

if(EPIPOLE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(Python PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;EPIPOLE=$<TARGET_FILE:epipole>")
endif()
