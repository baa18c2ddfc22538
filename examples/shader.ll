; A pixel shader. It samples a texture, discards the pixel if it is too transparent, and stores its opacity in a
; buffer. The sample needs helper lanes for its derivatives, and the store must not see them.
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @cutout(<8 x i32> inreg %texture, <4 x i32> inreg %sampler, ptr addrspace(8) inreg %opacity,
                              float %u, float %v) #0 {
entry:
  %tiled = fmul float %u, 4.0
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32(i32 9, float %tiled, float %v,
                                <8 x i32> %texture, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %grey = extractelement <2 x float> %texel, i32 0
  %alpha = extractelement <2 x float> %texel, i32 1
  %opaque = fcmp oge float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %opaque)
  call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %alpha, ptr addrspace(8) %opacity, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %grey, float %grey, float %grey, float %alpha, i1 true, i1 true)
  ret void
}

attributes #0 = { "target-cpu"="gfx1030" }
