// bt709::convert_block for the GPU. A thread takes 8x2 pixels, which fill whole words of each plane.
// The output holds the rows of luma, and below them those of Cb and Cr side by side.

fn colour_at(x: u32, y: u32) -> vec3i {
  return vec3i(round(255 * load_levels(vec2u(min(x, source.size.x - 1), y)).rgb));
}

fn store_word(x: u32, y: u32, word: u32) {
  output_words[colour_index(output, vec2u(x, y))] = word;
}

fn level(row: Weights, colour: vec3i) -> u32 {
  return u32(dot(row.weights, colour) + row.bias) >> row.shift;
}

@compute @workgroup_size(group_width, group_height)
fn convert(@builtin(global_invocation_id) id: vec3u) {
  let chroma_words = output.size.x / 2;
  if (id.x >= chroma_words || id.y >= source.size.y / 2) {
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
    store_word(2 * id.x + word, y, rows.x);
    store_word(2 * id.x + word, y + 1, rows.y);
  }
  store_word(id.x, source.size.y + id.y, chroma.x);
  store_word(chroma_words + id.x, source.size.y + id.y, chroma.y);
}
