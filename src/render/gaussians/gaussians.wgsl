// kernels.hpp and footprint.hpp for the GPU. The frame is drawn in parts, and `output` is one of them.
// Each part takes the Gaussians in passes, from front to back.

struct View {
  pixel: mat3x4f,
  depth_over: vec4f,
  depth_under: vec4f,
  eye: vec3f,
  near: f32,
  background: vec3f,
  antialiased: u32,
  frame: vec2f,
  corner: vec2f,  // Of the part.
  first: u32,  // Of the pass's Gaussians.
  count: u32,
  is_last: u32,
  harmonic_terms: u32,
  line_length: u32,  // Of a line's bits, in vectors of 128.
}

struct Gaussian {
  centre: vec3f,
  opacity: f32,
  axes: array<f32, 9>,
  colour: array<f32, 3>,
}

struct Footprint {
  centre: vec2f,  // In the part.
  reach: vec2f,
  shape: vec3f,
  opacity: f32,
  values: vec4f,  // Colour, then depth.
}

@group(0) @binding(4) var<uniform> view: View;
@group(0) @binding(5) var<storage, read> items: array<Gaussian>;
@group(0) @binding(6) var<storage, read> harmonics: array<i32>;
@group(0) @binding(7) var<storage, read_write> footprints: array<Footprint>;
@group(0) @binding(8) var<storage, read_write> line_bits: array<vec4u>;  // The columns of tiles, then the rows.
// A slab is as many Gaussians as a group looks through at once. They lie at about one depth, and so miss most
// tiles. For each slab this has a bit for every tile that it touches.
@group(0) @binding(9) var<storage, read_write> slab_bits: array<atomic<u32>>;
@group(0) @binding(10) var<storage, read_write> between_passes: array<array<f32, 5>>;  // By tile, then thread.

const group_size = tile_px * tile_px;
const group_words = group_size / 32;
const row_words = part_tiles / 32;

fn tile_counts() -> vec2u { return (output.size + tile_px - 1) / tile_px; }

@compute @workgroup_size(group_size)
fn clear_slabs(@builtin(global_invocation_id) id: vec3u) { atomicStore(&slab_bits[id.y * slab_words + id.x], 0u); }

// Projecting

fn harmonic(place: u32) -> f32 { return f32(extractBits(harmonics[place / 2], 16 * (place % 2), 16u)); }

fn term(index: u32, number: u32) -> vec3f {
  let place = 3 * (index * view.harmonic_terms + number);
  return vec3f(harmonic(place), harmonic(place + 1), harmonic(place + 2));
}

fn harmonic_steps(i: u32, ray: vec3f) -> vec3f {
  if view.harmonic_terms == 0 { return vec3f(); }
  let direction = ray / max(length(ray), 1e-18);
  let x = direction.x;
  let y = direction.y;
  let z = direction.z;
  var steps = 0.4886025 * (-y * term(i, 0) + z * term(i, 1) - x * term(i, 2));
  if view.harmonic_terms == 3 { return steps; }
  steps += 1.0925484 * (x * y * term(i, 3) - y * z * term(i, 4) - x * z * term(i, 6)) +
           0.3153916 * (3 * z * z - 1) * term(i, 5) + 0.5462742 * (x * x - y * y) * term(i, 7);
  if view.harmonic_terms == 8 { return steps; }
  let five_zz = 5 * z * z;
  return steps - 0.5900436 * (y * (3 * x * x - y * y) * term(i, 8) + x * (x * x - 3 * y * y) * term(i, 14)) +
         2.8906114 * x * y * z * term(i, 9) - 0.4570458 * (five_zz - 1) * (y * term(i, 10) + x * term(i, 12)) +
         0.3731763 * z * (five_zz - 3) * term(i, 11) + 1.4453057 * z * (x * x - y * y) * term(i, 13);
}

var<workgroup> found: array<atomic<u32>, group_size * group_words>;  // A part has at most a line for each thread.
var<workgroup> touched: array<atomic<u32>, slab_words>;

fn mark_tiles(first: vec2u, last: vec2u, thread: u32) {
  let start = thread / 32 * group_size;
  let bit = 1u << (thread % 32);
  for (var x = first.x; x <= last.x; x++) { atomicOr(&found[start + x], bit); }
  for (var y = first.y; y <= last.y; y++) {
    atomicOr(&found[start + tile_counts().x + y], bit);
    for (var word = first.x / 32; word <= last.x / 32; word++) {
      let low = max(first.x, 32 * word) % 32;
      let high = min(last.x, 32 * word + 31) % 32;
      atomicOr(&touched[y * row_words + word], (~0u << low) & (~0u >> (31 - high)));
    }
  }
}

