-- Someone at the keyboard: sets the plugin up, answers its questions and looks at the screen.

local M = { answers = {}, told = {} }

vim.g.loaded_python3_provider = 0
vim.opt.runtimepath:append(vim.env.PLUGIN)
require('waypost').setup({})

function vim.notify(message) table.insert(M.told, message) end

function vim.ui.input(_, use) use(table.remove(M.answers, 1)) end

function vim.ui.select(items, opts, use)
  local said, label = table.remove(M.answers, 1), opts.format_item or tostring
  local labels = vim.tbl_map(label, items)
  for index, item in ipairs(items) do
    if said and labels[index]:find(said, 1, true) then
      return use(item, index)
    end
  end
  table.insert(M.told, ('No %s among %s'):format(said, vim.inspect(labels)))
  use(nil)
end

function M.says(...) M.answers = { ... } end

--- Wait until `look()` gives that.
function M.sees(look, expected)
  if not vim.wait(60000, function() return vim.deep_equal(look(), expected) end, 50) then
    error(vim.inspect({ expected = expected, saw = look(), told = M.told }), 2)
  end
end

function M.finds(look, part)
  M.sees(function() return look():find(part, 1, true) and part or look() end, part)
end

function M.text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') end

function M.last_message() return M.told[#M.told] or '' end

function M.file() return vim.fn.expand('%:.') end

--- Fill in the draft that opens, at its cursor and at its end; save it, and close it.
function M.writes(text, lines)
  M.finds(M.file, 'drafts/')
  vim.cmd.stopinsert()
  vim.fn.setline('.', vim.fn.getline('.') .. text)
  vim.fn.append('$', lines or {})
  vim.cmd('write | close')
end

--- Press <CR> on the line that has this text.
function M.enters(text)
  M.finds(M.text, text)
  vim.fn.cursor(1, 1)
  vim.fn.search('\\V' .. text, 'c')
  vim.cmd.normal(vim.keycode('<CR>'))
end

--- The lenses as they are drawn, each with its line.
function M.lenses()
  vim.cmd('redraw!')
  local drawn = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    local chunks = mark[4].virt_lines and mark[4].virt_lines[1] or mark[4].virt_text or {}
    for _, chunk in ipairs(chunks) do
      if chunk[2] == 'LspCodeLens' then
        table.insert(drawn, ('%d %s'):format(mark[2] + 1, chunk[1]))
      end
    end
  end
  return drawn
end

--- The lines that the server last gave. A drawn lens moves with an edit by itself; these do not.
function M.lens_lines()
  local lenses = vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0)
  return vim.tbl_map(function(item) return (item.lens or item).range.start.line + 1 end, lenses)
end

function M.warnings()
  local found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
  return vim.tbl_map(function(diagnostic) return diagnostic.message end, found)
end

--- Run the command line, as in another terminal.
function M.waypost(...)
  local done = vim.system(vim.list_extend({ 'waypost', ... }, { '--json' })):wait()
  assert(done.code == 0, done.stdout)
  return vim.json.decode(done.stdout)
end

return M
