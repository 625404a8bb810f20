// mix_reference for the GPU.

struct MixRamp {
  offset: f32,
  gain: f32,
  least: f32,
  most: f32,
}

@group(0) @binding(4) var<uniform> ramp: MixRamp;

fn output_levels(pixel: vec2u) -> vec4f {
  let i = colour_index(output, pixel);
  if (output.colour_words == 1) {
    return unpack4x8unorm(output_words[i]);
  }
  return vec4f(unpack2x16unorm(output_words[i]), unpack2x16unorm(output_words[i + 1]));
}

@compute @workgroup_size(group_width, group_height)
fn mix_into(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= output.size)) {
    return;
  }
  var depth = 0.0;
  if (ramp.gain != 0) {
    depth = bitcast<f32>(output_words[depth_index(output, id.xy)]);
  }
  let share = smoothstep(0.0, 1.0, ramp.offset + ramp.gain * clamp(depth, ramp.least, ramp.most));
  let under = output_levels(id.xy);
  let over = load_levels(id.xy % source.size);
  let alpha = mix(under.a, over.a, share);
  let colour = mix(under.rgb, over.rgb, select(share, share * over.a / alpha, alpha > 0));
  store_levels(id.xy, vec4f(colour, alpha));
}
