/* texture_types.h has all that Weft has of this name. */

#include "texture_types.h"
