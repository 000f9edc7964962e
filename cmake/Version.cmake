# Writes the source of epipole::version(). Each build runs this as a script, with ROOT, RELEASE and
# OUTPUT. The digest tells builds apart even where there is no git, or where files have been edited.
file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/app/*" "${ROOT}/data/*" "${ROOT}/include/*"
  "${ROOT}/python/*" "${ROOT}/src/*")
list(FILTER files INCLUDE REGEX "/[^./][^/]*\\.(comp|cpp|fbs|fcl|frag|glsl|h|json|py|txt|vert)$")
foreach(name IN LISTS files)
  file(SHA1 "${ROOT}/${name}" one)
  string(APPEND all "${name} ${one}\n")
endforeach()
string(SHA1 digest "${all}")
string(SUBSTRING "${digest}" 0 10 digest)

if(EXISTS "${ROOT}/.git")
  execute_process(COMMAND git -C "${ROOT}" log -1 --abbrev=7 --format=g%h. --no-show-signature
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "epipole/version.h"

const char* epipole::version() { return "@RELEASE@+@commit@s@digest@"; }
const char* epipole::source_digest() { return "@digest@"; }
]])
