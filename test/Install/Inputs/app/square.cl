#include "power.h"

kernel void square(global int *data) {
  int i = get_global_id(0);
  data[i] = POWER(data[i]);
}
