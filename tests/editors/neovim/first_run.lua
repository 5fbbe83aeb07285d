-- Nothing starts until the project has `.waypost/`; then even a file of no known type is served.

local person = require('person')

local function health()
  vim.cmd('checkhealth waypost')
  person.finds(person.text, 'Waypost')
  local report = person.text()
  vim.cmd.bwipeout()
  return report
end

vim.cmd.edit('notes.unknown')
vim.cmd('Waypost why')
person.finds(person.last_message, 'Run :Waypost init')
assert(health():find('Not attached'))
assert(#vim.lsp.get_clients() == 0)

local completed = vim.fn.getcompletion('Waypost re', 'cmdline')
assert(vim.deep_equal(completed, { 'reject', 'resume', 'retire', 'review' }))
vim.cmd('Waypost wat')
person.finds(person.last_message, 'Use one of agent, browse')

vim.cmd('Waypost init')
person.finds(person.text, '.waypost')
vim.cmd.normal('q')
person.says('knowledge')
vim.cmd('Waypost')
person.writes('It has one line')
person.sees(person.lenses, { '1 Knowledge: It has one line' })
assert(health():find('1 verified'))

vim.cmd.help(':Waypost')
assert(vim.fn.expand('%:t') == 'waypost.txt')

require('waypost').setup({ cmd = { 'no-such-waypost', 'lsp' } })
assert(health():find('does not run'))
