pass stack

rewrite {
  narrow: `{d} = BUFFER_LOAD_DWORD_OFFEN {address}, {resource}, {base}, {offset}, {policy}, {swizzle}`
    => `{d} = BUFFER_LOAD_USHORT_OFFEN {address}, {resource}, {base}, {offset}, {policy}, {swizzle}`
  fold: operand o with `{o} = V_MOV_B32_e32 {slot}` if not o.def and slot.is_frame_index => set o = slot
}
