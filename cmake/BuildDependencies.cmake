# What only the build needs: headers, a tool, and the places of two files that the viewer reads.
find_package(nlohmann_json REQUIRED)
find_path(CPPZMQ_INCLUDE_DIR zmq_addon.hpp REQUIRED)
find_path(GEMMI_INCLUDE_DIR gemmi/pdb.hpp REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8/core.h REQUIRED PATH_SUFFIXES utf8cpp)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_program(FLATC flatc REQUIRED)

if(EPIPOLE_PROGRAM OR EPIPOLE_PYTHON)
  find_package(CLI11 REQUIRED)
endif()
if(EPIPOLE_PROGRAM)
  find_package(Boost REQUIRED)
endif()
if(EPIPOLE_WINDOW OR EPIPOLE_AR)
  find_file(EPIPOLE_FACE_CASCADE haarcascade_frontalface_alt2.xml REQUIRED
    PATH_SUFFIXES share/opencv4/haarcascades)
endif()
if(EPIPOLE_WINDOW)
  find_file(EPIPOLE_FONT DejaVuSans.ttf REQUIRED
    PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/TTF)
endif()
