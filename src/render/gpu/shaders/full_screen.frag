// This shader runs the result_at() of the file before it for each fragment. It replaces
// full_screen.comp where there are no compute shaders.

layout(location = 0) out vec4 first_target;
layout(location = 1) out float second_target;

void main() {
  first_target = result_at(ivec2(gl_FragCoord.xy));
#ifdef SECOND_RESULT
  second_target = SECOND_RESULT;
#else
  second_target = 0.0;
#endif
}
