pass helpers "Finds what must run with helper lanes on"

flags Mode { wqm, exact }

solve {
  fact inst.asked  : Mode
  fact block.needs : Mode

  derivative: inst i if i.WQM        => i.inputs.asked += wqm
  effect:     inst i if i.DisableWQM => i.inputs.asked += exact
  operands:   inst i                 => i.inputs.asked += i.asked
  contents:   inst i                 => i.block.needs += i.asked
  backward:   block b                => b.preds.needs += b.needs
}
