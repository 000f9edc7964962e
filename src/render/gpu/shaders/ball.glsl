// This declares what material.glsl needs of a ball's fragment, and must come before that file. A
// ball has no maps, so ACROSS() and DOWN() are placeholders.

flat in vec4 ball;
flat in vec3 lean_and_radius;
flat in vec3 given_normal;
flat in vec4 vertex_colour;
flat in vec3 bump_place;
flat in vec2 sky;
in vec2 through_plane;

vec3 position, front_normal;
vec4 uvs, tangent;

#define ACROSS(name) name
#define DOWN(name) name
