// RUN: %gpu-to-cpu %s | %run | FileCheck %s --match-full-lines

// Each combiner, across a workgroup and across a subgroup, both of five items.
module attributes {gpu.container_module} {
gpu.module @kernels {
  func.func @show_i32(%all: i32, %sub: i32) {
    %tx = gpu.thread_id x
    %c3 = arith.constant 3 : index
    %chosen = arith.cmpi eq, %tx, %c3 : index
    scf.if %chosen {
      gpu.printf "%d %d\n", %all, %sub : i32, i32
    }
    return
  }
  func.func @show_f32(%all: f32, %sub: f32) {
    %tx = gpu.thread_id x
    %c3 = arith.constant 3 : index
    %chosen = arith.cmpi eq, %tx, %c3 : index
    scf.if %chosen {
      gpu.printf "%g %g\n", %all, %sub : f32, f32
    }
    return
  }

  gpu.func @reduce() kernel {
    %tx = gpu.thread_id x
    %ints = arith.constant dense<[7, -3, 12, 5, -9]> : vector<5xi32>
    %reals = arith.constant dense<[1.5, -2.0, 4.0, 0.5, -8.0]> : vector<5xf32>
    %nans = arith.constant dense<[1.5, 0x7FC00000, -1.0, 0.5, 1.0]> : vector<5xf32>
    %zeros = arith.constant dense<[0.0, 0.0, -0.0, 0.0, 0.0]> : vector<5xf32>
    %int = vector.extract %ints[%tx] : i32 from vector<5xi32>
    %real = vector.extract %reals[%tx] : f32 from vector<5xf32>
    %or_nan = vector.extract %nans[%tx] : f32 from vector<5xf32>
    %zero = vector.extract %zeros[%tx] : f32 from vector<5xf32>

    // CHECK: 12 12
    %add_all = gpu.all_reduce add %int uniform {} : (i32) -> i32
    %add_sub = gpu.subgroup_reduce add %int : (i32) -> i32
    func.call @show_i32(%add_all, %add_sub) : (i32, i32) -> ()

    // CHECK-NEXT: 11340 11340
    %mul_all = gpu.all_reduce mul %int uniform {} : (i32) -> i32
    %mul_sub = gpu.subgroup_reduce mul %int : (i32) -> i32
    func.call @show_i32(%mul_all, %mul_sub) : (i32, i32) -> ()

    // CHECK-NEXT: 4 4
    %and_all = gpu.all_reduce and %int uniform {} : (i32) -> i32
    %and_sub = gpu.subgroup_reduce and %int : (i32) -> i32
    func.call @show_i32(%and_all, %and_sub) : (i32, i32) -> ()

    // CHECK-NEXT: -1 -1
    %or_all = gpu.all_reduce or %int uniform {} : (i32) -> i32
    %or_sub = gpu.subgroup_reduce or %int : (i32) -> i32
    func.call @show_i32(%or_all, %or_sub) : (i32, i32) -> ()

    // CHECK-NEXT: 4 4
    %xor_all = gpu.all_reduce xor %int uniform {} : (i32) -> i32
    %xor_sub = gpu.subgroup_reduce xor %int : (i32) -> i32
    func.call @show_i32(%xor_all, %xor_sub) : (i32, i32) -> ()

    // CHECK-NEXT: -9 -9
    %minsi_all = gpu.all_reduce minsi %int uniform {} : (i32) -> i32
    %minsi_sub = gpu.subgroup_reduce minsi %int : (i32) -> i32
    func.call @show_i32(%minsi_all, %minsi_sub) : (i32, i32) -> ()

    // CHECK-NEXT: 12 12
    %maxsi_all = gpu.all_reduce maxsi %int uniform {} : (i32) -> i32
    %maxsi_sub = gpu.subgroup_reduce maxsi %int : (i32) -> i32
    func.call @show_i32(%maxsi_all, %maxsi_sub) : (i32, i32) -> ()

    // CHECK-NEXT: 5 5
    %minui_all = gpu.all_reduce minui %int uniform {} : (i32) -> i32
    %minui_sub = gpu.subgroup_reduce minui %int : (i32) -> i32
    func.call @show_i32(%minui_all, %minui_sub) : (i32, i32) -> ()

    // CHECK-NEXT: -3 -3
    %maxui_all = gpu.all_reduce maxui %int uniform {} : (i32) -> i32
    %maxui_sub = gpu.subgroup_reduce maxui %int : (i32) -> i32
    func.call @show_i32(%maxui_all, %maxui_sub) : (i32, i32) -> ()

    // CHECK-NEXT: -4 -4
    %fadd_all = gpu.all_reduce add %real uniform {} : (f32) -> f32
    %fadd_sub = gpu.subgroup_reduce add %real : (f32) -> f32
    func.call @show_f32(%fadd_all, %fadd_sub) : (f32, f32) -> ()

    // CHECK-NEXT: 48 48
    %fmul_all = gpu.all_reduce mul %real uniform {} : (f32) -> f32
    %fmul_sub = gpu.subgroup_reduce mul %real : (f32) -> f32
    func.call @show_f32(%fmul_all, %fmul_sub) : (f32, f32) -> ()

    // CHECK-NEXT: -8 -8
    %fminnumf_all = gpu.all_reduce minnumf %real uniform {} : (f32) -> f32
    %fminnumf_sub = gpu.subgroup_reduce minnumf %real : (f32) -> f32
    func.call @show_f32(%fminnumf_all, %fminnumf_sub) : (f32, f32) -> ()

    // CHECK-NEXT: 4 4
    %fmaxnumf_all = gpu.all_reduce maxnumf %real uniform {} : (f32) -> f32
    %fmaxnumf_sub = gpu.subgroup_reduce maxnumf %real : (f32) -> f32
    func.call @show_f32(%fmaxnumf_all, %fmaxnumf_sub) : (f32, f32) -> ()

    // CHECK-NEXT: -8 -8
    %fminimumf_all = gpu.all_reduce minimumf %real uniform {} : (f32) -> f32
    %fminimumf_sub = gpu.subgroup_reduce minimumf %real : (f32) -> f32
    func.call @show_f32(%fminimumf_all, %fminimumf_sub) : (f32, f32) -> ()

    // CHECK-NEXT: 4 4
    %fmaximumf_all = gpu.all_reduce maximumf %real uniform {} : (f32) -> f32
    %fmaximumf_sub = gpu.subgroup_reduce maximumf %real : (f32) -> f32
    func.call @show_f32(%fmaximumf_all, %fmaximumf_sub) : (f32, f32) -> ()

    // CHECK-NEXT: 1.5 1.5
    %skips_nan_all = gpu.all_reduce maxnumf %or_nan uniform {} : (f32) -> f32
    %skips_nan_sub = gpu.subgroup_reduce maxnumf %or_nan : (f32) -> f32
    func.call @show_f32(%skips_nan_all, %skips_nan_sub) : (f32, f32) -> ()

    // CHECK-NEXT: {{-?nan}} {{-?nan}}
    %keeps_nan_all = gpu.all_reduce maximumf %or_nan uniform {} : (f32) -> f32
    %keeps_nan_sub = gpu.subgroup_reduce maximumf %or_nan : (f32) -> f32
    func.call @show_f32(%keeps_nan_all, %keeps_nan_sub) : (f32, f32) -> ()

    // CHECK-NEXT: -0 -0
    %low_zero_all = gpu.all_reduce minimumf %zero uniform {} : (f32) -> f32
    %low_zero_sub = gpu.subgroup_reduce minimumf %zero : (f32) -> f32
    func.call @show_f32(%low_zero_all, %low_zero_sub) : (f32, f32) -> ()
    gpu.return
  }
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  gpu.launch_func @kernels::@reduce blocks in (%c1, %c1, %c1) threads in (%c5, %c1, %c1)
  return
}
}
