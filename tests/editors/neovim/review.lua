-- Go through the inbox, keep a changed decision true, search, and pick the task up again.

local person = require('person')

local RETRY = '2 Decision: Retry with the same key'

local function inbox()
  return vim.tbl_map(function(item) return item.lnum .. ' ' .. item.text end, vim.fn.getqflist())
end

person.waypost('add', 'decision', 'Retry with the same key', '--at', 'src/pay.py::Gateway.charge')
person.waypost('add', 'knowledge', 'The moon is cheese')
vim.cmd.edit('src/pay.py')
vim.cmd('Waypost review')
local MOON = '0 Knowledge: The moon is cheese (not yet verified)'
person.sees(inbox, { RETRY .. ' (not yet verified)', MOON })
vim.cmd('Waypost verify')
person.sees(inbox, { MOON })
vim.cmd('Waypost reject')
person.sees(inbox, {})
vim.cmd.cclose()
person.sees(person.lenses, { RETRY })

vim.cmd('4s/3/30/')
vim.cmd.write()
person.sees(person.lenses, { RETRY .. ' · needs review' })
vim.fn.cursor(2, 1)
person.says('See what changed')
vim.lsp.codelens.run()
person.finds(person.text, '+        for attempt in range(30):')
vim.cmd('Waypost verify')
person.finds(person.last_message, 'Verified the decision')
vim.cmd.normal('q')
person.sees(person.lenses, { RETRY })

local id = person.waypost('list', '--kind', 'decision').records[1].id
vim.cmd('10Waypost move ' .. id)
person.sees(person.lenses, { '10 Decision: Retry with the same key' })
vim.cmd('11Waypost why')
person.finds(person.text, '## Decision: Retry with the same key')
vim.cmd.normal('q')

person.says('Retry')
vim.cmd('Waypost search retries')
person.finds(person.file, id)
vim.cmd('Waypost retire')
person.finds(person.last_message, 'Retired the decision')

vim.cmd('Waypost checkpoint Fix the retries')
person.finds(person.last_message, 'Saved the task')
person.told = {}
person.says('Half done')
vim.cmd('Waypost checkpoint')
person.finds(person.last_message, 'Saved the task')
vim.cmd('Waypost resume')
person.finds(person.text, '# Fix the retries')
person.finds(person.text, '- Half done')
