// RUN: rm -rf %t && export XDG_CACHE_HOME=%t
// DEFINE: %{explain} = weft explain %s --kernel rows --candidates --local 16
// DEFINE: %{launch} = --global 512 out=zeros:512 in=random:20480 n=40 limit=512

// Without a launch there are only predictions.
// RUN: %{explain} | FileCheck %s --check-prefix=PREDICTED
// PREDICTED:      predicted measured plan
// PREDICTED-NEXT: * 1.00 - 0:
// PREDICTED-NEXT: {{^ +[0-9]+\.[0-9]+}} - 0:
// PREDICTED:      not measured, because no --global was given

// With one, every plan gets a time, and the code knows the stride.
// RUN: %{explain} %{launch} > %t.first
// RUN: FileCheck %s --check-prefix=MEASURED --implicit-check-not=' - 0:' < %t.first
// MEASURED-NOT:  known at run time
// MEASURED:      predicted measured plan
// MEASURED-NEXT: 1.00 1.00 0:
// MEASURED-NEXT: {{[0-9]+\.[0-9]+ +[0-9]+\.[0-9]+}} 0:
// RUN: grep -c '^\* ' %t.first | grep -x 1

// Another process takes the result from the disk, and measures nothing anew.
// RUN: ls -i %t/weft/llvmcache-* > %t.files
// RUN: %{explain} %{launch} | diff %t.first -
// RUN: ls -i %t/weft/llvmcache-* | diff %t.files -
// RUN: %{explain} %{launch} --json | FileCheck %s --check-prefix=JSON
// JSON:     "candidates": [
// JSON-DAG: "measured": 1,
// JSON-DAG: "in_use": true

// RUN: env WEFT_TUNE=0 %{explain} %{launch} | FileCheck %s --check-prefix=OFF
// OFF: * 1.00 - 0:
// OFF: because WEFT_TUNE is 0
// RUN: %{explain} %{launch} --width 4 | FileCheck %s --check-prefix=FORCED
// FORCED: because the width or the plan was forced
// RUN: not %{explain} n=3 2>&1 | FileCheck %s --check-prefix=NO-RANGE
// NO-RANGE: error: to launch a kernel, give --candidates and --global

kernel void rows(global float *out, global const float *in, int n, int limit) {
  int row = get_global_id(0);
  float sum = 0;
  if (row < limit) {
    for (int i = 0; i < n; ++i)
      sum = sum * 0.5f + in[row * n + i];
    out[row] = sum;
  }
}
