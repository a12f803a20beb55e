#version 330

uniform sampler2D p3d_Texture0;
uniform vec3 ink;  // sRGB

in vec2 place;
out vec4 screen;

void main() {
    screen = vec4(ink, texture(p3d_Texture0, place, -0.7).a);
}
