// march_reference.cpp for the GPU. Constants come from march_gpu.cpp.

fn refined(layer: u32, line: EpipolarLine, guess: f32) -> f32 {
  let plane = linear_depth(layer, along(line, guess));
  return guess + (plane.x - guess) / max(1 - dot(plane.yz, line.slope), least_facing);
}

fn smooth_colour(line: EpipolarLine, guess: f32) -> vec4f {
  let hit = refined(0, line, nearest_depth(0, along(line, guess)));
  return vec4f(cubic_colour(0, along(line, hit)), hit);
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

// A bit for each of `layers` that the ray is in front of. The loads do not wait for one another.
fn layers_behind(line: EpipolarLine, t: f32, layers: vec4<bool>) -> u32 {
  let at = along(line, t);
  var depths = vec4f(t);
  if (layers.x) { depths.x = nearest_depth(0, at); }
  if (layers.y) { depths.y = nearest_depth(1, at); }
  if (layers.z) { depths.z = nearest_depth(2, at); }
  if (layers.w) { depths.w = nearest_depth(3, at); }
  return occupied(select(vec4u(0), vec4u(1, 2, 4, 8), depths < vec4f(t)));
}

// The inner loop only looks for the next crossing, so that a warp's threads take their samples together.
fn marched_colour(line: EpipolarLine, plan: TilePlan, alpha: ptr<function, f32>) -> vec4f {
  var colour = vec4f(0);
  var transmittance = 1.0;
  var left = occupied(plan.slices);
  var layers = vec4(false);
  var t = 0.0;
  var bottom = 0.0;
  var in_front = 0u;
  var crossed = 0u;
  while (transmittance >= least_transmittance) {
    while (crossed == 0 && (t > bottom || left != 0)) {
      if (t > bottom) {
        t = max(t - plan.step, bottom);
      } else {
        let run = nearest_run(left);
        let bits = slice_bits(run.x, run.y);
        left &= ~bits;
        layers = (plan.slices & vec4u(bits)) != vec4u(0);
        t = f32(run.y + 1) * slice_nearness;
        bottom = f32(run.x) * slice_nearness;
        in_front = 0;
      }
      let was_in_front = in_front;
      in_front = layers_behind(line, t, layers);
      crossed = was_in_front & ~in_front;
    }
    if (crossed == 0) {
      if (frame.see_through != 0) {
        *alpha = 1 - transmittance;
        break;
      }
      return colour + transmittance * vec4f(backstop_colour(line, plan.step), 0);
    }

    let layer = firstTrailingBit(crossed);
    crossed &= crossed - 1;
    let guess = t + plan.step / 2;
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

@compute @workgroup_size(group_width, group_height)
fn layers(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  let line = line_through(id.xy);
  let plan = plans[plan_index(id.xy / tile_px)];
  var seen: vec4f;
  var alpha = 1.0;
  if (plan.smooth_at >= 0) {
    seen = smooth_colour(line, plan.smooth_at);
  } else {
    seen = marched_colour(line, plan, &alpha);
  }
  store_pixel(id.xy, vec4f(seen.rgb, alpha), seen.w);
}
