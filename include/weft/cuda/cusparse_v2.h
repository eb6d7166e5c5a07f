/* cusparse.h has all that Weft has of this name. */

#include "cusparse.h"
