// Triangle models, in linear light. pipelines.hpp mirrors the structs, and pipelines.cpp sets the overrides.

struct Lamp {
  position: vec3f,
  distant: f32,
  axis: vec3f,
  casts_shadow: f32,
  colour: vec3f,
  inverse_range: f32,
  cone: vec4f,
}

struct Frame {
  clip_from_world: mat4x4f,
  light_from_world: mat4x4f,  // To the shadow map's coordinates, with z growing towards the light.
  eye: vec3f,
  see_through: f32,  // 1 if nothing is behind the models.
  towards_key: vec3f,
  key: vec3f,
  sky: vec3f,
  ground: vec3f,
  lamp_count: i32,
  lamps: array<Lamp, 8>,
}

struct Part {
  world_from_mesh: mat4x4f,
  normal_from_mesh: mat3x3f,
  colour: vec4f,
  emission: vec3f,
  alpha_cutoff: f32,
  metallic: f32,
  roughness: f32,
  normal_scale: f32,
  occlusion_strength: f32,
  grid_cells: vec2f,
  clearcoat: vec2f,
  sheen: vec3f,
  sheen_roughness: f32,
  attenuation: vec3f,
  transmission: f32,
  maps: array<mat3x4f, 5>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

@group(1) @binding(0) var<uniform> part: Part;
@group(1) @binding(1) var colour_texture: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;
@group(1) @binding(3) var emission_texture: texture_2d<f32>;
@group(1) @binding(4) var emission_sampler: sampler;
@group(1) @binding(5) var metal_rough_texture: texture_2d<f32>;
@group(1) @binding(6) var metal_rough_sampler: sampler;
@group(1) @binding(7) var normal_texture: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_texture: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

const colour_map = 0u;
const emission_map = 1u;
const metal_rough_map = 2u;
const normal_map = 3u;
const occlusion_map = 4u;

override maps: u32 = 0;          // A bit for each map in use.
override masks: bool = false;
override blends: bool = false;
override covers: bool = false;   // Alpha chooses how many of the pixel's samples are written.
override faceted: bool = false;  // The mesh has no normals.
override layered: bool = false;  // It has sheen, clearcoat or transmission.
override lamps: bool = false;    // The frame has some.

const pi = 3.14159265;
const dielectric_gloss = 0.04;

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uvs: vec4f,
  @location(3) colour: vec4f,
}

struct Point {
  @builtin(position) clip: vec4f,
  @location(0) world: vec3f,
  // At an outline the pixel's centre may lie outside the triangle, where these would run wild.
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) uvs: vec4f,
  @location(3) @interpolate(perspective, centroid) colour: vec4f,
}

fn placed(vertex: Vertex) -> Point {
  let world = (part.world_from_mesh * vec4f(vertex.position, 1)).xyz;
  return Point(vec4f(), world, unit(part.normal_from_mesh * vertex.normal), vertex.uvs, vertex.colour * part.colour);
}

fn unit(v: vec3f) -> vec3f { return v * inverseSqrt(max(dot(v, v), 1e-36)); }

fn clip_from_uv(uv: vec2f) -> vec2f { return vec2f(2 * uv.x - 1, 1 - 2 * uv.y); }

fn in_light(world: vec3f) -> vec3f { return (frame.light_from_world * vec4f(world, 1)).xyz; }

fn normal_in_light(normal: vec3f) -> vec3f { return unit((frame.light_from_world * vec4f(normal, 0)).xyz); }

@vertex fn from_eye(vertex: Vertex) -> Point {
  var point = placed(vertex);
  point.clip = frame.clip_from_world * vec4f(point.world, 1);
  return point;
}

@vertex fn from_light(vertex: Vertex) -> Point {
  var point = placed(vertex);
  let p = in_light(point.world);
  point.clip = vec4f(clip_from_uv(p.xy), p.z, 1);
  return point;
}

@vertex fn unfolded(vertex: Vertex) -> Point {
  var point = placed(vertex);
  point.clip = vec4f(clip_from_uv(vertex.uvs.xy), 0, 1);
  return point;
}

// Materials

fn uses(slot: u32) -> bool { return (maps & (1u << slot)) != 0; }

