find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(epipole_python NO_EXTRAS ${sources})
epipole_unite(epipole_python)
target_link_libraries(epipole_python PRIVATE epipole::render fmt::fmt)
set_target_properties(epipole_python PROPERTIES OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/epipole")
if(SKBUILD)
  install(TARGETS epipole_python epipole-dicom DESTINATION python/epipole)
endif()

add_custom_command(TARGET epipole_python POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:epipole-dicom> $<TARGET_FILE_DIR:epipole_python>)

# With these beside the module, this folder of the build can go on PYTHONPATH.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" epipole/*.py*)
foreach(file IN LISTS files)
  configure_file("${file}" "${file}" COPYONLY)
endforeach()

# A module uses only Python's headers, so scripts/package builds it for a second version here too.
set(EPIPOLE_OTHER_PYTHON_HEADERS "" CACHE STRING "Folders with another Python's and pybind11's headers")
if(EPIPOLE_OTHER_PYTHON_HEADERS)
  add_library(epipole_other_python MODULE ${sources})
  epipole_unite(epipole_other_python)
  target_include_directories(epipole_other_python SYSTEM PRIVATE ${EPIPOLE_OTHER_PYTHON_HEADERS})
  target_link_libraries(epipole_other_python PRIVATE epipole::render fmt::fmt)
  set_target_properties(epipole_other_python PROPERTIES CXX_VISIBILITY_PRESET hidden)
endif()
