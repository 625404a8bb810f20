// warp_reference.cpp for the GPU.

fn store_found(pixel: vec2u, at: vec2f, hole: bool) {
  store_texel(pixel, linear_sample(0, at).rgb, at, hole);
}

@compute @workgroup_size(group_width, group_height)
fn shift(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    let line = line_through(id.xy);
    store_found(id.xy, along(line, linear_depth(0, along(line, frame.focus)).x), false);
  }
}

// The nearness at which to take the colour, and 1 for a hole.
fn searched(line: EpipolarLine) -> vec2f {
  let spacing = view_top() / f32(search_taps - 1);
  let speed = max(max(abs(line.slope.x), abs(line.slope.y)), 1 / max_nearness);
  let tolerance = search_tolerance * max(spacing, 1 / speed);
  var farthest = max_nearness + 1;
  var farthest_at = 0.0;
  for (var i = i32(search_taps) - 1; i >= 0; i--) {
    let t = spacing * f32(i);
    let depth = nearest_depth(0, along(line, t));
    if (abs(depth - t) <= tolerance) {
      return vec2f(depth, 0);
    }
    if (depth < farthest) {
      farthest = depth;
      farthest_at = t;
    }
  }
  return vec2f(farthest_at, 1);
}

@compute @workgroup_size(group_width, group_height)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    let line = line_through(id.xy);
    let hit = searched(line);
    store_found(id.xy, along(line, hit.x), hit.y != 0);
  }
}
