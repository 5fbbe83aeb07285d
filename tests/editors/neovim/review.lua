-- Go through the inbox, keep a changed decision true, and take a verdict back.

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
person.finds(person.last_message, ':Waypost undo takes it back.')
vim.cmd('Waypost undo')
person.sees(inbox, { MOON })
vim.cmd('Waypost edit')
person.writes('So they say.')
person.sees(function() return person.waypost('show', 'moon is cheese').body end, 'So they say.')
vim.cmd.cclose()
person.sees(person.lenses, { RETRY })

vim.cmd('3s/card.idempotency_key/new_token()/ | 5s/key=key/token=1/ | 3s/key/token/')
vim.cmd.write()
person.sees(person.lenses, { '2 Needs review · Decision: Retry with the same key' })
vim.fn.cursor(2, 1)
vim.lsp.codelens.run()
person.says('See what changed')
person.enters('# Decision')
person.sees(function() return vim.wo.diff end, true)
person.finds(person.text, 'key = card.idempotency_key')
vim.cmd('Waypost verify')
person.finds(person.last_message, 'Confirmed the decision')
vim.cmd.normal('q')
person.sees(function() return person.text():find('Needs review') end, nil)
vim.cmd.normal('q')
person.sees(person.lenses, { RETRY })

local id = person.waypost('list', '--kind', 'decision').records[1].id
vim.cmd('10Waypost move ' .. id)
person.sees(person.lenses, { '10 Decision: Retry with the same key' })
vim.cmd('11Waypost why')
person.finds(person.text, '## Decision: Retry with the same key')
person.says('as knowledge')
person.enters('### Add payments')
person.finds(person.text, '## Knowledge: Add payments')
vim.cmd.normal('q')

person.says('Retry', 'The gateway changed.')
vim.cmd('Waypost search retr')
person.sees(person.file, 'waypost://repo/record')
vim.cmd('Waypost retire')
person.finds(person.text, 'Retired: The gateway changed.')
