// RUN: %gpu-to-cpu %s | %run | FileCheck %s
// RUN: sed 's/^!t = f32/!t = f64/' %s | %gpu-to-cpu | %run | FileCheck %s

// The expected values are from Python's math module.
!t = f32

module attributes {gpu.container_module} {
gpu.module @kernels {
  gpu.func @evaluate(%x: !t, %y: !t, %three: i32) kernel {
    %absf = math.absf %x : !t
    gpu.printf "absf %.4f\n", %absf : !t // CHECK: absf 0.6250
    %acos = math.acos %x : !t
    gpu.printf "acos %.4f\n", %acos : !t // CHECK: acos 0.8957
    %asin = math.asin %x : !t
    gpu.printf "asin %.4f\n", %asin : !t // CHECK: asin 0.6751
    %asinh = math.asinh %x : !t
    gpu.printf "asinh %.4f\n", %asinh : !t // CHECK: asinh 0.5901
    %atan = math.atan %x : !t
    gpu.printf "atan %.4f\n", %atan : !t // CHECK: atan 0.5586
    %atanh = math.atanh %x : !t
    gpu.printf "atanh %.4f\n", %atanh : !t // CHECK: atanh 0.7332
    %cbrt = math.cbrt %x : !t
    gpu.printf "cbrt %.4f\n", %cbrt : !t // CHECK: cbrt 0.8550
    %ceil = math.ceil %x : !t
    gpu.printf "ceil %.4f\n", %ceil : !t // CHECK: ceil 1.0000
    %cos = math.cos %x : !t
    gpu.printf "cos %.4f\n", %cos : !t // CHECK: cos 0.8110
    %cosh = math.cosh %x : !t
    gpu.printf "cosh %.4f\n", %cosh : !t // CHECK: cosh 1.2018
    %erf = math.erf %x : !t
    gpu.printf "erf %.4f\n", %erf : !t // CHECK: erf 0.6232
    %erfc = math.erfc %x : !t
    gpu.printf "erfc %.4f\n", %erfc : !t // CHECK: erfc 0.3768
    %exp = math.exp %x : !t
    gpu.printf "exp %.4f\n", %exp : !t // CHECK: exp 1.8682
    %exp2 = math.exp2 %x : !t
    gpu.printf "exp2 %.4f\n", %exp2 : !t // CHECK: exp2 1.5422
    %expm1 = math.expm1 %x : !t
    gpu.printf "expm1 %.4f\n", %expm1 : !t // CHECK: expm1 0.8682
    %floor = math.floor %x : !t
    gpu.printf "floor %.4f\n", %floor : !t // CHECK: floor 0.0000
    %log = math.log %x : !t
    gpu.printf "log %.4f\n", %log : !t // CHECK: log -0.4700
    %log10 = math.log10 %x : !t
    gpu.printf "log10 %.4f\n", %log10 : !t // CHECK: log10 -0.2041
    %log1p = math.log1p %x : !t
    gpu.printf "log1p %.4f\n", %log1p : !t // CHECK: log1p 0.4855
    %log2 = math.log2 %x : !t
    gpu.printf "log2 %.4f\n", %log2 : !t // CHECK: log2 -0.6781
    %round = math.round %x : !t
    gpu.printf "round %.4f\n", %round : !t // CHECK: round 1.0000
    %roundeven = math.roundeven %x : !t
    gpu.printf "roundeven %.4f\n", %roundeven : !t // CHECK: roundeven 1.0000
    %rsqrt = math.rsqrt %x : !t
    gpu.printf "rsqrt %.4f\n", %rsqrt : !t // CHECK: rsqrt 1.2649
    %sin = math.sin %x : !t
    gpu.printf "sin %.4f\n", %sin : !t // CHECK: sin 0.5851
    %sinh = math.sinh %x : !t
    gpu.printf "sinh %.4f\n", %sinh : !t // CHECK: sinh 0.6665
    %sqrt = math.sqrt %x : !t
    gpu.printf "sqrt %.4f\n", %sqrt : !t // CHECK: sqrt 0.7906
    %tan = math.tan %x : !t
    gpu.printf "tan %.4f\n", %tan : !t // CHECK: tan 0.7215
    %tanh = math.tanh %x : !t
    gpu.printf "tanh %.4f\n", %tanh : !t // CHECK: tanh 0.5546
    %trunc = math.trunc %x : !t
    gpu.printf "trunc %.4f\n", %trunc : !t // CHECK: trunc 0.0000
    %acosh = math.acosh %y : !t
    gpu.printf "acosh %.4f\n", %acosh : !t // CHECK: acosh 1.1588
    %atan2 = math.atan2 %x, %y : !t
    gpu.printf "atan2 %.4f\n", %atan2 : !t // CHECK: atan2 0.3430
    %powf = math.powf %x, %y : !t
    gpu.printf "powf %.4f\n", %powf : !t // CHECK: powf 0.4393
    %copysign = math.copysign %y, %log : !t
    gpu.printf "copysign %.4f\n", %copysign : !t // CHECK: copysign -1.7500
    %fma = math.fma %x, %y, %y : !t
    gpu.printf "fma %.4f\n", %fma : !t // CHECK: fma 2.8438
    %fpowi = math.fpowi %y, %three : !t, i32
    gpu.printf "fpowi %.4f\n", %fpowi : !t // CHECK: fpowi 5.3594
    %remf = arith.remf %y, %x : !t
    gpu.printf "remf %.4f\n", %remf : !t // CHECK: remf 0.5000
    %maximumf = arith.maximumf %x, %y : !t
    gpu.printf "maximumf %.4f\n", %maximumf : !t // CHECK: maximumf 1.7500
    %minnumf = arith.minnumf %x, %y : !t
    gpu.printf "minnumf %.4f\n", %minnumf : !t // CHECK: minnumf 0.6250
    gpu.return
  }
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 0.625 : !t
  %y = arith.constant 1.75 : !t
  %three = arith.constant 3 : i32
  gpu.launch_func @kernels::@evaluate blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%x : !t, %y : !t, %three : i32)
  return
}
}
