// What material.glsl needs of a fragment of a ball, which has no maps.

flat in vec4 ball;
flat in vec3 cull_volume;
flat in vec3 given_normal;
flat in vec4 vertex_colour;
flat in vec4 details;
in vec2 through_plane;

vec3 position, front_normal;
vec4 uvs, tangent;

#define ACROSS(name) name
#define DOWN(name) name