fn uv_of(point: Point, slot: u32) -> vec2f {
  return vec2f(dot(part.maps[slot][0], point.uvs), dot(part.maps[slot][1], point.uvs)) + part.maps[slot][2].xy;
}

// With straight alpha, which is 1 for an opaque material.
fn base_colour(point: Point) -> vec4f {
  var colour = point.colour;
  if uses(colour_map) {
    let texel = textureSample(colour_texture, colour_sampler, uv_of(point, colour_map));
    colour *= select(texel, vec4f(texel.rgb / max(texel.a, 1e-4), texel.a), masks || blends);
  }
  return vec4f(colour.rgb, select(1, saturate(colour.a), masks || blends));
}

fn with_alpha(light: vec3f, alpha: f32) -> vec4f {
  if blends { return vec4f(light * alpha, alpha); }
  if covers {
    // This alpha picks the samples and is written to them too. Over nothing it would thus count twice.
    let share = saturate((alpha - part.alpha_cutoff) / max(fwidth(alpha), 1e-6) + 0.501);
    return vec4f(light, mix(share, step(0.5, share), frame.see_through));
  }
  if masks && alpha < part.alpha_cutoff { discard; }
  return vec4f(light, 1);
}

// The tangents come from how the coordinates change across the screen, so a mesh needs none of its own.
fn mapped_normal(point: Point, normal: vec3f, side: f32) -> vec3f {
  let uv = uv_of(point, normal_map);
  let bump = textureSample(normal_texture, normal_sampler, uv).xyz * 2 - 1;
  let across_x = cross(dpdy(point.world), normal);
  let across_y = cross(normal, dpdx(point.world));
  let handed = sign(dot(dpdx(point.world), across_x));
  let along_u = unit(across_x * dpdx(uv.x) + across_y * dpdy(uv.x)) * handed;
  let along_v = unit(across_x * dpdx(uv.y) + across_y * dpdy(uv.y)) * handed;
  // Green points up the picture, where v runs down.
  return unit(side * part.normal_scale * (bump.x * along_u - bump.y * along_v) + bump.z * normal);
}

// Shadows

// Turning by the golden angle spreads any number of taps evenly over a disc.
const golden_turn = mat2x2f(-0.737369, 0.675490, -0.675490, -0.737369);

fn lit_at(p: vec3f) -> f32 { return textureSampleCompareLevel(shadow_map, shadow_sampler, p.xy, max(p.z, 1e-6)); }

// A filter a few texels wide that lies in the surface's own plane, so that the surface does not shade itself.
fn key_visibility(world: vec3f, surface_normal: vec3f) -> f32 {
  let normal = normal_in_light(surface_normal);
  let texel = 1 / shadow_map_px;
  let p = in_light(world) + texel * (2 * normal + vec3f(0, 0, 1.5));
  let slope = -normal.xy / max(normal.z, 0.2);
  let x = 2.8 * texel * vec3f(1, 0, slope.x);
  let y = 2.8 * texel * vec3f(0, 1, slope.y);
  let rim = lit_at(p + x + 0.4 * y) + lit_at(p - x - 0.4 * y) + lit_at(p + y - 0.4 * x) + lit_at(p - y + 0.4 * x);
  if rim == 0 || rim == 4 { return rim / 4; }
  let a = 0.25 * x + 0.55 * y;
  let b = 0.25 * y - 0.55 * x;
  return (rim + 1.5 * (lit_at(p + a) + lit_at(p - a) + lit_at(p + b) + lit_at(p - b)) + 2 * lit_at(p)) / 12;
}

const wall_reach = 0.2;     // How far around a point the shadow map is searched, as a share of its side.
const key_tangent = 0.07;   // Of the key light's angular radius.
const search_taps = 32;
const filter_taps = 40;

