typedef struct {
  int first, count;
} Node;

kernel void bfs_level(global char *next, global const char *frontier, global const char *visited,
                      global const Node *nodes, global const int *edges, int n) {
  int v = get_global_id(0);
  if (v < n && frontier[v])
    for (int e = nodes[v].first; e < nodes[v].first + nodes[v].count; ++e)
      if (!visited[edges[e]])
        next[edges[e]] = 1;
}

// One round of Floyd and Warshall's algorithm, in place.
kernel void shortest_paths(global uint *distance, uint n, uint via) {
  uint x = get_global_id(0), y = get_global_id(1);
  uint detour = distance[y * n + via] + distance[via * n + x];
  if (detour < distance[y * n + x])
    distance[y * n + x] = detour;
}
