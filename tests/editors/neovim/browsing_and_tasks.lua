-- Look through the records, pick up a draft, and keep a task.

local person = require('person')

local function task() return person.waypost('resume').task end

local decision = person.waypost('add', 'decision', 'Bill monthly', '--tag', 'billing', '--verified')
local risk = person.waypost('add', 'risk', 'Invoices can repeat', '--verified')
person.waypost('link', risk.id, 'depends-on', decision.id)
vim.cmd.edit('src/pay.py')

vim.cmd('Waypost browse tag')
person.finds(person.text, '## billing (1)\n\n- Bill monthly')
vim.cmd('Waypost browse kind:risk')
person.sees(function() return person.text():find('Bill monthly') end, nil)
person.enters('Invoices can repeat')
person.finds(person.text, '# Risk: Invoices can repeat')
vim.cmd('Waypost graph')
person.finds(person.text, '# Linked records')
vim.cmd.normal('q')

person.says()
vim.cmd('10Waypost knowledge Refunds take a day')
person.finds(person.last_message, ':Waypost drafts has it.')
person.says('Refunds')
vim.cmd('Waypost drafts')
person.writes('', { 'The bank settles at night.' })
person.sees(person.lenses, { '10 Knowledge: Refunds take a day' })

person.says('Fix __init__', 'Half done', 'Add jitter')
vim.cmd('Waypost checkpoint')
person.finds(person.last_message, 'Saved ')
vim.cmd('Waypost task')
person.writes('', { '- [ ] Cap the delay' })
vim.cmd('Waypost resume')
person.finds(person.text, '# Fix `__init__`')
person.enters('Cap the delay')
person.sees(function() return task().done end, { 'Cap the delay' })
vim.cmd('Waypost task close')
person.finds(person.text, '# No open task')
