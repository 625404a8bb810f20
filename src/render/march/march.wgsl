// march_reference.cpp for the GPU. Constants come from march_gpu.cpp.

fn refined(layer: u32, line: EpipolarLine, guess: f32) -> f32 {
  let plane = linear_depth(layer, along(line, guess));
  return guess + (plane.x - guess) / max(1 - dot(plane.yz, line.slope), least_facing);
}

fn backstop_colour(line: EpipolarLine, step: f32) -> vec3f {
  let layer = frame.layer_count - 1;
  var behind = 0.0;
  var span = view_top();
  for (var i = 0u; i < backstop_halvings; i++) {
    span /= 2;
    if (nearest_depth(layer, along(line, behind + span)) >= behind + span) {
      behind += span;
    }
  }
  return cubic_colour(layer, along(line, behind + span + step));
}

// A bit for each of `layers` that the ray is in front of. `t` is a whole number.
fn layers_behind(line: EpipolarLine, t: f32, layers: vec4<bool>) -> u32 {
  let texel = nearest_texel(along(line, t));
  var depths = vec4u(u32(t));
  if (layers.x) { depths.x = textureLoad(nearnesses, texel, 0, 0).x; }
  if (layers.y) { depths.y = textureLoad(nearnesses, texel, 1, 0).x; }
  if (layers.z) { depths.z = textureLoad(nearnesses, texel, 2, 0).x; }
  if (layers.w) { depths.w = textureLoad(nearnesses, texel, 3, 0).x; }
  // One instruction shifts in each sign, where comparing and selecting take two.
  let signs = (depths - u32(t)) >> vec4u(31);
  return (((((signs.w << 1) | signs.z) << 1) | signs.y) << 1) | signs.x;
}

// The inner loop only looks for the next crossing, so that a warp's threads take their samples together. It
// takes three steps at a time, whose loads do not wait for one another. `crossed` has four bits for each step.
fn marched_colour(line: EpipolarLine, plan: TilePlan, alpha: ptr<function, f32>) -> vec4f {
  var colour = vec4f(0);
  var transmittance = 1.0;
  var left = occupied(plan.slices);
  var layers = vec4(false);
  var start = 0.0;
  var t = 0.0;
  var bottom = 0.0;
  var in_front = 0u;
  var crossed = 0u;
  while (transmittance >= least_transmittance) {
    while (crossed == 0 && (t > bottom || left != 0)) {
      start = t - plan.step;
      if (t <= bottom) {
        let run = nearest_run(left);
        let bits = slice_bits(run.x, run.y);
        left &= ~bits;
        layers = (plan.slices & vec4u(bits)) != vec4u(0);
        start = f32(run.y + 1) * slice_nearness;
        bottom = f32(run.x) * slice_nearness;
        in_front = 0;
      }
      let steps = max(start - plan.step * vec3f(0, 1, 2), vec3f(bottom));
      let behind = layers_behind(line, steps.x, layers) | (layers_behind(line, steps.y, layers) << 4) |
                   (layers_behind(line, steps.z, layers) << 8);
      crossed = ((behind << 4) | in_front) & ~behind & 0xfff;
      in_front = behind >> 8;
      t = steps.z;
    }
    if (crossed == 0) {
      if (frame.see_through != 0) {
        *alpha = 1 - transmittance;
        break;
      }
      return colour + transmittance * vec4f(backstop_colour(line, plan.step), 0);
    }

    let crossing = firstTrailingBit(crossed);
    crossed &= crossed - 1;
    let layer = crossing % 4;
    let guess = max(start - plan.step * f32(crossing / 4), bottom) + plan.step / 2;
    let leeway = refinement_steps * plan.step;
    let hit = clamp(refined(layer, line, guess), guess - leeway, guess + leeway);
    let at = along(line, hit);
    let cover = linear_sample(layer, at).a;
    let weight = transmittance * cover;
    if (weight > 0) {
      colour += weight * vec4f(outline_colour(layer, at, cover), hit);
      transmittance -= weight;
    }
  }
  // The little that an opaque pixel lets through would show in 16 bits.
  return colour / select(1, max(1 - transmittance, least_alpha), frame.deep != 0);
}

fn store_seen(pixel: vec2u, seen: vec4f, alpha: f32) {
  if (all(pixel < output.size)) {
    store_pixel(pixel, vec4f(seen.rgb, alpha), seen.w);
  }
}

// A workgroup draws a tile, and each thread a pixel in either half of it. A smooth pixel spends its time waiting
// for one load after another, and the two wait together. Threads go by quarters, since rays in a squarer patch
// end closer together.
@compute @workgroup_size(tile_px / 2, tile_px / 2, 2)
fn layers(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let upper = tile.xy * tile_px + within.xy + vec2u(within.z * tile_px / 2, 0);
  let lower = upper + vec2u(0, tile_px / 2);
  let index = plan_index(tile.xy);
  let smooth_at = plans[index].smooth_at;
  if (smooth_at >= 0) {
    let lines = array(line_through(upper), line_through(lower));
    let guesses = vec2f(nearest_depth(0, along(lines[0], smooth_at)), nearest_depth(0, along(lines[1], smooth_at)));
    let hits = vec2f(refined(0, lines[0], guesses.x), refined(0, lines[1], guesses.y));
    let seen = array(cubic_colour(0, along(lines[0], hits.x)), cubic_colour(0, along(lines[1], hits.y)));
    store_seen(upper, vec4f(seen[0], hits.x), 1);
    store_seen(lower, vec4f(seen[1], hits.y), 1);
    return;
  }
  for (var pixel = upper; pixel.y <= lower.y && all(pixel < output.size); pixel.y += tile_px / 2) {
    var alpha = 1.0;
    let seen = marched_colour(line_through(pixel), plans[index], &alpha);
    store_seen(pixel, seen, alpha);
  }
}
