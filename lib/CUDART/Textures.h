//===- Textures.h - Texture and surface objects -----------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_TEXTURES_H
#define WEFT_LIB_CUDART_TEXTURES_H

#include "Allocation.h"

namespace weft::cuda {

/// The memory of weft_cuda/texture_state.h, whose address is the object.
using TextureState = std::shared_ptr<Allocation>;

/// Checks the descriptions as a GPU would.
cudaError_t makeTextureState(const cudaResourceDesc &Resource,
                             const cudaTextureDesc &Sampling,
                             TextureState &Made);

/// An object whose every texel is zero, and which takes no writes.
cudaTextureObject_t getBlankTexture();

/// Destroys all objects. No work may be using them.
void resetTextures();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_TEXTURES_H
