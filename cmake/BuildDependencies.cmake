# What only the build needs: headers and a tool.
find_package(nlohmann_json REQUIRED)
find_path(CPPZMQ_INCLUDE_DIR zmq_addon.hpp REQUIRED)
find_path(GEMMI_INCLUDE_DIR gemmi/pdb.hpp REQUIRED)
find_library(GEMMI_LIBRARY gemmi_cpp)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8/core.h REQUIRED PATH_SUFFIXES utf8cpp)
find_path(HEIF_INCLUDE_DIR libheif/heif.h REQUIRED)
pkg_check_modules(pango REQUIRED pangocairo)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_program(FLATC flatc REQUIRED)

# GDCM's own CMake files would need all of its tools and bindings too.
if(EPIPOLE_PROGRAM OR EPIPOLE_PYTHON)
  find_path(GDCM_INCLUDE_DIR gdcmReader.h REQUIRED PATH_SUFFIXES gdcm-3.0 gdcm-3.2)
endif()

if(EPIPOLE_PROGRAM)
  find_package(CLI11 REQUIRED)
  find_package(Boost REQUIRED)
endif()
