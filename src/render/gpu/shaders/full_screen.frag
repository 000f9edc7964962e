// Runs the result_at() of the file before this for each fragment.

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
