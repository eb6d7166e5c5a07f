/* Programs include this for the primitives. libcu++ has the classes. */

#include "cuda_pipeline_primitives.h"
