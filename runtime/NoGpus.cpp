#include "Device.h"

std::vector<weft_device *> weft::rt::findGpus() { return {}; }
