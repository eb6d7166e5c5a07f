/* cusolverDn.h has all that Weft has of this name. */

#include "cusolverDn.h"
