// A prepared panorama. Points are homogeneous, a direction and an inverse distance, so the sky is no special
// case, and the interpolated direction is exactly where the panorama saw each pixel of a triangle.

struct Chart {
  clip_from_view: mat4x4f,
  view_from_chart: mat3x3f,
  eye: vec3f,  // In the view's axes.
  stereo_offset: f32,
  centre_px: vec2f,
  px_per_rad: vec2f,
  texel_size: vec2f,
  farthest: f32,
  depth_per_nearness: f32,
  layer_bias: f32,
  face_focal_px: f32,
}

@group(0) @binding(0) var<uniform> chart: Chart;
@group(0) @binding(1) var colours: texture_2d_array<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

override draws_depth: bool = false;  // In place of colour.

const near_plane_m = 0.005;
const nearly_opaque = 0.995;

struct Fragment {
  @builtin(position) position: vec4f,
  @location(0) direction: vec3f,
  @location(1) @interpolate(flat) layer: u32,
  @location(2) inverse_depth: f32,
}

fn direction_of(angles: vec2f) -> vec3f {
  return vec3f(cos(angles.y) * sin(angles.x), sin(angles.y), -cos(angles.y) * cos(angles.x));
}

// Moves a point to where a fixed eye sees what one eye of an omnidirectional pair would: see view/sphere.cpp.
fn for_stereo(point: vec3f, offset: f32) -> vec3f {
  let b = dot(point, point) - offset * offset;
  let t = sqrt(max((b + sqrt(b * b + 4 * offset * offset * point.y * point.y)) / 2, 1e-12));
  let level = (t * point.xz + offset * vec2f(point.z, -point.x)) * t / (t * t + offset * offset);
  return vec3f(level.x, point.y, level.y);
}

fn placed_vertex(vertex: vec4u) -> Fragment {
  let direction = direction_of((vec2f(vertex.xy) - chart.centre_px) / chart.px_per_rad);
  let inverse_depth = chart.farthest + chart.depth_per_nearness * f32(vertex.z);
  let point = for_stereo(chart.view_from_chart * direction - chart.eye * inverse_depth,
                         chart.stereo_offset * inverse_depth);
  var clip = chart.clip_from_view * vec4f(point, 0);
  // Where two layers hold the same surface, the upper one wins.
  clip.z = near_plane_m * (inverse_depth + chart.layer_bias * f32(4 - vertex.w));
  return Fragment(clip, direction, vertex.w, inverse_depth);
}

@vertex
fn place(@location(0) vertex: vec4u) -> Fragment {
  return placed_vertex(vertex);
}

// In the texels of the chart, whose centres are at whole numbers.
fn texel_at(direction: vec3f) -> vec2f {
  let angles = vec2f(atan(direction.x / -direction.z), atan(direction.y / length(direction.xz)));
  return chart.centre_px + angles * chart.px_per_rad;
}

fn tap(layer: u32, uv: vec2f) -> vec4f {
  return textureSampleLevel(colours, linear_sampler, uv, layer, 0);
}

// Catmull-Rom in five taps: the sampler blends the middle texels, and the corners weigh almost nothing.
fn cubic_colour(layer: u32, at: vec2f) -> vec3f {
  let corner = floor(at);
  let f = at - corner;
  let w0 = -0.5 * f * (1 - f) * (1 - f);
  let w3 = -0.5 * f * f * (1 - f);
  let w12 = 1 - w0 - w3;
  let p0 = (corner - 0.5) * chart.texel_size;
  let p3 = (corner + 2.5) * chart.texel_size;
  let p12 = (corner + 0.5 + (f + w0 - 2 * w3) / w12) * chart.texel_size;
  let arms = vec4f(w0.x, w3.x, w0.y, w3.y) * w12.yyxx;
  let centre = tap(layer, p12).rgb;
  let sides = mat4x3f(tap(layer, vec2f(p0.x, p12.y)).rgb, tap(layer, vec2f(p3.x, p12.y)).rgb,
                      tap(layer, vec2f(p12.x, p0.y)).rgb, tap(layer, vec2f(p12.x, p3.y)).rgb);
  return saturate(sides * arms + centre * (1 - dot(arms, vec4f(1))));
}

fn linear_sample(layer: u32, at: vec2f) -> vec4f {
  return tap(layer, (at + 0.5) * chart.texel_size);
}

fn shown(in: Fragment, colour: vec3f) -> vec3f {
  return select(colour, vec3f(in.inverse_depth / length(in.direction)), draws_depth);
}

@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
  return vec4f(shown(in, cubic_colour(in.layer, texel_at(in.direction))), 1);
}

@fragment
fn within_outline(in: Fragment) -> @location(0) vec4f {
  let at = texel_at(in.direction);
  if linear_sample(in.layer, at).a < nearly_opaque {
    discard;
  }
  return vec4f(shown(in, cubic_colour(in.layer, at)), 1);
}

@fragment
fn outline(in: Fragment) -> @location(0) vec4f {
  let at = texel_at(in.direction);
  let alpha = linear_sample(in.layer, at).a;
  // A blend of two depths is the depth of nothing, so a pixel has that of the surface it shows most of.
  return vec4f(shown(in, cubic_colour(in.layer, at)), select(alpha, step(0.5, alpha), draws_depth));
}

@vertex
fn place_backstop(@location(0) vertex: vec4u) -> Fragment {
  var placed = placed_vertex(vertex);
  placed.position.z = 0;
  return placed;
}

@fragment
fn backstop(in: Fragment) -> @location(0) vec4f {
  return vec4f(shown(in, linear_sample(in.layer, texel_at(in.direction)).rgb), 1);
}

// An equirectangular frame is drawn from six square views. They take the place of the chart's layers, and the
// frame's grid that of its grid.

@vertex
fn cover_frame(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn unfold(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let d = direction_of((position.xy - 0.5 - chart.centre_px) / chart.px_per_rad);
  // Right, up and ahead in the view, and its number: see `cube_looks`.
  var on = select(vec4f(d.x, d.y, -d.z, 0), vec4f(-d.x, d.y, d.z, 2), d.z > 0);
  if abs(d.x) > on.z {
    on = select(vec4f(-d.z, d.y, -d.x, 3), vec4f(d.z, d.y, d.x, 1), d.x > 0);
  }
  if abs(d.y) > on.z {
    on = select(vec4f(d.x, -d.z, -d.y, 5), vec4f(d.x, d.z, d.y, 4), d.y > 0);
  }
  let at = 0.5 / chart.texel_size - 0.5 + vec2f(on.x, -on.y) / on.z * chart.face_focal_px;
  return vec4f(select(cubic_colour(u32(on.w), at), linear_sample(u32(on.w), at).rgb, draws_depth), 1);
}
