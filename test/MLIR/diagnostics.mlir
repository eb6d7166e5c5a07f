// RUN: %gpu-to-cpu %s --split-input-file --verify-diagnostics

gpu.module @kernels {
  gpu.func @kernel(%out: memref<index>) kernel {
    // expected-error @below {{'gpu.cluster_id' is not supported on the CPU}}
    %id = gpu.cluster_id x
    memref.store %id, %out[] : memref<index>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @kernel(%some: i1, %x: f32, %out: memref<f32>) kernel {
    scf.if %some {
      // expected-error @below {{'gpu.all_reduce' needs the whole workgroup}}
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
      memref.store %sum, %out[] : memref<f32>
    }
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @kernel(%n: index) kernel {
    // expected-error @below {{of workgroup memory must be in a kernel and have a static shape}}
    %tile = memref.alloc(%n) : memref<?xindex, #gpu.address_space<workgroup>>
    %x = memref.load %tile[%n] : memref<?xindex, #gpu.address_space<workgroup>>
    gpu.printf "%ld", %x : index
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @kernel(%i: index, %j: index) kernel {
    // expected-error @below {{'tensor.from_elements' cannot be lowered for the CPU}}
    %pair = tensor.from_elements %i, %j : tensor<2xindex>
    // expected-error @below {{'tensor.extract' cannot be lowered for the CPU}}
    %x = tensor.extract %pair[%i] : tensor<2xindex>
    gpu.printf "%ld", %x : index
    gpu.return
  }
}

// -----

gpu.module @kernels {
  // expected-error @below {{undefined function 'missing'}}
  func.func private @missing()
  gpu.func @kernel() kernel {
    func.call @missing() : () -> ()
    gpu.return
  }
}

// -----

module attributes {gpu.container_module} {
gpu.module @kernels {
  gpu.func @kernel() kernel {
    gpu.barrier
    gpu.return
  }
}
func.func @main(%n: index) {
  // expected-error @below {{a launch cannot have clusters on the CPU}}
  gpu.launch_func @kernels::@kernel clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}
}

// -----

gpu.module @kernels {
  gpu.func @kernel(%x: i32) kernel {
    // expected-error @below {{'vector.print' is for the host}}
    vector.print %x : i32
    gpu.return
  }
}
