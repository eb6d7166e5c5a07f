// The cheapest way down a grid. Groups overlap by a halo that shrinks each row.
kernel void cheapest_path(global int *result, global const int *wall, int columns, int rows) {
  local int previous[256], current[256];
  int l = get_local_id(0), halo = rows - 1;
  int x = get_group_id(0) * (256 - 2 * halo) - halo + l;
  bool inside = x >= 0 && x < columns, computed = false;
  int west = x > 0 ? l - 1 : l, east = x < columns - 1 ? l + 1 : l;
  if (inside)
    previous[l] = wall[x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = 1; row < rows; ++row) {
    computed = inside && l >= row && l < 256 - row;
    if (computed)
      current[l] = min(min(previous[west], previous[east]), previous[l]) + wall[row * columns + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (computed)
      previous[l] = current[l];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (computed)
    result[x] = current[l];
}

// A group of 32 aligns two sequences of 32, one anti-diagonal at a time.
kernel void align_wavefront(global int *score, global const uchar *a, global const uchar *b, int gap) {
  local int table[33][33];
  int l = get_local_id(0), pair = get_group_id(0);
  table[0][l + 1] = table[l + 1][0] = -gap * (l + 1);
  if (l == 0)
    table[0][0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int diagonal = 0; diagonal < 63; ++diagonal) {
    int x = l + 1, y = diagonal - l + 1;
    if (y >= 1 && y <= 32) {
      int match = a[pair * 32 + y - 1] == b[pair * 32 + x - 1] ? 2 : -1;
      table[y][x] = max(table[y - 1][x - 1] + match, max(table[y][x - 1], table[y - 1][x]) - gap);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0)
    score[pair] = table[32][32];
}

// Each item compares its own word of 24 letters with the query.
kernel void edit_distance(global int *distance, global const uchar *words, constant uchar *query, int length) {
  int word = get_global_id(0), row[65];
  for (int j = 0; j <= length; ++j)
    row[j] = j;
  for (int i = 0; i < 24; ++i) {
    uchar letter = words[word * 24 + i];
    int corner = row[0];
    row[0] = i + 1;
    for (int j = 1; j <= length; ++j) {
      int above = row[j];
      row[j] = min(min(above, row[j - 1]) + 1, corner + (letter != query[j - 1]));
      corner = above;
    }
  }
  distance[word] = row[length];
}
