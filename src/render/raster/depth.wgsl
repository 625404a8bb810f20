// From a texture of depth to a RenderTarget's. attachments.cpp names the texture's type.

@group(0) @binding(4) var<uniform> gain: f32;
@group(0) @binding(5) var depths: Depths;

@compute @workgroup_size(group_width, group_height)
fn resolve_depth(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < output.size)) {
    var nearest = 0.0;
    for (var i = 0; i < samples; i++) {
      nearest = max(nearest, textureLoad(depths, id.xy, i).x);
    }
    store_depth(id.xy, gain * nearest);
  }
}
