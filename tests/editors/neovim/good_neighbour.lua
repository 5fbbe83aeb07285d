-- Beside another server, Waypost takes over nothing.

local person = require('person')

local asked = {}

local function other_server()
  local capabilities = { codeLensProvider = {}, definitionProvider = true }
  return {
    request = function(method, _, reply)
      asked[method] = true
      reply(nil, method == 'initialize' and { capabilities = capabilities } or {})
      return true, 1
    end,
    notify = function() return true end,
    is_closing = function() return false end,
    terminate = function() end,
  }
end

local record = person.waypost('add', 'risk', 'Slow', '--at', 'src/pay.py:10', '--verified')
vim.cmd.edit('src/pay.py')
local omnifunc = vim.bo.omnifunc
vim.lsp.start({ name = 'other', cmd = other_server })

person.sees(person.lenses, { '10 Risk: Slow' })
assert(#vim.lsp.get_clients({ bufnr = 0 }) == 2)
assert(not asked['textDocument/codeLens'], "the other server's lenses were turned on")
assert(vim.bo.omnifunc == omnifunc)
assert(#vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/definition' }) == 1)

vim.cmd.edit(record.file)
person.sees(function() return vim.bo.omnifunc end, 'v:lua.vim.lsp.omnifunc')

vim.cmd.buffer('src/pay.py')
person.waypost('edit', record.id, '--title', 'Very slow')
person.sees(person.lenses, { '10 Risk: Very slow' })
