#pragma once

#include <optional>
#include <vector>

#include "view/camera.hpp"

// What a character says of its own head, eyes and arms. Left and right are the character's.

namespace oriel {

/// A change of look that is applied with a weight from 0 to 1.
struct Expression {
  struct MorphBind {
    int node;
    int morph;
    float weight;
  };
  /// At full weight, every map of the material has this scale and offset.
  struct TextureBind {
    int material;
    vec2 scale;
    vec2 offset;
  };
  std::vector<MorphBind> morphs;
  std::vector<TextureBind> textures;
  bool binary = false;  ///< It is all or nothing.

  [[nodiscard]] bool empty() const { return morphs.empty() && textures.empty(); }
};

/// Turns the angle to a target into degrees of an eye's turn, or into the weight of an expression.
struct RangeMap {
  float input_deg = 90;
  float output = 10;
};

/// VRM's description of how eyes follow a target.
struct LookAt {
  bool by_expression = false;
  vec3 origin{0, 0.06f, 0};  ///< The point between the eyes, in the head node's frame.
  RangeMap inner, outer, up, down;
  Expression look_left, look_right, look_up, look_down;
};

struct Character {
  vec3 forward{0, 0, 1};  ///< Where the model faces at rest, in its own frame.
  /// Where its skeleton faces, if it says which bones are which. This differs when its root is turned.
  std::optional<vec3> facing;
  int head = -1;
  int left_eye = -1;
  int right_eye = -1;
  int left_arm = -1;  ///< The upper arm, which turns at the shoulder.
  int right_arm = -1;
  std::optional<LookAt> look_at;
  Expression blink;
};

}  // namespace oriel
