// plan.cpp for the GPU: a few threads for each tile of the frame, which share the columns of its footprint.

struct TileBounds {
  slices: vec4u,
  steepness: u32,
  opaque: u32,
}

struct TilePlan {
  slices: vec4u,
  step: f32,
  smooth_at: f32,
}

@group(0) @binding(9) var<storage, read> tiles: array<TileBounds>;
@group(0) @binding(10) var<storage, read_write> plans: array<TilePlan>;

fn plan_index(tile: vec2u) -> u32 {
  return tile.y * ((output.size.x + tile_px - 1) / tile_px) + tile.x;
}

fn occupied(slices: vec4u) -> u32 {
  return slices.x | slices.y | slices.z | slices.w;
}

fn slice_bits(first: u32, last: u32) -> u32 {
  return (~0u << first) & (~0u >> (31 - last));
}

// Its first and last slice.
fn nearest_run(slices: u32) -> vec2u {
  let above = countLeadingZeros(slices);
  return vec2u(32 - above - countLeadingZeros(~(slices << above)), 31 - above);
}

fn slices_where_positive(at_zero: f32, rate: f32) -> u32 {
  let at_top = at_zero + rate * (32 * slice_nearness);
  if ((at_zero >= 0) == (at_top >= 0)) {
    return select(0u, ~0u, at_zero >= 0);
  }
  let root = min(u32(32 * at_zero / (at_zero - at_top)), 31);
  return select(slice_bits(root, 31), slice_bits(0, root), at_zero >= 0);
}

// `least` and `most` are the origin and slope of the footprint's two sides along one axis.
fn slices_over(least: vec2f, most: vec2f, tile: u32) -> u32 {
  let start = f32(tile * tile_px);
  return slices_where_positive(most.x + slack_px - start, most.y) &
         slices_where_positive(start + f32(tile_px) + slack_px - least.x, -least.y);
}

fn tile_at(texel: vec2f) -> vec2u {
  return vec2u(clamp(texel / f32(tile_px), vec2f(0), vec2f(frame.tile_grid - 1)));
}

// What the scene's tiles under a footprint hold.
struct Survey {
  slices: vec4u,
  solid: u32,
  ragged: u32,
  steepness: u32,
}

fn smooth_at_of(found: Survey, step: f32) -> f32 {
  if (found.solid == 0) {
    return -1;
  }
  let run = nearest_run(found.solid);
  let bits = slice_bits(run.x, run.y);
  let in_the_clear = (found.ragged & (bits | (bits << 1) | (bits >> 1))) == 0;
  let nothing_nearer = (occupied(found.slices) >> run.y) == 1;
  let is_smooth = in_the_clear && nothing_nearer && f32(found.steepness) < gentle_slope * step;
  return select(-1, f32(run.x + run.y + 1) * slice_nearness / 2, is_smooth);
}

var<workgroup> surveys: array<array<Survey, plan_group_tiles>, plan_threads>;

@compute @workgroup_size(plan_group_tiles, 1, plan_threads)
fn plan_tiles(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.xy * tile_px;
  let a = line_through(pixel).origin;
  let b = line_through(pixel + vec2u(tile_px - 1, 0)).origin;
  let c = line_through(pixel + vec2u(0, tile_px - 1)).origin;
  let d = line_through(pixel + tile_px - 1).origin;
  let least = line_from(min(min(a, b), min(c, d)));
  let most = line_from(max(max(a, b), max(c, d)));
  let speed = max(abs(least.slope), abs(most.slope));
  let step = max(floor(1 / max(max(speed.x, speed.y), 1 / max_nearness)), least_step);

  let first = tile_at(min(least.origin, along(least, view_top())) - slack_px);
  let last = tile_at(max(most.origin, along(most, view_top())) + slack_px);
  var found = Survey();
  for (var row = first.y; row <= last.y; row++) {
    let over_row = slices_over(vec2f(least.origin.y, least.slope.y), vec2f(most.origin.y, most.slope.y), row) &
                   slice_bits(0, frame.top_slice);
    for (var column = first.x + id.z; column <= last.x; column += plan_threads) {
      let over = over_row &
                 slices_over(vec2f(least.origin.x, least.slope.x), vec2f(most.origin.x, most.slope.x), column);
      let tile = tiles[row * frame.tile_grid.x + column];
      found.slices |= tile.slices & vec4u(over);
      if (tile.opaque == 0) {
        found.ragged |= over;
      } else if ((tile.slices.x & over) != 0) {
        found.solid |= tile.slices.x & over;
        found.steepness = max(found.steepness, tile.steepness);
      }
    }
  }

  surveys[id.z][id.x % plan_group_tiles] = found;
  workgroupBarrier();
  if (id.z != 0 || any(pixel >= output.size)) {
    return;
  }
  for (var i = 1u; i < plan_threads; i++) {
    let other = surveys[i][id.x % plan_group_tiles];
    found = Survey(found.slices | other.slices, found.solid | other.solid, found.ragged | other.ragged,
                   max(found.steepness, other.steepness));
  }
  plans[plan_index(id.xy)] = TilePlan(found.slices, step, smooth_at_of(found, step));
}
