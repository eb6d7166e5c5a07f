/* The newer name of this header. */

#include "../nvToolsExt.h"
