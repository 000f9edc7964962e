find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(epipole-tests ${sources} support/support.cpp support/file_drop.cpp
  fuzz/stream_target.cpp)
target_link_libraries(epipole-tests PRIVATE epipole::ar epipole::viewer epipole::trials epipole::vision opencv_imgproc
  epipole_reference PkgConfig::epoxy
  PkgConfig::viewer GTest::gmock GTest::gtest_main)
add_dependencies(epipole-tests epipole)
gtest_discover_tests(epipole-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

if(EPIPOLE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(Python PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;EPIPOLE=$<TARGET_FILE:epipole>")
endif()
