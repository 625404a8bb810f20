// sample.hpp for the GPU. gpu/scene_textures.cpp binds it.

struct Frame {
  origin_from_pixel: mat3x3f,
  slope_offset: vec2f,
  slope_gain: f32,
  focus: f32,
  first_row: u32,  // Of the band being drawn.
  top_slice: u32,
  last_texel: vec2f,
  texel_size: vec2f,  // In texture coordinates.
  tile_grid: vec2u,  // Of the scene.
  layer_count: u32,
  show_holes: u32,
  farthest: f32,
  depth_per_nearness: f32,
  deep: u32,
  see_through: u32,
}

@group(0) @binding(4) var<uniform> frame: Frame;
@group(0) @binding(5) var colours: texture_2d_array<f32>;
@group(0) @binding(6) var nearnesses: texture_2d_array<u32>;
@group(0) @binding(7) var linear_sampler: sampler;
@group(0) @binding(8) var point_sampler: sampler;

struct EpipolarLine {
  origin: vec2f,
  slope: vec2f,
}

fn line_from(origin: vec2f) -> EpipolarLine {
  return EpipolarLine(origin, frame.slope_offset + frame.slope_gain * origin);
}

fn line_through(pixel: vec2u) -> EpipolarLine {
  let point = frame.origin_from_pixel * vec3f(vec2f(pixel + vec2u(0, frame.first_row)), 1);
  return line_from(point.xy / max(point.z, least_weight));
}

fn along(line: EpipolarLine, depth: f32) -> vec2f {
  return line.origin + line.slope * depth;
}

fn view_top() -> f32 {
  return f32(frame.top_slice + 1) * slice_nearness;
}

fn guarded(at: vec2f) -> vec2f {
  return clamp(at, vec2f(guard_px - 1), frame.last_texel);
}

fn fade_at(at: vec2f) -> f32 {
  let excess = abs(at - guarded(at));
  return max(0, 1 - max(excess.x, excess.y));
}

fn nearest_texel(at: vec2f) -> vec2u {
  return vec2u(guarded(at) + 0.5);
}

fn nearest_depth(layer: u32, at: vec2f) -> f32 {
  return f32(textureLoad(nearnesses, nearest_texel(at), layer, 0).x);
}

// Nearness in x, and its gradient in y and z.
fn linear_depth(layer: u32, at: vec2f) -> vec3f {
  let inside = guarded(at);
  let corner = floor(inside);
  let f = inside - corner;
  let four = vec4f(textureGather(0, nearnesses, point_sampler, (corner + 1) * frame.texel_size, layer));
  let down = four.xy - four.wz;
  let row = four.wz + down * f.y;
  return vec3f(mix(row.x, row.y, f.x), row.y - row.x, mix(down.x, down.y, f.x));
}

fn tap(layer: u32, x: f32, y: f32) -> vec4f {
  return textureSampleLevel(colours, linear_sampler, vec2f(x, y), layer, 0);
}

fn linear_sample(layer: u32, at: vec2f) -> vec4f {
  let uv = (guarded(at) + 0.5) * frame.texel_size;
  let texel = tap(layer, uv.x, uv.y);
  return vec4f(fade_at(at) * texel.rgb, texel.a);
}

// Half a level of 8 bits.
const unseen_share = 0.5 / 255;

// The two middle weights are positive, so the sampler blends those texels: nine taps do for sixteen.
fn cubic_colour(layer: u32, at: vec2f) -> vec3f {
  let inside = guarded(at);
  let corner = floor(inside);
  let f = inside - corner;
  let bump = f * (1 - f);
  let w0 = -bump * (0.5 * (1 - f) + cubic_sharpening);
  let w3 = -bump * (0.5 * f + cubic_sharpening);
  let w12 = 1 - w0 - w3;
  let p0 = (corner - 0.5) * frame.texel_size;
  let p3 = (corner + 2.5) * frame.texel_size;
  let p12 = (corner + 0.5 + (f + w0 - 2 * w3) / w12) * frame.texel_size;
  let middle = tap(layer, p12.x, p12.y).rgb;
  let left = tap(layer, p0.x, p12.y).rgb - middle;
  let right = tap(layer, p3.x, p12.y).rgb - middle;
  let above = tap(layer, p12.x, p0.y).rgb - middle;
  let below = tap(layer, p12.x, p3.y).rgb - middle;
  var sum = middle + w0.x * left + w3.x * right + w0.y * above + w3.y * below;
  // The taps cost most, and the corners' add only how far they stray from a plane through the rest.
  let contrast = max(max(abs(left), abs(right)), max(abs(above), abs(below)));
  let outer = w0 + w3;
  if (frame.deep != 0 || outer.x * outer.y * max(max(contrast.r, contrast.g), contrast.b) > unseen_share) {
    sum += w0.y * (w0.x * (tap(layer, p0.x, p0.y).rgb - middle - left - above) +
                   w3.x * (tap(layer, p3.x, p0.y).rgb - middle - right - above)) +
           w3.y * (w0.x * (tap(layer, p0.x, p3.y).rgb - middle - left - below) +
                   w3.x * (tap(layer, p3.x, p3.y).rgb - middle - right - below));
  }
  return saturate(fade_at(at) * sum);
}

// `alpha` is the linear sample's, and above zero.
fn outline_colour(layer: u32, at: vec2f, alpha: f32) -> vec3f {
  let colour = cubic_colour(layer, at);
  if (alpha >= 1) {
    return colour;
  }
  let inside = guarded(at);
  let corner = vec2u(inside);
  let f = fract(inside);
  let four = mat4x4f(textureLoad(colours, corner, layer, 0), textureLoad(colours, corner + vec2u(1, 0), layer, 0),
                     textureLoad(colours, corner + vec2u(0, 1), layer, 0), textureLoad(colours, corner + 1, layer, 0));
  let weights = vec4f(1 - f.x, f.x, 1 - f.x, f.x) * vec4f(1 - f.y, 1 - f.y, f.y, f.y);
  let covering = weights * vec4f(four[0].a, four[1].a, four[2].a, four[3].a);
  let shift = four * (covering / max(dot(covering, vec4f(1)), least_alpha) - weights);
  return saturate(colour + fade_at(at) * shift.rgb);
}

fn store_pixel(pixel: vec2u, levels: vec4f, nearness: f32) {
  store_levels(pixel, levels);
  store_depth(pixel, frame.farthest + frame.depth_per_nearness * nearness);
}

// For a colour that was taken from the first layer at `at`.
fn store_texel(pixel: vec2u, colour: vec3f, at: vec2f, hole: bool) {
  var nearness = 0.0;
  if (output.depth_stride != 0) {
    nearness = linear_depth(0, at).x;
  }
  var alpha = 1.0;
  if (frame.see_through != 0) {
    alpha = linear_sample(0, at).a;
  }
  store_pixel(pixel, select(vec4f(colour, alpha), vec4f(1, 0, 1, 1), hole && frame.show_holes != 0), nearness);
}
