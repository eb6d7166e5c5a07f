/* cufft.h has all that Weft has of this name. */

#include "cufft.h"
