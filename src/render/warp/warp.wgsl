// warp_reference.cpp for the GPU.

@compute @workgroup_size(group_width, group_height)
fn shift(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < frame.size)) {
    let line = line_through(id.xy);
    store_opaque(id.xy, linear_sample(0, along(line, linear_depth(0, along(line, frame.focus)).x)).rgb);
  }
}

fn searched(line: EpipolarLine) -> vec3f {
  let spacing = view_top() / f32(search_taps - 1);
  let speed = max(max(abs(line.slope.x), abs(line.slope.y)), 1 / max_nearness);
  let tolerance = search_tolerance * max(spacing, 1 / speed);
  var farthest = max_nearness + 1;
  var farthest_at = 0.0;
  for (var i = i32(search_taps) - 1; i >= 0; i--) {
    let t = spacing * f32(i);
    let depth = nearest_depth(0, along(line, t));
    if (abs(depth - t) <= tolerance) {
      return linear_sample(0, along(line, depth)).rgb;
    }
    if (depth < farthest) {
      farthest = depth;
      farthest_at = t;
    }
  }
  return select(linear_sample(0, along(line, farthest_at)).rgb, vec3f(1, 0, 1), frame.show_holes != 0);
}

@compute @workgroup_size(group_width, group_height)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < frame.size)) {
    store_opaque(id.xy, searched(line_through(id.xy)));
  }
}
