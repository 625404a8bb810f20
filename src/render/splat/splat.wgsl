// splat_reference.cpp for the GPU. It follows sample.wgsl, and its constants come from splat_gpu.cpp.

struct Splat {
  eye: vec3f,
  farthest: f32,
  stereo: vec3f,
  unit: f32,
  texel_at_zero: vec2f,  // Where both angles are zero.
  texels_per_rad: vec2f,
  first_angles: vec2f,  // Of the first texel that is scattered.
  rad_per_texel: vec2f,
  pixel_angles: vec2f,  // Of an equirectangular frame's first pixel.
  rad_per_pixel: vec2f,
  cells: vec2i,
  first_texel: vec2u,  // What is scattered.
  texel_count: vec2u,
  top: f32,
  halvings: u32,
  equirect: u32,
}

@group(0) @binding(9) var<uniform> splat: Splat;
// Both name the z-buffer. Plain loads are cached near the cores, and atomic ones are not.
@group(0) @binding(10) var<storage, read_write> atomic_cells: array<atomic<u32>>;
@group(0) @binding(10) var<storage, read> cells: array<u32>;

const pi = 3.14159265;
const sphere = of_sphere != 0;

// The built-in atan2 may be off by a third of a texel.
fn slope_angle(rise: f32, run: f32) -> f32 {
  let t = min(rise, run) / max(max(rise, run), 1e-20);
  let s = t * t;
  let angle = t * (0.99997726 + s * (-0.33262347 + s * (0.19354346 + s * (-0.11643287 + s * (0.05265332 - s * 0.01172120)))));
  return select(angle, pi / 2 - angle, rise > run);
}

fn angles_towards(v: vec3f) -> vec2f {
  let turn = slope_angle(abs(v.x), abs(v.z));
  let sizes = vec2f(select(turn, pi - turn, v.z > 0), slope_angle(abs(v.y), length(v.xz)));
  return select(sizes, -sizes, v.xy < vec2f(0));
}

fn direction_of(angles: vec2f) -> vec3f {
  let s = sin(angles);
  let c = cos(angles);
  return vec3f(c.y * s.x, s.y, -c.y * c.x);
}

fn spot_towards(v: vec3f) -> vec2f {
  return 0.5 + angles_towards(v) * vec2f(0.5 / pi, -1 / pi);
}

fn cell_index(spot: vec2f, reach: vec2f) -> i32 {
  let row = clamp(i32(spot.y * f32(splat.cells.y) + reach.y), 0, splat.cells.y - 1);
  let count = select(splat.cells.x, 4 * min(row + 1, splat.cells.y - row), sphere);
  let column = i32(floor(spot.x * f32(count) + reach.x));
  return row * splat.cells.x + column + select(0, count, column < 0) - select(0, count, column >= count);
}

@compute @workgroup_size(clear_width, clear_height)
fn clear(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < vec2u(splat.cells))) {
    atomicStore(&atomic_cells[id.y * u32(splat.cells.x) + id.x], 0u);
  }
}

@compute @workgroup_size(splat_width, splat_height)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= splat.texel_count)) {
    return;
  }
  let key = textureLoad(nearnesses, id.xy + splat.first_texel, 0, 0).x;
  let nearness = f32(key);
  var spot: vec2f;
  if (sphere) {
    let w = splat.farthest + splat.unit * nearness;
    let seen = direction_of(splat.first_angles + vec2f(id.xy) * splat.rad_per_texel) - splat.eye * w;
    let twist = splat.stereo * (w * inverseSqrt(max(dot(seen, seen), 1e-12)));
    spot = spot_towards(seen - cross(seen, twist) + twist * dot(seen, twist));
  } else {
    let origin = (vec2f(id.xy) - frame.slope_offset * nearness) / max(1 + frame.slope_gain * nearness, 1e-3);
    spot = along(line_from(origin), frame.focus) * frame.texel_size;
  }
  if (key > 0 && nearness <= splat.top && (sphere || all(spot == saturate(spot)))) {
    atomicMax(&atomic_cells[cell_index(spot, vec2f(0))], key);
  }
}

// A photo's line keeps its origin in `ray` and its slope in `aside`.
struct SightLine {
  ray: vec3f,
  aside: vec3f,
  speed: f32,
}