// How much of the key light (x) and of the soft light (y) reaches a wall. The first is a percentage-closer
// soft shadow (Fernando 2005). For the second, each tap of the same search stands for a small disc that hides
// part of the sky, which gives the dark where things touch the wall.
fn wall_visibility(world: vec3f, surface_normal: vec3f) -> vec2f {
  let p = in_light(world);
  if any(abs(p.xy - 0.5) > vec2f(0.5 + wall_reach)) { return vec2f(1); }
  let normal = normal_in_light(surface_normal);

  var blockers = vec2f(0);  // The weighted sum of their distances, and of the weights.
  var hidden = 0.0;
  var direction = vec2f(1, 0);
  for (var i = 0; i < search_taps; i++) {
    let radius = wall_reach * (f32(i) + 0.5) / search_taps;
    let offset = radius * direction;
    direction = golden_turn * direction;
    let depth = textureLoad(shadow_map, vec2i(saturate(p.xy + offset) * (shadow_map_px - 1) + 0.5), 0);
    let to = vec3f(offset, depth - p.z);
    let squared = dot(to, to);
    let found = select(0.0, 1.0, depth > 0);
    let area = 2 * radius * wall_reach / search_taps;
    let fade = saturate(1.5 - 1.5 * radius / wall_reach);
    hidden += found * fade * area * saturate(dot(normal, to) * inverseSqrt(squared) + 0.3) / (squared + 8 * area + 4e-4);
    let aside = radius / max(to.z * key_tangent, 1e-6);  // Past 1, it hides none of the light.
    blockers += found * step(0, to.z) / (1 + aside * aside * aside * aside) * vec2f(to.z, 1);
  }
  let open = 1 / (1 + 3 * hidden);
  if blockers.y < 1e-3 { return vec2f(1, open); }

  let penumbra = clamp(key_tangent * blockers.x / blockers.y, 0.006, wall_reach);
  var lit = vec2f(0);
  for (var i = 0; i < filter_taps; i++) {
    let share = (f32(i) + 0.5) / filter_taps;
    let tap = vec3f(p.xy + penumbra * sqrt(share) * direction, p.z);
    direction = golden_turn * direction;
    lit += (1 - share) * vec2f(lit_at(tap), 1);
  }
  return vec2f(lit.x / lit.y, open);
}

@fragment fn cut_shadow(point: Point) {
  if base_colour(point).a < part.alpha_cutoff { discard; }
}

// Light

fn soft_light(normal: vec3f) -> vec3f { return mix(frame.ground, frame.sky, 0.5 + 0.5 * normal.y); }

struct Beam {
  towards: vec3f,
  light: vec3f,
}

// What a lamp sends to a point, of which `visible` is lit in the shadow map. scene/lamps.cpp has the same falloff.
fn beam_of(index: i32, world: vec3f, visible: f32) -> Beam {
  let lamp = frame.lamps[index];
  let light = lamp.colour * mix(1, visible, lamp.casts_shadow);
  if lamp.distant > 0 { return Beam(-lamp.axis, light); }
  let offset = lamp.position - world;
  let squared = max(dot(offset, offset), 1e-8);
  let towards = offset * inverseSqrt(squared);
  let spent = squared * lamp.inverse_range * lamp.inverse_range;
  let in_range = saturate(1 - spent * spent);
  return Beam(towards, light * smoothstep(lamp.cone.x, lamp.cone.y, -dot(towards, lamp.axis)) * in_range * in_range / squared);
}

// What a glossy surface mirrors: a studio with a horizon, a broad lamp beside the key and a strip opposite.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
  let blur = 0.04 + roughness;
  let horizon = mix(0.6 * frame.ground, frame.sky * (1.5 - 0.6 * direction.y), smoothstep(-blur, blur, direction.y));
  let lamp = smoothstep(0.9 - blur, 0.9 + 0.5 * blur, dot(direction, frame.towards_key));
  let strip = smoothstep(0.92 - blur, 0.92 + 0.5 * blur, dot(direction, vec3f(0.88, 0.3, -0.37)));
  return horizon + (1 - roughness) * (2 * lamp * frame.key + 3 * strip * frame.sky);
}

// GGX with height-correlated masking, times pi and the cosine, as for a light of unit strength.
fn highlight(n_v: f32, n_l: f32, n_h: f32, roughness: f32) -> f32 {
  let alpha = roughness * roughness;
  let spread = n_h * n_h * (alpha * alpha - 1) + 1;
  let masking = 0.5 / mix(2 * n_l * n_v, n_l + n_v, alpha);
  return alpha * alpha / (spread * spread) * masking * n_l;
}

fn fifth_power(x: f32) -> f32 { return x * x * x * x * x; }

