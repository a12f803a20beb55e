#version 330

uniform sampler2D picture;

out vec4 screen;

void main() {
    screen = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 1.0);
}
