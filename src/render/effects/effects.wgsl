// effects_reference.cpp for the GPU. Constants come from effects_gpu.cpp. The source is the sample.

struct Effects {
  fog_light: vec3f,
  fog: f32,
  gain: vec3f,
  saturation: f32,
  contrast: f32,
  vignette: f32,
  distortion: f32,
  fringes: f32,
  farthest: f32,
  nearness_gain: f32,
  sharp_nearness: f32,
  blur_px: f32,
  share: f32,
  supersample: u32,
  bends: u32,
  wraps: u32,
  peak: f32,
  plane: u32,
}

struct Step {
  spacing_px: i32,
  finer_px: f32,
  first: u32,
}

@group(0) @binding(4) var<uniform> effects: Effects;
@group(0) @binding(5) var<uniform> now: Step;
@group(0) @binding(6) var<storage, read> before: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> after: array<vec4f>;

fn index_of(pixel: vec2u) -> u32 {
  return pixel.y * output.size.x + pixel.x;
}

fn light_at(at: vec2i) -> vec4f {
  let size = vec2i(output.size);
  let turn = select(0, size.x, effects.wraps != 0);
  let x = at.x + select(0, turn, at.x < 0) - select(0, turn, at.x >= size.x);
  return before[index_of(vec2u(clamp(vec2i(x, at.y), vec2i(0), size - 1)))];
}

fn fogged(pixel: vec2u) -> vec4f {
  var nearness = 0.0;
  if (source.depth_stride != 0) {
    nearness = saturate((load_depth(pixel) - effects.farthest) * effects.nearness_gain);
  }
  let levels = load_levels(pixel);
  var light = mix(decoded(levels.rgb), effects.fog_light, effects.fog * (1 - nearness) * (1 - nearness));
  if (effects.plane != 0) {
    light = levels.a * select(light, vec3f(1), effects.plane == coverage_plane);
  }
  return vec4f(light, nearness);
}

@compute @workgroup_size(group_width, group_height)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  var sum = vec4f(0);
  if (now.first == 0) {
    sum = before[index_of(id.xy)];
  }
  let side = effects.supersample;
  for (var i = 0u; i < side * side; i++) {
    sum += effects.share * fogged(id.xy * side + vec2u(i % side, i / side));
  }
  after[index_of(id.xy)] = sum;
}

@compute @workgroup_size(group_width, group_height)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  var nearness = 0.0;
  for (var i = 0; i < 9; i++) {
    nearness = max(nearness, light_at(vec2i(id.xy) + vec2i(i % 3, i / 3) - 1).w);
  }
  after[index_of(id.xy)] = vec4f(before[index_of(id.xy)].rgb, effects.blur_px * (nearness - effects.sharp_nearness));
}

fn reach_of(blur_px: f32) -> f32 {
  return sqrt(max(0, blur_px * blur_px - now.finer_px * now.finer_px)) / f32(now.spacing_px);
}

// A group's pixels lie one spacing apart, so that they share their taps and each is loaded once.
const lattice_width = i32(group_width) + 2 * blur_reach;
const lattice_area = lattice_width * (i32(group_height) + 2 * blur_reach);
var<workgroup> lattice: array<vec4f, lattice_area>;
var<workgroup> reaches: array<f32, lattice_area>;
var<workgroup> nearest_bits: atomic<i32>;  // Floats above zero sort as their bits do.

struct Gathered {
  own: vec4f,
  veil: vec4f,
}

// `pixel` holds the blur, the reach and the least blur that veils it. `lead` is half a spacing less the distance.
fn gather_tap(sums: ptr<function, Gathered>, pixel: vec3f, index: i32, lead: f32) {
  let other = lattice[index];
  let other_reach = reaches[index];
  if (other.w > pixel.z) {
    (*sums).veil += saturate(lead + other_reach) / (radians(180.0) * max(other_reach * other_reach, 1)) * vec4f(other.rgb, 1);
  } else {
    let radius = select(pixel.y, min(pixel.y, other_reach + slope_margin), other.w > pixel.x);
    (*sums).own += saturate(lead + radius) * vec4f(other.rgb, 1);
  }
}

