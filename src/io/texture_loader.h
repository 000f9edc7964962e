#pragma once

#include <functional>
#include <map>

#include "scene/model/model_data.h"

namespace epipole {

/// Collects a model's pictures, to decode them all at once on several threads.
class TextureLoader {
 public:
  TextureLoader(ModelData& data, const Warn& warn) : data_(data), warn_(warn) {}

  /// Describes one texture that a material asks for.
  struct Request {
    /// The name is used in warnings. Requests with one name and the same sampling share a texture.
    std::string name;
    /// Gives the encoded picture, or throws Error.
    std::function<std::string()> read;
    /// This holds all of the texture's settings, but no image.
    Texture sampling{};
    /// A colour texture is converted to sRGB. Any other keeps its numbers as they are.
    bool is_colour = false;
  };

  /// Returns a handle for the model's materials. Throws Error only if the model passes a limit.
  Handle<Texture> request(const Request& request);

  /// Decodes the pictures. One that cannot be read is a warning, and is taken out of the materials.
  void finish();

 private:
  /// Holds a picture that has yet to be decoded.
  struct Pending {
    Handle<Texture> handle;
    std::string name;
    bool is_colour;
    std::string bytes{};
    std::string fault{};
  };

  ModelData& data_;
  const Warn& warn_;
  std::map<std::tuple<std::string, Wrap, Wrap, bool, bool>, Handle<Texture>> known_;
  std::vector<Pending> pending_;
  std::size_t texels_ = 0;
};

}  // namespace epipole
