# Usage: epipole_library(NAME FOLDER... [WITHOUT FOLDER...])
function(epipole_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" WITHOUT)
  set(sources)
  foreach(folder IN LISTS given_UNPARSED_ARGUMENTS)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(APPEND sources ${found})
  endforeach()
  if(NOT EPIPOLE_HEADSET)
    list(FILTER sources EXCLUDE REGEX "/viewer/headset/[^/]+$")
  endif()
  foreach(folder IN LISTS given_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/src/${folder}/[^/]+$")
  endforeach()
  add_library(epipole_${name} STATIC ${sources})
  epipole_unite(epipole_${name})
  epipole_precompile(epipole_${name})
  set_target_properties(epipole_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(epipole::${name} ALIAS epipole_${name})
  target_include_directories(epipole_${name} PRIVATE .
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_compile_features(epipole_${name} PUBLIC cxx_std_20)
  target_compile_options(epipole_${name} PRIVATE -fno-math-errno)
  target_link_libraries(epipole_${name} PUBLIC glm::glm
    PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> TBB::tbb
    meshoptimizer::meshoptimizer)
endfunction()

set(wire_folder "${PROJECT_BINARY_DIR}/wire")
add_custom_command(OUTPUT "${wire_folder}/wire_generated.h"
  COMMAND ${FLATC} --cpp --scoped-enums -o "${wire_folder}" "${CMAKE_CURRENT_SOURCE_DIR}/net/wire.fbs"
  DEPENDS net/wire.fbs VERBATIM)
add_library(epipole_wire INTERFACE "${wire_folder}/wire_generated.h")
target_include_directories(epipole_wire SYSTEM
  INTERFACE "${wire_folder}" ${FLATBUFFERS_INCLUDE_DIR} ${CPPZMQ_INCLUDE_DIR})
target_link_libraries(epipole_wire INTERFACE PkgConfig::network Threads::Threads)

# The scene is a library of its own, as both a host and the core need it without the other.
epipole_library(scene base platform scene WITHOUT platform/network platform/process)
target_link_libraries(epipole_scene PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(epipole_scene SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
set(version_file "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(epipole_version BYPRODUCTS "${version_file}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DRELEASE=${PROJECT_VERSION}"
    "-DOUTPUT=${version_file}" -P "${PROJECT_SOURCE_DIR}/cmake/Version.cmake")
target_sources(epipole_scene PRIVATE "${version_file}")
add_dependencies(epipole_scene epipole_version)
epipole_embed(epipole_scene base/embedded.h embedded_file data
  displays.json methods.json page/hologram.js rules/default.fcl rules/thesis.fcl studies/depth-estimation.json studies/depth-threshold.json
  studies/rating.json studies/real-or-virtual.json studies/side-by-side.json)

epipole_library(host platform/network net)
target_link_libraries(epipole_host PUBLIC epipole::scene
  PRIVATE $<BUILD_INTERFACE:epipole_wire> PkgConfig::network Threads::Threads)

# The core draws a frame for any display, and links no file format and no socket.
epipole_library(core display render cues pipeline)
target_link_libraries(epipole_core PUBLIC epipole::scene PRIVATE hwy::hwy PkgConfig::epoxy)
# Pango is loaded only when there is text to set.
set_source_files_properties(render/overlay/typesetter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(epipole_core SYSTEM PRIVATE ${pango_INCLUDE_DIRS})
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/render" render/gpu/shaders/*)
epipole_embed(epipole_core render/gpu/gl/program.h gpu::embedded_shader src/render
  shading/constants.h shading/formulas.h ${shaders})

if(EPIPOLE_PHOTOS)
  epipole_library(render platform/process io jobs options WITHOUT io/dicom_program io/no_photos)
  target_link_libraries(epipole_render PRIVATE opencv_calib3d opencv_core opencv_imgproc)
else()
  epipole_library(render platform/process io jobs options WITHOUT io/dicom_program io/photos)
endif()
target_link_libraries(epipole_render PUBLIC epipole::core epipole::host
  PRIVATE TinyGLTF::TinyGLTF PkgConfig::codecs draco::draco assimp::assimp OpenEXR::OpenEXR
  PkgConfig::glib PkgConfig::glu ${CSV_LIBRARY} ZLIB::ZLIB ${CMAKE_DL_LIBS})
# Debian's Draco exports a tinygltf of its own with another layout, so the real one must come first,
# even in a program that links Draco or assimp itself.
get_target_property(tinygltf_file TinyGLTF::TinyGLTF LOCATION)
target_link_options(epipole_render INTERFACE
  "$<$<PLATFORM_ID:Linux>:LINKER:--push-state,--no-as-needed,${tinygltf_file},--pop-state>")

target_include_directories(epipole_render SYSTEM PRIVATE ${GEMMI_INCLUDE_DIR} ${HEIF_INCLUDE_DIR})
# From version 0.6 on, part of gemmi is a compiled library.
if(GEMMI_LIBRARY)
  target_link_libraries(epipole_render PRIVATE ${GEMMI_LIBRARY} ZLIB::ZLIB)
endif()
# Clang cannot compile gemmi 0.5 as C++20. Its parser shifts and multiplies whatever bytes it finds.
set_source_files_properties(io/data/atoms.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-std=c++17;-fwrapv")

if(GDCM_INCLUDE_DIR)
  add_executable(epipole-dicom io/dicom_program/main.cpp)
  target_include_directories(epipole-dicom SYSTEM PRIVATE ${GDCM_INCLUDE_DIR})
  target_link_libraries(epipole-dicom PRIVATE nlohmann_json::nlohmann_json gdcmMSFF gdcmDSED gdcmCommon)
  # All its work is GDCM's.
  target_compile_options(epipole-dicom PRIVATE -O0 -fno-sanitize=all)
  target_link_options(epipole-dicom PRIVATE -fno-sanitize=all)
  add_dependencies(epipole_render epipole-dicom)
endif()

# The kernels keep vectors in structs, which the targets of unknown width forbid.
set(disabled "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
if(hwy_VERSION VERSION_GREATER_EQUAL 1.1)
  # These add only instructions that the kernels do not use.
  string(APPEND disabled "|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR")
endif()
if(hwy_VERSION VERSION_GREATER_EQUAL 1.3)
  string(APPEND disabled "|HWY_AVX10_2")
endif()
if(CMAKE_CXX_FLAGS MATCHES "fsanitize=thread")
  string(APPEND disabled "|HWY_SSE4|HWY_AVX3") # Races do not depend on the width.
endif()
set(definitions "HWY_DISABLED_TARGETS=(${disabled})")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # The same holds for all but plain NEON, which every such processor has.
  list(APPEND definitions HWY_COMPILE_ONLY_STATIC)
endif()
set(EPIPOLE_SIMD_DEFINITIONS "${definitions}" CACHE INTERNAL "")
target_compile_definitions(epipole_core PRIVATE ${EPIPOLE_SIMD_DEFINITIONS})

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS render/cpu/*.cpp)
foreach(name culling enclosure mesh_part patches resource_cache stage_surfaces)
  list(APPEND kernels render/common/${name}.cpp)
endforeach()
set(colour_kernels render/cpu/shade/shader.cpp render/cpu/resolve/row_buffer.cpp
  render/cpu/resolve/backdrop_row.cpp render/cpu/reuse/reprojection_cache.cpp render/effects/focus.cpp
  render/media/media_bands.cpp render/overlay/overlay_rows.cpp)
list(APPEND kernels render/effects/focus.cpp render/effects/unsharp_mask.cpp
  render/bake/contact_shadow.cpp render/bake/sky_probes.cpp render/media/media_bands.cpp
  render/overlay/overlay_rows.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Kernels read one buffer through vectors of several types. Watertightness needs each expression
# rounded the same way wherever it stands, so only work on colours may be fused.
# Nothing reads the floating-point flags, so loops with choices may be spread over lanes.
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
  "-fno-strict-aliasing;-fno-trapping-math;-ffp-contract=off")
set_source_files_properties(${colour_kernels} PROPERTIES COMPILE_OPTIONS
  "-fno-strict-aliasing;-fno-trapping-math;-ffp-contract=fast")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT EPIPOLE_IS_SANITIZED)
  # Tuned for older cores, GCC copies structs 16 bytes at a time, and loads of whole vectors then stall.
  set_property(SOURCE render/cpu/shade/shader.cpp APPEND PROPERTY COMPILE_OPTIONS -mtune=sapphirerapids)
  # A precompiled header must have the same tuning as the file that uses it.
  set_property(SOURCE render/cpu/shade/shader.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()

if(EPIPOLE_IS_SANITIZED)
  # With these checks on each of their many temporaries, the kernels take minutes to compile.
  set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=alignment,null,object-size,pointer-overflow -fno-sanitize-address-use-after-scope)
endif()

# For the project's own programs, which may include the headers in src/.
add_library(epipole_internal INTERFACE)
target_include_directories(epipole_internal INTERFACE .)
target_link_libraries(epipole_internal
  INTERFACE epipole::render epipole_wire fmt::fmt nlohmann_json::nlohmann_json)

if(EPIPOLE_PROGRAM)
  epipole_library(study study WITHOUT study/run)
  target_link_libraries(epipole_study PUBLIC epipole::render PRIVATE $<BUILD_INTERFACE:Boost::boost>)
endif()

if(EPIPOLE_WINDOW OR EPIPOLE_AR)
  epipole_library(vision vision)
  target_link_libraries(epipole_vision PUBLIC epipole::render
    PRIVATE opencv_aruco opencv_calib3d opencv_core opencv_imgproc opencv_objdetect opencv_video)
endif()

if(EPIPOLE_AR)
  epipole_library(ar ar)
  target_link_libraries(epipole_ar PUBLIC epipole::render
    PRIVATE epipole::vision opencv_aruco opencv_core opencv_imgproc opencv_photo opencv_video embree
    PkgConfig::network ${HARU_LIBRARY})
  target_compile_definitions(epipole_ar PRIVATE EPIPOLE_EMBREE_VERSION=${embree_VERSION_MAJOR})
endif()

if(EPIPOLE_WINDOW)
  epipole_library(viewer viewer)
  target_link_libraries(epipole_viewer PUBLIC epipole::render
    PRIVATE epipole::vision PkgConfig::epoxy PkgConfig::viewer ${CMAKE_DL_LIBS})
  target_compile_definitions(epipole_viewer PRIVATE GLFW_INCLUDE_NONE
    EPIPOLE_HEADSET=$<BOOL:${EPIPOLE_HEADSET}>)
endif()

if(EPIPOLE_WINDOW AND EPIPOLE_AR)
  epipole_library(trials study/run)
  target_link_libraries(epipole_trials PUBLIC epipole::study
    PRIVATE epipole::ar epipole::viewer opencv_core PkgConfig::epoxy PkgConfig::viewer)
  target_compile_definitions(epipole_trials PRIVATE GLFW_INCLUDE_NONE)
endif()
