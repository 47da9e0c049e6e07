#version 330 core

uniform sampler2D overlay;  // premultiplied, top row first

out vec4 result;

void main() {
    result = texelFetch(overlay, ivec2(gl_FragCoord.x, float(textureSize(overlay, 0).y) - gl_FragCoord.y), 0);
}
