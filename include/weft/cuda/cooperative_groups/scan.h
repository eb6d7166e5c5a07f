/* reduce.h has the scans too. */

#include "reduce.h"