fn sight_line(id: vec2u) -> SightLine {
  const slowest = 1 / (4 * max_nearness);
  if (!sphere) {
    let line = line_through(id);
    return SightLine(vec3f(line.origin, 0), vec3f(line.slope, 0), max(length(line.slope), slowest));
  }
  let pixel = vec2f(id + vec2u(0, frame.first_row));
  var point = vec3f(pixel, 1);
  if (splat.equirect != 0) {
    point = direction_of(splat.pixel_angles + pixel * splat.rad_per_pixel);
  }
  let ray = normalize(frame.origin_from_pixel * point);
  let aside = splat.eye - ray * dot(splat.eye, ray) + cross(ray, splat.stereo);
  return SightLine(ray, aside, max(length(aside) * splat.unit * -splat.texels_per_rad.y, slowest));
}

fn texel_at(line: SightLine, nearness: f32) -> vec2f {
  if (!sphere) {
    return line.ray.xy + line.aside.xy * nearness;
  }
  let w = splat.farthest + splat.unit * nearness;
  let ahead = sqrt(max(0, 1 - w * w * dot(line.aside, line.aside)));
  return splat.texel_at_zero + angles_towards(line.aside * w + line.ray * ahead) * splat.texels_per_rad;
}

fn guess_round(spot: vec2f, reach: f32, limit: f32) -> f32 {
  let four = vec4f(vec4u(cells[cell_index(spot, vec2f(-reach, -reach))], cells[cell_index(spot, vec2f(reach, -reach))],
                         cells[cell_index(spot, vec2f(-reach, reach))], cells[cell_index(spot, vec2f(reach, reach))]));
  return most_of(select(vec4f(0), four, four < vec4f(limit)));
}

fn most_of(four: vec4f) -> f32 {
  return max(max(four.x, four.y), max(four.z, four.w));
}

fn depth_under(line: SightLine, nearness: f32) -> f32 {
  let inside = guarded(texel_at(line, nearness));
  let corner = floor(inside);
  let four = vec4f(textureGather(0, nearnesses, point_sampler, (corner + 1) * frame.texel_size, 0));
  let row = four.wz + (four.xy - four.wz) * (inside.y - corner.y);
  let most = most_of(four);
  let cliff = (most + most_of(-four)) * line.speed > apart_px;
  return select(row.x + (row.y - row.x) * (inside.x - corner.x), most, cliff);
}

struct Hit {
  nearness: f32,
  hole: bool,
}

fn find_by_splat(line: SightLine) -> Hit {
  var spot: vec2f;
  if (sphere) {
    spot = spot_towards(line.ray);
  } else {
    spot = saturate(texel_at(line, frame.focus) * frame.texel_size);
  }
  let tolerance = landing_px / line.speed;
  let first = guess_round(spot, first_reach, max_nearness + 1);
  var depth = depth_under(line, first);
  if (abs(depth - first) <= tolerance) {
    return Hit(depth, false);
  }
  let second = max(depth, guess_round(spot, second_reach, first - tolerance));
  depth = depth_under(line, second);
  if (abs(depth - second) <= tolerance) {
    return Hit(depth, false);
  }
  var front = splat.top;
  var step = front;
  for (var i = 0u; i < splat.halvings; i++) {
    step /= 2;
    front = select(front, front - step, depth_under(line, front - step) <= front - step);
  }
  let into_gap = front - depth_under(line, front);
  let mirrored = front + fill_inset_px / line.speed + fill_mirror * into_gap;
  let hole = into_gap > tolerance;
  return Hit(select(front, mirrored, hole & (depth_under(line, mirrored) < front)), hole);
}

fn find_by_search(line: SightLine) -> Hit {
  let spacing = splat.top / (search_taps - 1);
  let tolerance = search_tolerance * max(spacing, 1 / line.speed);
  var farthest = max_nearness + 1;
  var found = Hit(0, true);
  for (var tap = search_taps - 1; tap >= 0; tap -= 1) {
    let depth = depth_under(line, spacing * tap);
    if (abs(depth - spacing * tap) <= tolerance) {
      return Hit(depth, false);
    }
    if (depth < farthest - tolerance) {
      farthest = depth;
      found.nearness = spacing * tap;
    }
  }
  return found;
}

@compute @workgroup_size(splat_width, splat_height)
fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  let line = sight_line(id.xy);
  var found: Hit;
  if (by_splat != 0) {
    found = find_by_splat(line);
  } else if (by_search != 0) {
    found = find_by_search(line);
  } else {
    found = Hit(linear_depth(0, texel_at(line, frame.focus)).x, false);
  }
  let at = texel_at(line, found.nearness);
  store_texel(id.xy, cubic_colour(0, at), at, found.hole);
}
