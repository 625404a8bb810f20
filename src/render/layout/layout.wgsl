// layout.cpp for the GPU.

struct Step {
  from_left: mat3x3f,
  from_right: mat3x3f,
  picture: vec4u,  // Its corner, then its size.
  gain: f32,
  farthest: f32,
  premultiplied: u32,
}

@group(0) @binding(4) var<uniform> now: Step;

// The left matrix changes the primaries, and the right holds the weights of luminance, whose power is the gain.
@compute @workgroup_size(group_width, group_height)
fn convert_srgb(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  let levels = load_levels(id.xy);
  var light = decoded(levels.rgb);
  var alpha = levels.a;
  if (now.premultiplied != 0) {
    alpha = max(max(light.r, light.g), max(light.b, alpha));
    light /= max(alpha, least_alpha);
  }
  light = now.from_left * light;
  light *= pow(max(dot(light, now.from_right[0]), 1e-9), now.gain);
  store_levels(id.xy, vec4f(encoded(light), alpha));
  copy_depth(id.xy, id.xy);
}

@compute @workgroup_size(group_width, group_height)
fn resample(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  let start = id.xy * source.size;
  let end = start + source.size;
  var sum = vec4f(0);
  for (var y = start.y / output.size.y; y * output.size.y < end.y; y++) {
    for (var x = start.x / output.size.x; x * output.size.x < end.x; x++) {
      let corner = vec2u(x, y) * output.size;
      let share = vec2f(min(end, corner + output.size) - max(start, corner)) / vec2f(source.size);
      sum += share.x * share.y * light_of(load_levels(vec2u(x, y)));
    }
  }
  store_levels(id.xy, levels_of(sum));
  copy_depth((start + end) / (2 * output.size), id.xy);
}

@compute @workgroup_size(group_width, group_height)
fn mix_eyes(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    let left = light_of(load_levels(id.xy));
    let right = light_of(load_levels(id.xy + vec2u(0, output.size.y)));
    store_levels(id.xy, levels_of(vec4f(left.rgb * now.from_left + right.rgb * now.from_right, (left.a + right.a) / 2)));
    copy_depth(id.xy, id.xy);
  }
}

@compute @workgroup_size(group_width, group_height)
fn show_depth(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    store_levels(id.xy, vec4f(vec3f((load_depth(id.xy) - now.farthest) * now.gain), 1));
    copy_depth(id.xy, id.xy);
  }
}

fn spline_weights(f: f32) -> vec4f {
  let outer = vec4f(1 - f, 2 - f, 1 + f, f);
  let inner = max(outer - 1, vec4f(0));
  return (outer * outer * outer - 4 * inner * inner * inner) / 6;
}

@compute @workgroup_size(group_width, group_height)
fn enlarge_round(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size) || all(id.xy - now.picture.xy < now.picture.zw)) {
    return;
  }
  let at = (vec2f(id.xy) + 0.5) * vec2f(source.size) / vec2f(output.size) - 0.5;
  let across = spline_weights(fract(at.x));
  let down = spline_weights(fract(at.y));
  var sum = vec4f(0);
  for (var i = 0; i < 16; i++) {
    let cell = clamp(vec2i(floor(at)) + vec2i(i % 4, i / 4) - 1, vec2i(0), vec2i(source.size) - 1);
    sum += across[i % 4] * down[i / 4] * light_of(load_levels(vec2u(cell)));
  }
  store_levels(id.xy, levels_of(vec4f(now.gain * sum.rgb, sum.a)));
  store_depth(id.xy, 0.0);
}