@compute @workgroup_size(group_width, group_height)
fn defocus(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u,
           @builtin(local_invocation_index) thread: u32) {
  let spacing = u32(now.spacing_px);
  let corner = group.xy / spacing * spacing * vec2u(group_width, group_height) + group.xy % spacing;
  var most_px = 0.0;
  for (var i = i32(thread); i < lattice_area; i += i32(group_width * group_height)) {
    let light = light_at(vec2i(corner) + (vec2i(i % lattice_width, i / lattice_width) - blur_reach) * now.spacing_px);
    lattice[i] = light;
    reaches[i] = reach_of(light.w);
    most_px = max(most_px, light.w);
  }
  if (most_px > 0) {
    atomicMax(&nearest_bits, bitcast<i32>(most_px));
  }
  workgroupBarrier();
  let pixel = corner + local.xy * spacing;
  if (any(pixel >= output.size)) {
    return;
  }

  let centre = (i32(local.y) + blur_reach) * lattice_width + i32(local.x) + blur_reach;
  let blur_px = lattice[centre].w;
  let reach = reaches[centre];
  let veil_px = abs(blur_px) + veil_margin * f32(now.spacing_px);
  let nearest_px = bitcast<f32>(atomicLoad(&nearest_bits));
  let widest = min(select(reach, reach_of(nearest_px), nearest_px > veil_px) + 0.5, f32(blur_reach) + 0.49);
  let own_blur = vec3f(blur_px, reach, veil_px);
  var sums = Gathered();
  gather_tap(&sums, own_blur, centre, 0.5);
  // A quarter of the disc, turned four ways.
  for (var y = 0; y <= i32(widest); y++) {
    let last = i32(sqrt(widest * widest - f32(y * y)));
    for (var x = 1; x <= last; x++) {
      let lead = 0.5 - sqrt(f32(x * x + y * y));
      gather_tap(&sums, own_blur, centre + y * lattice_width + x, lead);
      gather_tap(&sums, own_blur, centre + x * lattice_width - y, lead);
      gather_tap(&sums, own_blur, centre - y * lattice_width - x, lead);
      gather_tap(&sums, own_blur, centre - x * lattice_width + y, lead);
    }
  }
  let own = sums.own;
  let veil = sums.veil;
  let mixed = veil.rgb / max(veil.w, 1) + max(1 - veil.w, 0) / own.w * own.rgb;
  let left_px = mix(clamp(blur_px, -now.finer_px, now.finer_px), now.finer_px, min(8 * veil.w, 1));
  after[index_of(pixel)] = vec4f(mixed, left_px);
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

@compute @workgroup_size(group_width, group_height)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  let centre = (vec2f(output.size) - 1) / 2;
  let offset = vec2f(id.xy) - centre;
  let outward = dot(offset, offset) / max(dot(centre, centre), 1);
  var colour = before[index_of(id.xy)].rgb;
  if (effects.bends != 0) {
    let bent = offset * (1 + effects.distortion * outward) / max(1 + effects.distortion, 1);
    colour = vec3f(cubic_light(centre + bent).r, cubic_light(centre + bent * (1 - effects.fringes / 2)).g,
                   cubic_light(centre + bent * (1 - effects.fringes)).b);
  }
  if (effects.plane == coverage_plane) {
    store_levels(id.xy, vec4f(colour.g));
    return;
  }
  var alpha = 1.0;
  if (effects.plane == covered_plane) {
    alpha = unpack2x16unorm(output_words[colour_index(output, id.xy) + 1]).y;
    colour /= max(alpha, least_alpha);
  }
  let shade = 1 - effects.vignette * outward;
  colour *= shade * shade * effects.gain;
  colour = mix(vec3f(dot(colour, luminance_weights)), colour, effects.saturation);

  let peak = effects.peak;
  colour = clamp(colour, vec3f(0), vec3f(peak));
  if (effects.contrast != 1) {
    let darker = middle_grey * pow(colour / middle_grey, vec3f(effects.contrast));
    let lighter = peak - (peak - middle_grey) * pow((peak - colour) / (peak - middle_grey), vec3f(effects.contrast));
    colour = select(lighter, darker, colour < vec3f(middle_grey));
  }
  let noise = fract(dot(vec2f(id.xy % 256), dither_steps)) - 0.5;
  let dither = select(0, dither_levels / 255, output.colour_words == 1) * noise;
  store_levels(id.xy, vec4f(encoded(colour) + dither, alpha));
}
