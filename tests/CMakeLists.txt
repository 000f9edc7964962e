find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(epipole-tests support/support.cpp support/fans.cpp fuzz/stream_target.cpp)
target_link_libraries(epipole-tests PRIVATE opencv_core opencv_imgproc)
# assimp is linked as a user's program may link it, which must not harm reading glTF.
target_link_libraries(epipole-tests
  PRIVATE epipole::study epipole_reference assimp::assimp PkgConfig::epoxy GTest::gmock GTest::gtest_main)
# What this build cannot run is reported as skipped.
function(epipole_skip_tests name options)
  add_test(NAME ${name}.All COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED this build is without ${options}")
  set_tests_properties(${name}.All PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()

# Links a part of the library, and any further ones, or else leaves out the test files of its folder.
macro(epipole_optional_tests name folder options part)
  if(TARGET epipole::${part})
    target_link_libraries(epipole-tests PRIVATE epipole::${part} ${ARGN})
  else()
    list(FILTER sources EXCLUDE REGEX "/tests/${folder}/[^/]+$")
    epipole_skip_tests(${name} "${options}")
  endif()
endmacro()

epipole_optional_tests(Vision vision "EPIPOLE_WINDOW and EPIPOLE_AR" vision opencv_imgproc)
epipole_optional_tests(Ar ar EPIPOLE_AR ar)
epipole_optional_tests(Viewer viewer EPIPOLE_WINDOW viewer PkgConfig::viewer)
epipole_optional_tests(Trials study/run "EPIPOLE_WINDOW or EPIPOLE_AR" trials)
if(EPIPOLE_WINDOW)
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/support/file_drop.cpp")
endif()
if(EPIPOLE_HEADSET)
  # It is loaded into programs that have no sanitizer too.
  add_library(epipole-leaky-runtime MODULE support/leaky_runtime.cpp)
  set_target_properties(epipole-leaky-runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_compile_options(epipole-leaky-runtime PRIVATE -fno-sanitize=all)
  add_dependencies(epipole-tests epipole-leaky-runtime)
else()
  list(FILTER sources EXCLUDE REGEX "/headset_test\\.cpp$")
  epipole_skip_tests(Headset EPIPOLE_HEADSET)
endif()
target_sources(epipole-tests PRIVATE ${sources})
epipole_unite(epipole-tests)
epipole_precompile(epipole-tests <gmock/gmock.h> <nlohmann/json.hpp> <regex>)
# Optimising the tests themselves takes longer than it saves.
target_compile_options(epipole-tests PRIVATE $<IF:$<BOOL:${EPIPOLE_IS_SANITIZED}>,-O0,-O1>)
target_compile_definitions(epipole-tests PRIVATE EPIPOLE_IS_SANITIZED=$<BOOL:${EPIPOLE_IS_SANITIZED}>
  EPIPOLE_EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
add_dependencies(epipole-tests epipole)
gtest_discover_tests(epipole-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
  PROPERTIES TIMEOUT 300)

# Debian's, for which its packages of pytest and NumPy are.
set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "Runs the tests that are written in Python")
function(epipole_pytest name path)
  add_test(NAME ${name} COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -rs -p no:cacheprovider
    "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
  # The cost starts these long ones first, so that no core idles at the end.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 COST 100 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;EPIPOLE=$<TARGET_FILE:epipole>;EPIPOLE_SHARED_DATA=${EPIPOLE_SHARED_DATA}")
endfunction()

if(EPIPOLE_PYTHON)
  epipole_pytest(Python python)
else()
  epipole_skip_tests(Python EPIPOLE_PYTHON)
endif()
epipole_pytest(Product.Models product/test_models.py)
epipole_pytest(Product.Media product/test_media.py)
epipole_pytest(Product.Figures product/test_figures.py)
epipole_pytest(Product.Scenes product/test_scenes.py)
epipole_pytest(Product.Data product/test_data.py)
# A sanitizer's own memory and libraries would get in the way of these.
if(EPIPOLE_IS_SANITIZED)
  return()
endif()
foreach(name Architecture Jobs Colour Docs Exr Formats Golden Installation Limits Outputs Page)
  string(TOLOWER ${name} file)
  if(TARGET epipole::trials OR name MATCHES "Architecture|Exr|Golden|Jobs|Page")
    epipole_pytest(Product.${name} product/test_${file}.py)
  else()
    epipole_skip_tests(Product.${name} "EPIPOLE_WINDOW or EPIPOLE_AR")
  endif()
endforeach()
