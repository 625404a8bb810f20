// darkroom_reference.cpp for the GPU. Constants come from darkroom_gpu.cpp.

struct Step {
  // A Recipe.
  fog_light: vec3f,
  fog: f32,
  gain: vec3f,
  saturation: f32,
  vignette: f32,
  distortion: f32,
  fringes: f32,
  sharp_nearness: f32,
  blur_px: f32,
  share: f32,
  supersample: u32,
  bends: u32,
  // A BlurPass.
  spacing_px: i32,
  finer_px: f32,

  size: vec2u,
  first: u32,
}

struct Curves {
  light: array<f32, 256>,
  level: array<f32, curve_steps>,
}

@group(0) @binding(0) var<uniform> now: Step;
@group(0) @binding(1) var<storage, read> curves: Curves;
@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;  // The sample, and at last the frame.
@group(0) @binding(3) var<storage, read> before: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> after: array<vec4f>;

fn index_of(pixel: vec2u) -> u32 {
  return pixel.y * now.size.x + pixel.x;
}

fn light_at(at: vec2i) -> vec4f {
  return before[index_of(vec2u(clamp(at, vec2i(0), vec2i(now.size) - 1)))];
}

fn fogged(pixel: u32) -> vec4f {
  let nearness = f32(pixel >> 24) / 255;
  let light = vec3f(curves.light[pixel & 255], curves.light[(pixel >> 8) & 255], curves.light[(pixel >> 16) & 255]);
  return vec4f(mix(light, now.fog_light, now.fog * (1 - nearness) * (1 - nearness)), nearness);
}

@compute @workgroup_size(group_side, group_side)
fn add(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= now.size)) {
    return;
  }
  let side = now.supersample;
  var sum = select(before[index_of(id.xy)], vec4f(0), now.first != 0);
  for (var i = 0u; i < side * side; i++) {
    sum += now.share * fogged(pixels[((id.y * side + i / side) * now.size.x + id.x) * side + i % side]);
  }
  after[index_of(id.xy)] = sum;
}

@compute @workgroup_size(group_side, group_side)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= now.size)) {
    return;
  }
  var nearness = 0.0;
  for (var i = 0; i < 9; i++) {
    nearness = max(nearness, light_at(vec2i(id.xy) + vec2i(i % 3, i / 3) - 1).w);
  }
  after[index_of(id.xy)] = vec4f(before[index_of(id.xy)].rgb, now.blur_px * (nearness - now.sharp_nearness));
}

fn reach_of(blur_px: f32) -> f32 {
  return sqrt(max(0, blur_px * blur_px - now.finer_px * now.finer_px)) / f32(now.spacing_px);
}

@compute @workgroup_size(group_side, group_side)
fn defocus(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= now.size)) {
    return;
  }
  let blur_px = before[index_of(id.xy)].w;
  let reach = reach_of(blur_px);
  let veil_px = abs(blur_px) + veil_margin * f32(now.spacing_px);
  var own = vec4f(0);
  var veil = vec4f(0);
  for (var y = -blur_reach; y <= blur_reach; y++) {
    for (var x = -blur_reach; x <= blur_reach; x++) {
      let lead = 0.5 - length(vec2f(vec2i(x, y)));
      if (lead <= -f32(blur_reach)) {
        continue;
      }
      let other = light_at(vec2i(id.xy) + vec2i(x, y) * now.spacing_px);
      let other_reach = reach_of(other.w);
      if (other.w > veil_px) {
        veil += saturate(lead + other_reach) / (radians(180.0) * max(other_reach * other_reach, 1)) * vec4f(other.rgb, 1);
      } else {
        own += saturate(lead + select(reach, min(reach, other_reach), other.w > blur_px)) * vec4f(other.rgb, 1);
      }
    }
  }
  let mixed = veil.rgb / max(veil.w, 1) + max(1 - veil.w, 0) / own.w * own.rgb;
  let left_px = mix(clamp(blur_px, -now.finer_px, now.finer_px), now.finer_px, min(8 * veil.w, 1));
  after[index_of(id.xy)] = vec4f(mixed, left_px);
}

fn cubic_weights(f: f32) -> vec4f {
  let bump = f * (1 - f);
  let w0 = -bump * (0.5 * (1 - f) + cubic_sharpening);
  let w3 = -bump * (0.5 * f + cubic_sharpening);
  let w2 = f + w0 - 2 * w3;
  return vec4f(w0, 1 - w0 - w2 - w3, w2, w3);
}

fn cubic_light(at: vec2f) -> vec4f {
  let across = cubic_weights(fract(at.x));
  let down = cubic_weights(fract(at.y));
  var sum = vec4f(0);
  for (var j = 0; j < 4; j++) {
    let first = vec2i(floor(at)) + vec2i(-1, j - 1);
    sum += down[j] * (mat4x4f(light_at(first), light_at(first + vec2i(1, 0)), light_at(first + vec2i(2, 0)),
                              light_at(first + vec2i(3, 0))) * across);
  }
  return sum;
}

@compute @workgroup_size(group_side, group_side)
fn develop(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= now.size)) {
    return;
  }
  let centre = (vec2f(now.size) - 1) / 2;
  let offset = vec2f(id.xy) - centre;
  let outward = dot(offset, offset) / max(dot(centre, centre), 1);
  var colour = before[index_of(id.xy)].rgb;
  if (now.bends != 0) {
    let bent = offset * (1 + now.distortion * outward) / max(1 + now.distortion, 1);
    colour = vec3f(cubic_light(centre + bent).r, cubic_light(centre + bent * (1 - now.fringes / 2)).g,
                   cubic_light(centre + bent * (1 - now.fringes)).b);
  }
  let shade = 1 - now.vignette * outward;
  colour *= shade * shade * now.gain;
  colour = mix(vec3f(dot(colour, luminance_weights)), colour, now.saturation);

  let dither = dither_levels * (fract(dot(vec2f(id.xy % 256), dither_steps)) - 0.5);
  let steps = vec3u(round(sqrt(saturate(colour)) * f32(curve_steps - 1)));
  let levels = vec3f(curves.level[steps.r], curves.level[steps.g], curves.level[steps.b]);
  pixels[index_of(id.xy)] = pack4x8unorm(vec4f((levels + dither) / 255, 1));
}
