-- The inbox as the quickfix list. It stays current while it is the latest list.

local client = require('waypost.client')
local ui = require('waypost.ui')

local M = {}

local function title(root)
  return ('Waypost inbox of %s'):format(vim.fs.basename(root))
end

local function fill(root, action, after)
  client.run('internal.inbox', { root = root }, function(inbox)
    local rows = vim.list_extend(inbox.rows, inbox.duplicates)
    local items = vim.tbl_map(function(row) return ui.entry(root, row) end, rows)
    for _, card in ipairs(inbox.broken) do
      local text = 'This card is broken: ' .. card.reason
      table.insert(items, 1, { filename = vim.fs.joinpath(root, card.path), lnum = card.line, text = text })
    end
    local line = vim.fn.line('.')
    vim.fn.setqflist({}, action, { title = title(root), items = items, context = { waypost = root } })
    after(items, line)
  end)
end

function M.open()
  local root = client.root(0)
  fill(root, ' ', function(items)
    if #items == 0 then
      return vim.notify("Waypost's inbox is empty.")
    end
    vim.cmd.copen()
    vim.b.waypost_root = root
    vim.notify(':Waypost show, changes, edit, verify, reject and retire act on the line.')
  end)
end

local function refresh()
  local context = vim.fn.getqflist({ context = true }).context
  local root = type(context) == 'table' and context.waypost
  if root and root == client.root(0) then
    fill(root, 'r', function(items, line)
      if vim.bo.buftype == 'quickfix' then
        vim.fn.cursor(math.min(line, #items), 1)
      end
    end)
  end
end

function M.setup()
  local group = vim.api.nvim_create_augroup('waypost.inbox', {})
  vim.api.nvim_create_autocmd('User', { group = group, pattern = 'WaypostChanged', callback = refresh })
end

return M
