// bt709::convert_block for the GPU. A thread takes 8x2 pixels, which fill whole words of each plane.

@group(0) @binding(0) var<storage, read> pixels: array<u32>;
@group(0) @binding(1) var<storage, read_write> planes: array<u32>;

const words_across = (width + 7) / 8;
const cb_start = 2 * words_across * height;
const cr_start = cb_start + words_across * height / 2;

fn colour_at(x: u32, y: u32) -> vec3i {
  return vec3i((vec3u(pixels[y * width + min(x, width - 1)]) >> vec3u(0, 8, 16)) & vec3u(255));
}

fn level(row: Weights, colour: vec3i) -> u32 {
  return u32(dot(row.weights, colour) + row.bias) >> row.shift;
}

@compute @workgroup_size(group_width, group_height)
fn convert(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= words_across || id.y >= height / 2) {
    return;
  }
  let y = 2 * id.y;
  let before = max(8 * id.x, 1) - 1;
  var left = colour_at(before, y) + colour_at(before, y + 1);
  var chroma = vec2u(0);
  for (var word = 0u; word < 2; word++) {
    var rows = vec2u(0);
    for (var pair = 0u; pair < 2; pair++) {
      let x = 8 * id.x + 4 * word + 2 * pair;
      let a = colour_at(x, y);
      let b = colour_at(x + 1, y);
      let c = colour_at(x, y + 1);
      let d = colour_at(x + 1, y + 1);
      rows |= vec2u(level(luma, a) | (level(luma, b) << 8), level(luma, c) | (level(luma, d) << 8)) <<
              vec2u(16 * pair);
      let filtered = left + 2 * (a + c) + b + d;
      chroma |= vec2u(level(blue_difference, filtered), level(red_difference, filtered)) <<
                vec2u(16 * word + 8 * pair);
      left = b + d;
    }
    planes[2 * (y * words_across + id.x) + word] = rows.x;
    planes[2 * ((y + 1) * words_across + id.x) + word] = rows.y;
  }
  planes[cb_start + id.y * words_across + id.x] = chroma.x;
  planes[cr_start + id.y * words_across + id.x] = chroma.y;
}