fn place_footprint(index: u32, thread: u32) {
  let gaussian = items[view.first + index];
  let point = vec4f(gaussian.centre, 1);
  let seen = point * view.pixel;
  if !(seen.z > view.near) { return; }
  let centre = seen.xy / seen.z;

  let a = gaussian.axes;
  let axes = mat3x3f(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
  let slope = clamp(centre, (0.5 - slope_reach) * view.frame, (0.5 + slope_reach) * view.frame);
  var across = (view.pixel[0] - slope.x * view.pixel[2]).xyz * axes / seen.z;
  var down = (view.pixel[1] - slope.y * view.pixel[2]).xyz * axes / seen.z;
  let kept = longest_axis_px / max(max(abs(across), abs(down)), vec3f(longest_axis_px));
  across *= kept;
  down *= kept;

  let bare = vec2f(dot(across, across), dot(down, down));
  let area = cross(across, down);
  let variance = bare + added_variance_px2;
  let determinant = dot(area, area) + added_variance_px2 * (bare.x + variance.y);
  var opacity = gaussian.opacity * min(seen.z / view.near - 1, 1);
  if view.antialiased != 0 { opacity *= sqrt(dot(area, area) / determinant); }
  if !(opacity > faintest_alpha) { return; }

  let reach = sqrt(2 * log(opacity / faintest_alpha) * variance);
  let here = centre - view.corner;
  let first = max(ceil(here - reach), vec2f());
  let last = min(floor(here + reach), vec2f(output.size - 1));
  if !all(first <= last) { return; }

  let sharpness = sqrt(variance.y / determinant);
  let shape = vec3f(sharpness, -sharpness * dot(across, down) / variance.y, inverseSqrt(variance.y));
  let plain = vec3f(gaussian.colour[0], gaussian.colour[1], gaussian.colour[2]);
  let colour = max(plain + harmonic_step * harmonic_steps(view.first + index, gaussian.centre - view.eye), vec3f());
  let depth = max(dot(view.depth_over, point), 0) / max(dot(view.depth_under, point), view.near);
  footprints[index] = Footprint(here, reach, shape, opacity, vec4f(colour, depth));
  mark_tiles(vec2u(first) / tile_px, vec2u(last) / tile_px, thread);
}

fn found_bits(line: u32, word: u32) -> u32 { return atomicLoad(&found[word * group_size + line]); }

@compute @workgroup_size(group_size)
fn project(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = id.x;
  // wgpu's C interface does not clear a group's memory.
  for (var word = 0u; word < group_words; word++) { atomicStore(&found[word * group_size + thread], 0u); }
  for (var word = thread; word < slab_words; word += group_size) { atomicStore(&touched[word], 0u); }
  workgroupBarrier();
  if group * group_size + thread < view.count { place_footprint(group * group_size + thread, thread); }
  workgroupBarrier();
  for (var word = thread; word < slab_words; word += group_size) {
    let bits = atomicLoad(&touched[word]);
    if bits != 0 { atomicOr(&slab_bits[group * group_size / slab_size * slab_words + word], bits); }
  }
  if thread >= tile_counts().x + tile_counts().y { return; }
  for (var word = 0u; word < group_words; word += 4) {
    line_bits[thread * view.line_length + (group * group_words + word) / 4] = vec4u(
        found_bits(thread, word), found_bits(thread, word + 1), found_bits(thread, word + 2), found_bits(thread, word + 3));
  }
}

// Blending

var<workgroup> sums: array<array<u32, group_size>, 2>;
var<workgroup> slabs: array<u32, pass_slabs>;
var<workgroup> batch: array<Footprint, group_size>;

// Each 32 threads are a block of pixels, and take only those of the batch whose bits are set for it.
const block_size = vec2u(8, 4);
const blocks = vec2u(tile_px) / block_size;
var<workgroup> block_bits: array<atomic<u32>, blocks.x * blocks.y * group_words>;

// One running sum counts both the tile's Gaussians and, in units of this, its pixels that are still open.
const open_pixel = 1u << 20;

// Over this thread and those before it (Hillis and Steele 1986). The total is left in sums[0][group_size - 1].
fn running_sum(value: u32, thread: u32) -> u32 {
  var sum = value;
  var side = 0u;
  for (var step = 1u; step < group_size; step *= 2) {
    sums[side][thread] = sum;
    workgroupBarrier();
    if thread >= step { sum += sums[side][thread - step]; }
    side = 1 - side;
  }
  sums[0][thread] = sum;
  return sum;
}

// Clears the lowest of 128 bits, and gives its place.
fn take_lowest(bits: ptr<function, vec4u>) -> u32 {
  let b = *bits;
  let word = select(select(select(3u, 2u, b.z != 0), 1u, b.y != 0), 0u, b.x != 0);
  *bits = select(b, b & (b - 1), vec4u(0, 1, 2, 3) == vec4u(word));
  return 32 * word + firstTrailingBit(b[word]);
}

var<private> total: vec4f;  // Of this thread's pixel.
var<private> clear: f32;

fn add_to_batch(footprint: Footprint, tile: vec2u, thread: u32) {
  batch[thread] = footprint;
  let centre = footprint.centre - vec2f(tile * tile_px);
  let first = vec2u(clamp(ceil(centre - footprint.reach), vec2f(), vec2f(f32(tile_px - 1)))) / block_size;
  let last = vec2u(clamp(centre + footprint.reach, vec2f(), vec2f(f32(tile_px - 1)))) / block_size;
  for (var block = 0u; block < blocks.x * blocks.y; block++) {
    let at = vec2u(block % blocks.x, block / blocks.x);
    if all(at >= first) && all(at <= last) { atomicOr(&block_bits[block * group_words + thread / 32], 1u << (thread % 32)); }
  }
}

// No branch here depends on the pixel, since threads that part ways in a loop are slow to join again.
fn blend_batch(count: u32, pixel: vec2f, block: u32) {
  for (var word = 0u; 32 * word < count; word++) {
    for (var bits = atomicLoad(&block_bits[block * group_words + word]); bits != 0; bits &= bits - 1) {
      let footprint = batch[32 * word + firstTrailingBit(bits)];
      let offset = pixel - footprint.centre;
      let deviations = vec2f(dot(footprint.shape.xy, offset), footprint.shape.z * offset.y);
      let alpha = min(footprint.opacity * exp(-0.5 * dot(deviations, deviations)), most_alpha);
      let weight = select(0, clear * alpha, (alpha >= faintest_alpha) & (clear >= least_clear));
      total += weight * footprint.values;
      clear -= weight;
    }
  }
}

// Whether any pixel of the tile was still open.
fn blend_slab(slab: u32, tile: vec2u, pixel: vec2f, thread: u32) -> bool {
  let at = slab * group_size + thread;
  var bits = vec4u();
  if at < view.line_length {
    bits = line_bits[tile.x * view.line_length + at] & line_bits[(tile_counts().x + tile.y) * view.line_length + at];
  }
  let own = dot(countOneBits(bits), vec4u(1));
  let end = running_sum(own + select(0, open_pixel, clear >= least_clear), thread) % open_pixel;
  let whole = workgroupUniformLoad(&sums[0][group_size - 1]);
  if whole < open_pixel { return false; }

  // The spare half of the sums holds the numbers of a batch's Gaussians.
  var place = end - own;
  for (var first = 0u; first < whole % open_pixel; first += group_size) {
    let count = min(whole % open_pixel - first, group_size);
    for (; place < min(end, first + count); place++) { sums[1][place - first] = 128 * at + take_lowest(&bits); }
    if thread < blocks.x * blocks.y * group_words { atomicStore(&block_bits[thread], 0u); }
    workgroupBarrier();
    if thread < count { add_to_batch(footprints[sums[1][thread]], tile, thread); }
    workgroupBarrier();
    blend_batch(count, pixel, thread / 32);
    workgroupBarrier();
  }
  return true;
}

// Puts those that touch the tile in `slabs`, and counts them.
fn list_slabs(tile: vec2u, thread: u32) -> u32 {
  var touches = 0u;
  if thread * slab_size < view.count {
    touches = (atomicLoad(&slab_bits[thread * slab_words + tile.y * row_words + tile.x / 32]) >> (tile.x % 32)) & 1;
  }
  let end = running_sum(touches, thread);
  if touches != 0 { slabs[end - 1] = thread; }
  return workgroupUniformLoad(&sums[0][group_size - 1]);
}

@compute @workgroup_size(group_size)
fn blend(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = vec2u(thread / 32 % blocks.x, thread / 32 / blocks.x);
  let pixel = tile.xy * tile_px + block * block_size + vec2u(thread % block_size.x, thread % 32 / block_size.x);
  let inside = all(pixel < output.size);
  let count = list_slabs(tile.xy, thread);
  if count == 0 && view.first > 0 && view.is_last == 0 { return; }

  let place = (tile.y * tile_counts().x + tile.x) * group_size + thread;
  total = vec4f();
  clear = select(0.0, 1.0, inside);
  if view.first > 0 {
    let kept = between_passes[place];
    total = vec4f(kept[0], kept[1], kept[2], kept[3]);
    clear = kept[4];
  }
  for (var i = 0u; i < count; i++) {
    if !blend_slab(slabs[i], tile.xy, vec2f(pixel), thread) { break; }
  }
  if view.is_last == 0 {
    between_passes[place] = array(total.x, total.y, total.z, total.w, clear);
  } else if inside {
    store_levels(pixel, vec4f(total.rgb + clear * view.background, 1));
    store_depth(pixel, total.w);
  }
}
