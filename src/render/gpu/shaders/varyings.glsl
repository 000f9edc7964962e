// This declares what material.glsl needs of a rasterised triangle's fragment, and must come before
// that file. The inputs match the outputs of surface.vert.

in vec3 position;
in vec3 front_normal;
in vec4 uvs;
in vec4 tangent;
in vec4 vertex_colour;
in vec3 bump_place;
in vec2 sky;

#define ACROSS(name) dFdx(name)
#define DOWN(name) dFdy(name)
