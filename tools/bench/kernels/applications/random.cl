float uniform(uint *state) {
  *state = *state * 1664525u + 1013904223u;
  return ((*state >> 8) + 1) * 0x1p-24f;
}

// The payoff of an option on the mean price along one random path.
kernel void monte_carlo(global float *payoff, global const uint *seeds, int steps) {
  uint state = seeds[get_global_id(0)];
  float price = 100, sum = 0;
  for (int i = 0; i < steps; ++i) {
    float radius = sqrt(-2 * log(uniform(&state)));
    price *= exp(0.001f + 0.02f * radius * cos(2 * M_PI_F * uniform(&state)));
    sum += price;
  }
  payoff[get_global_id(0)] = fmax(sum / steps - 100, 0.0f);
}
