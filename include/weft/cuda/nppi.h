/* npp.h has all that Weft has of this name. */

#include "npp.h"
