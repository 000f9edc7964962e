# scripts/install-packages lists the Debian packages that provide these.
find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(draco REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc objdetect video)
find_package(OpenEXR REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(TinyGLTF REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate libturbojpeg libwebp stb)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(viewer REQUIRED IMPORTED_TARGET glfw3 imgui openxr x11)
pkg_check_modules(network REQUIRED IMPORTED_TARGET libzmq libsodium)
find_path(CPPZMQ_INCLUDE_DIR zmq_addon.hpp REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_program(FLATC flatc REQUIRED)

# The viewer reads these two as it runs.
find_file(EPIPOLE_FACE_CASCADE haarcascade_frontalface_alt2.xml REQUIRED
  PATH_SUFFIXES share/opencv4/haarcascades)
find_file(EPIPOLE_FONT DejaVuSans.ttf REQUIRED PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/TTF)
