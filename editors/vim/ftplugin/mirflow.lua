-- Neovim starts one language server for all specs. Vim does not read this file.
local command = vim.g.mirflow_command or { 'mirflow', '-lsp' }
if #command == 0 or vim.bo.buftype ~= '' then
  return
end
if vim.fn.executable(command[1]) == 0 then
  vim.notify_once(command[1] .. ' is not on the PATH, so specs are only highlighted', vim.log.levels.WARN)
  return
end

local config = { name = 'mirflow', cmd = command }
if vim.lsp.start then
  vim.lsp.start(config, { reuse_client = function(client) return client.name == config.name end })
else -- before Neovim 0.8
  if not vim.lsp.get_client_by_id(vim.g.mirflow_client or 0) then
    vim.g.mirflow_client = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(0, vim.g.mirflow_client)
end

vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
for keys, action in pairs({ K = vim.lsp.buf.hover, gd = vim.lsp.buf.definition }) do
  if vim.fn.maparg(keys, 'n') == '' then
    vim.keymap.set('n', keys, action, { buffer = true })
  end
end
