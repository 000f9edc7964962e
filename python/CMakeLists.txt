find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(epipole_python NO_EXTRAS ${sources})
epipole_unite(epipole_python)
target_link_libraries(epipole_python PRIVATE epipole_options)
set_target_properties(epipole_python PROPERTIES OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/epipole")
if(SKBUILD)
  install(TARGETS epipole_python LIBRARY DESTINATION python/epipole)
endif()

# With these beside the module, this folder of the build can go on PYTHONPATH.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" epipole/*.py*)
foreach(file IN LISTS files)
  configure_file("${file}" "${file}" COPYONLY)
endforeach()
