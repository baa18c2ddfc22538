-- Does in Neovim what a user would, through the editor's own client.
local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 5), 'no ' .. what)
end

local function edit(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd('edit ' .. name)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'cW') > 0, pattern)
end

local function expect_highlight(pattern, group)
  go_to(pattern)
  local found = vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), true), 'name')
  assert(found == group, pattern .. ' is highlighted as "' .. found .. '"')
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), 'mx', false)
end

local function some_window_shows(text)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
    if table.concat(lines, '\n'):find(text, 1, true) then return true end
  end
end

local function run()
  edit('package.spec', { 'Name: package', '%description', 'import this' })
  assert(vim.bo.filetype == 'spec', "RPM's file is " .. vim.bo.filetype)
  vim.cmd('edit new.spec')
  assert(vim.bo.filetype == 'mirflow', 'a new file is ' .. vim.bo.filetype)

  edit('my.spec', {
    'import machine',
    'state reg.age : min 0..3',
    'rewrite all {',
    '  must fold: `{d} = S_AND_B@ {a}, $exec@` as i if i.opcod => print "é😀 {is_full_copy(i)} {d} {a}"',
    '}',
    'test "an and" gfx1100 {',
    '- %1 = S_AND_B32 %0, -1 ; set',
    '  ! warning: if "so',
    '+ %1 = COPY %0',
    '}',
    'def after_test = argmax(b in func.blocks: b.number)',
  })
  expect_highlight('state', 'mirflowDeclaration')
  expect_highlight('fold', 'mirflowLabel')
  expect_highlight('S_AND_B@', 'mirflowOpcode')
  expect_highlight('$exec', 'mirflowRegister')
  expect_highlight('^test', 'mirflowDeclaration')
  expect_highlight('an and', 'mirflowString')
  expect_highlight('^-', 'mirflowRemoved')
  expect_highlight('%0', 'mirflowVirtual')
  expect_highlight('set', 'mirflowRemark')
  expect_highlight('if "so', 'mirflowReport')
  expect_highlight('argmax', 'mirflowQuantifier')

  wait_for('diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
  assert(vim.diagnostic.get(0)[1].message:find("did you mean 'opcode'"))
  go_to('opcod\\zs ')
  press('ie<Esc>')
  wait_for('end of the diagnostic', function() return #vim.diagnostic.get(0) == 0 end)

  go_to('S_AND_B@')
  press('K')
  wait_for('hover', function() return some_window_shows('implicit-def $scc') end)

  vim.api.nvim_buf_set_lines(0, -1, -1, false, { 'def unfinished(b: block) = any(s in b.su' })
  local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 11, character = 40 } }
  local _, reply = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', place, 60000))
  assert(vim.tbl_contains(vim.tbl_map(function(item) return item.label end, reply.result.items), 'succs'))
  assert(vim.bo.omnifunc:find('lsp'))

  vim.cmd('set hidden')
  go_to('is_full_copy')
  press('gd')
  wait_for('jump', function() return vim.fn.expand('%:t') == 'machine.spec' end)
  assert(vim.fn.getline('.'):find('^def is_full_copy'))
end

local is_well, problem = pcall(run)
io.stdout:write(is_well and 'all is well\n' or tostring(problem) .. '\n')
vim.cmd(is_well and 'qall!' or 'cquit')
