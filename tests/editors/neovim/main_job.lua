-- Record a decision and a dead end, see both, watch the lens follow an edit, and compile both.

local person = require('person')

local RETRY = 'Decision: Retry with the same key'
local REASON = { 'A new key charged twice.', '', '```python', 'key = card.key', '```' }
local ATTEMPT = {
  '',
  'def token_for(tenant):',
  '    cached = getattr(_thread_state, "token", None)',
  '    if cached is None or cached.expires_at < time.monotonic() + 30:',
  '        cached = _thread_state.token = identity.issue(tenant, scopes=["charge"])',
  '    return cached.value',
}

vim.cmd.edit('src/pay.py')
vim.cmd('2Waypost decision')
person.writes('Retry with the same key', REASON)
person.sees(person.lenses, { '2 ' .. RETRY })
assert(person.waypost('list').records[1].body == table.concat(REASON, '\n'))

vim.fn.append(0, { 'import time', '' })
person.sees(person.lens_lines, { 4 })
person.sees(person.lenses, { '4 ' .. RETRY })

vim.fn.append('$', ATTEMPT)
person.says('')
vim.cmd('15,19Waypost deadend Cache tokens per thread')
person.finds(person.last_message, 'needs a reason')
person.writes('', { 'Leaks across tenants.' })
person.finds(person.last_message, 'Recorded the dead end "Cache tokens per thread".')
vim.cmd('14,$delete')
vim.cmd.write()

local text, manifest = require('waypost').context({ query = 'retry keys, and cache tokens' })
assert(text:find('A new key charged twice.', 1, true) and text:find('Leaks across tenants.', 1, true))
assert(#manifest.selected == 2)

vim.cmd('Waypost! context retry')
person.finds(function() return vim.fn.getreg('"') end, 'Retry with the same key')
vim.cmd('Waypost context retry')
person.sees(person.file, 'waypost://repo/context')
person.finds(person.text, 'Retry with the same key')
vim.cmd('Waypost context zebra')
person.finds(person.text, '# Context for zebra\n\nsrc/pay.py')
vim.cmd.normal('Y')
assert(vim.fn.getreg('"') == require('waypost').context({ query = 'zebra', bufnr = vim.fn.bufnr('src/pay.py') }))
vim.cmd.normal('q')

vim.fn.cursor(4, 1)
vim.lsp.codelens.run()
person.finds(person.text, '# ' .. RETRY)
assert(not vim.bo.modifiable)
person.waypost('edit', 'Retry with', '--body', 'It charged thrice.')
person.finds(person.text, 'It charged thrice.')
vim.cmd.edit()
person.finds(person.text, 'It charged thrice.')
person.enters('src/pay.py:4')
person.sees(person.file, 'src/pay.py')
vim.cmd.only()

vim.cmd.edit('src/auth.py')
vim.fn.setline(1, ATTEMPT)
person.sees(person.warnings, { 'Dead end: Cache tokens per thread. Leaks across tenants.' })
vim.fn.cursor(4, 1)
person.says('Allow')
vim.lsp.buf.code_action()
person.finds(person.text, '# waypost: allow cache-tokens-per-thread')
person.sees(person.warnings, {})