// Leaves colours as they are up to a knee, and above it eases them towards white.
fn tone_mapped(light: vec3f) -> vec3f {
  const knee = 0.8;
  let peak = max(max(light.r, light.g), max(light.b, knee));
  let eased = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3f(eased), light * (eased / peak), 1 / (1 + 0.2 * (peak - eased)));
}

fn rough_metal_at(point: Point) -> vec2f {
  var rough_metal = vec2f(part.roughness, part.metallic);
  if uses(metal_rough_map) {
    rough_metal *= textureSample(metal_rough_texture, metal_rough_sampler, uv_of(point, metal_rough_map)).gb;
  }
  return saturate(rough_metal);
}

fn shine(gloss: vec3f, roughness: f32, normal: vec3f, view: vec3f, towards: vec3f) -> vec3f {
  let half_way = unit(view + towards);
  let fresnel = mix(gloss, vec3f(1), fifth_power(1 - saturate(dot(view, half_way))));
  // The light has a size, so no highlight is smaller than that of a slightly rough surface.
  return fresnel * highlight(clamp(dot(normal, view), 1e-3, 1), saturate(dot(normal, towards)), saturate(dot(normal, half_way)), max(roughness, 0.2));
}

// What a glossy surface sends to the eye. `key` is what reaches it of the key light, and `open` of the rest.
fn reflection(gloss: vec3f, roughness: f32, normal: vec3f, view: vec3f, key: vec3f, open: f32) -> vec3f {
  let n_v = clamp(dot(normal, view), 1e-3, 1);
  let mirrored = mix(gloss, max(gloss, vec3f(1 - roughness)), fifth_power(1 - n_v)) * (1 - 0.4 * roughness);
  return open * mirrored * surroundings(reflect(-view, normal), roughness) + key * shine(gloss, roughness, normal, view, frame.towards_key);
}

// Fibres that stand up from cloth (Estevez and Kulla 2017), with the masking of Neubelt and Pettineo 2013.
fn with_sheen(under: vec3f, normal: vec3f, view: vec3f, key: vec3f, open: f32) -> vec3f {
  let n_v = clamp(dot(normal, view), 1e-3, 1);
  let n_l = saturate(dot(normal, frame.towards_key));
  let n_h = dot(normal, unit(view + frame.towards_key));
  let power = 1 / max(part.sheen_roughness * part.sheen_roughness, 0.01);
  let fibres = (1 + power / 2) * pow(max(1 - n_h * n_h, 1e-4), power / 2) * n_l / (4 * (n_l + n_v - n_l * n_v));
  // Roughly what they return of even light: most of it at the outline, and more in the middle the rougher they are.
  let albedo = mix(0.2 * part.sheen_roughness * part.sheen_roughness, 0.7, (1 - n_v) * (1 - n_v));
  let strength = max(max(part.sheen.r, part.sheen.g), part.sheen.b);
  return under * (1 - strength * albedo) + part.sheen * (key * fibres + open * albedo * soft_light(normal));
}

fn dielectric_fresnel(normal: vec3f, view: vec3f) -> f32 {
  return mix(dielectric_gloss, 1, fifth_power(1 - saturate(abs(dot(normal, view)))));
}

// What glass lets through. The frame is multiplied by it.
@fragment fn tint(point: Point) -> @location(0) vec4f {
  let base = base_colour(point);
  var normal = unit(point.normal);
  if faceted { normal = unit(cross(dpdx(point.world), dpdy(point.world))); }
  let passed = part.transmission * (1 - rough_metal_at(point).y) * (1 - dielectric_fresnel(normal, unit(frame.eye - point.world)));
  return vec4f(mix(vec3f(1), passed * base.rgb * part.attenuation, base.a), 1);
}

