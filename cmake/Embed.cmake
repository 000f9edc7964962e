# Compiles text files of `folder` into `target`, behind a function that `header` declares.
function(epipole_embed target header function folder)
  set(source "#include \"${header}\"\n\n")
  string(APPEND source "#include <map>\n\n"
    "std::string_view epipole::${function}(std::string_view name) {\n"
    "  static const std::map<std::string_view, std::string_view> files{\n")
  foreach(name IN LISTS ARGN)
    set(path "${PROJECT_SOURCE_DIR}/${folder}/${name}")
    file(READ "${path}" text)
    string(APPEND source "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  string(APPEND source "  };\n  const auto found = files.find(name);\n"
    "  return found == files.end() ? std::string_view() : found->second;\n}\n")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp")
  file(CONFIGURE OUTPUT "${output}" CONTENT "@source@" @ONLY)
  target_sources(${target} PRIVATE "${output}")
endfunction()
