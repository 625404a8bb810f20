// What every compute kernel starts with: the RenderTarget that it writes, and one that it may read.

// Where a target lies in its buffer, in words.
struct Planes {
  size: vec2u,
  colour_start: u32,
  colour_stride: u32,
  depth_start: u32,
  depth_stride: u32,  // 0 if it has no depth.
  colour_words: u32,  // Of a pixel.
  space: u32,
}

@group(0) @binding(0) var<uniform> output: Planes;
@group(0) @binding(1) var<storage, read_write> output_words: array<u32>;
@group(0) @binding(2) var<uniform> source: Planes;
@group(0) @binding(3) var<storage, read> source_words: array<u32>;

fn colour_index(planes: Planes, pixel: vec2u) -> u32 {
  return planes.colour_start + pixel.y * planes.colour_stride + pixel.x * planes.colour_words;
}

fn depth_index(planes: Planes, pixel: vec2u) -> u32 {
  return planes.depth_start + pixel.y * planes.depth_stride + pixel.x;
}

fn load_levels(pixel: vec2u) -> vec4f {
  let i = colour_index(source, pixel);
  if (source.colour_words == 1) {
    return unpack4x8unorm(source_words[i]);
  }
  return vec4f(unpack2x16unorm(source_words[i]), unpack2x16unorm(source_words[i + 1]));
}

fn store_levels(pixel: vec2u, levels: vec4f) {
  let i = colour_index(output, pixel);
  if (output.colour_words == 1) {
    output_words[i] = pack4x8unorm(levels);
  } else {
    output_words[i] = pack2x16unorm(levels.rg);
    output_words[i + 1] = pack2x16unorm(levels.ba);
  }
}

fn load_depth(pixel: vec2u) -> f32 {
  return bitcast<f32>(source_words[depth_index(source, pixel)]);
}

fn store_depth(pixel: vec2u, inverse_depth: f32) {
  if (output.depth_stride != 0) {
    output_words[depth_index(output, pixel)] = bitcast<u32>(inverse_depth);
  }
}

fn copy_depth(source_pixel: vec2u, pixel: vec2u) {
  if (source.depth_stride != 0) {
    store_depth(pixel, load_depth(source_pixel));
  }
}

// render/transfer.hpp and scene/colour_space.cpp for the GPU: from the source's levels, and to the output's.
// The spaces that have sRGB's curve come before PQ.

const pq_m = vec2f(2610.0 / 16384, 2523.0 / 32);
const pq_c = vec3f(3424.0 / 4096, 2413.0 / 128, 2392.0 / 128);
const hlg_abc = vec3f(0.17883277, 0.28466892, 0.55991073);

fn decoded(c: vec3f) -> vec3f {
  if (source.space < pq_space) {
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
  }
  if (source.space == pq_space) {
    let power = pow(max(c, vec3f(1e-9)), vec3f(1 / pq_m.y));
    return pq_peak * pow(max(power - pq_c.x, vec3f(1e-5)) / (pq_c.y - pq_c.z * power), vec3f(1 / pq_m.x));
  }
  if (source.space == hlg_space) {
    return hlg_peak * select((exp((c - hlg_abc.z) / hlg_abc.x) + hlg_abc.y) / 12, c * c / 3, c <= vec3f(0.5));
  }
  return c;
}

fn encoded(light: vec3f) -> vec3f {
  if (output.space < pq_space) {
    let c = saturate(light);
    return select(1.055 * pow(c, vec3f(1 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
  }
  if (output.space == pq_space) {
    let power = pow(clamp(light / pq_peak, vec3f(1e-30), vec3f(1)), vec3f(pq_m.x));
    return pow((pq_c.x + pq_c.y * power) / (1 + pq_c.z * power), vec3f(pq_m.y));
  }
  if (output.space == hlg_space) {
    let c = saturate(light / hlg_peak);
    return select(hlg_abc.x * log(max(12 * c, vec3f(1)) - hlg_abc.y) + hlg_abc.z, sqrt(3 * c), c <= vec3f(1.0 / 12));
  }
  return light;
}

fn light_of(levels: vec4f) -> vec4f {
  return vec4f(decoded(levels.rgb), 1) * levels.a;
}

fn levels_of(light: vec4f) -> vec4f {
  return vec4f(encoded(light.rgb / max(light.a, least_alpha)), light.a);
}

@compute @workgroup_size(group_width, group_height)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    store_levels(id.xy, load_levels(id.xy));
    copy_depth(id.xy, id.xy);
  }
}