@fragment fn show_lit(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let base = base_colour(point);
  let view = unit(frame.eye - point.world);
  let side = select(-1.0, 1.0, front);
  var surface_normal = side * unit(point.normal);
  if faceted {
    let facet = unit(cross(dpdx(point.world), dpdy(point.world)));
    surface_normal = facet * sign(dot(facet, view));
  }
  var normal = surface_normal;
  if uses(normal_map) { normal = mapped_normal(point, normal, side); }

  let rough_metal = rough_metal_at(point);
  var open = 1.0;
  if uses(occlusion_map) {
    let stored = textureSample(occlusion_texture, occlusion_sampler, uv_of(point, occlusion_map)).r;
    open = mix(1, stored, part.occlusion_strength);
  }
  var emission = part.emission;
  if uses(emission_map) {
    emission *= textureSample(emission_texture, emission_sampler, uv_of(point, emission_map)).rgb;
  }

  let matte = base.rgb * (1 - rough_metal.y) * (1 - part.transmission);
  let gloss = mix(vec3f(dielectric_gloss), base.rgb, rough_metal.y);
  let n_l = saturate(dot(normal, frame.towards_key));
  var visible = 0.0;
  if n_l > 0 { visible = key_visibility(point.world, surface_normal); }
  let key = frame.key * visible;

  var light = matte * (open * soft_light(normal) + 0.85 * key * n_l) + reflection(gloss, rough_metal.x, normal, view, key, open);
  if lamps {
    for (var i = 0; i < frame.lamp_count; i++) {
      let beam = beam_of(i, point.world, visible);
      light += beam.light * (0.85 * matte * saturate(dot(normal, beam.towards)) + shine(gloss, rough_metal.x, normal, view, beam.towards));
    }
  }
  if layered {
    light = with_sheen(light, normal, view, key, open);
    // Varnish is smooth over the bumps of the normal map.
    let coated = light * (1 - dielectric_fresnel(surface_normal, view)) +
                 reflection(vec3f(dielectric_gloss), part.clearcoat.y, surface_normal, view, key, open);
    light = mix(light, coated, part.clearcoat.x);
  }
  return with_alpha(tone_mapped(light + emission), base.a);
}

@fragment fn show_unlit(point: Point) -> @location(0) vec4f {
  let base = base_colour(point);
  return with_alpha(base.rgb, base.a);
}

// The square root is stored, to spend the eight bits evenly on what the eye sees.
@fragment fn light_wall(point: Point) -> @location(0) vec4f {
  let normal = unit(point.normal);
  let colour = base_colour(point).rgb;
  let n_l = saturate(dot(normal, frame.towards_key));
  let visible = wall_visibility(point.world, normal);
  var direct = frame.key * n_l * visible.x;
  if lamps {
    for (var i = 0; i < frame.lamp_count; i++) {
      let beam = beam_of(i, point.world, visible.x);
      direct += beam.light * saturate(dot(normal, beam.towards));
    }
  }
  // Walls light each other, which evens out the soft light and passes on some of the key.
  let bounced = 0.5 * (soft_light(normal) + soft_light(vec3f())) + 0.1 * frame.key;
  return vec4f(sqrt(colour * (0.8 * bounced * visible.y + 1.25 * direct * sqrt(visible.y))), 1);
}

// Evens out the grain that a limited number of taps leaves. The filter is a tent, three texels wide.
@fragment fn smooth_wall(point: Point) -> @location(0) vec4f {
  let half_texel = 0.5 / vec2f(textureDimensions(colour_texture));
  var sum = vec4f();
  for (var i = 0; i < 4; i++) {
    let corner = vec2f(vec2i(i & 1, i >> 1u) * 2 - 1);
    sum += textureSampleLevel(colour_texture, colour_sampler, point.uvs.xy + corner * half_texel, 0);
  }
  return sum / 4;
}

const line_width = 0.022;  // As a share of a cell.

@fragment fn show_wall(point: Point) -> @location(0) vec4f {
  let root = textureSampleLevel(colour_texture, colour_sampler, point.uvs.xy, 0).rgb;
  // A line that is thinner than a pixel keeps a pixel's width and fades instead.
  let cell = point.uvs.xy * part.grid_cells;
  let pixel = max(fwidth(cell), vec2f(1e-6));
  let width = max(pixel, vec2f(line_width));
  let sharp = saturate((0.5 * width - abs(cell - round(cell))) / pixel + 0.5) * line_width / width;
  let lines = mix(sharp, vec2f(line_width), saturate(4 * pixel - 1)) * sign(part.grid_cells);
  let light = root * root;
  return vec4f(mix(light, 2.2 * light + 0.22 * root, max(lines.x, lines.y)), 1);
}
