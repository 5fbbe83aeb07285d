-- The server's pages, in one read-only split that stays current. <CR> acts on the cursor's line.

local ui = require('waypost.ui')

local M = {}

local MARKS = vim.api.nvim_create_namespace('waypost.pages')

local function client() return require('waypost.client') end

--- The line's link, the buttons of its section, and those of the whole page.
local function offers_here()
  local line, page = vim.fn.line('.'), vim.b.waypost_page
  local found = {}
  for index, offer in ipairs(page and page.offers or {}) do
    if offer.first <= line and line <= offer.last then
      table.insert(found, vim.tbl_extend('force', offer, { index = index }))
    end
  end
  table.sort(found, function(a, b) return a.first > b.first or (a.first == b.first and a.index < b.index) end)
  return found
end

local function choose()
  local label = function(offer) return offer.label end
  ui.pick('Waypost', offers_here(), label, 'There is nothing to do on this line.', client().run_offer)
end

local function follow()
  local nearest = offers_here()[1]
  if nearest and nearest.isLink then
    return client().run_offer(nearest)
  end
  choose()
end

local function mark(bufnr, offers)
  vim.api.nvim_buf_clear_namespace(bufnr, MARKS, 0, -1)
  local buttons = {}
  for _, offer in ipairs(offers) do
    local row = offer.first - 1
    if offer.isLink then
      local style = { end_row = row + 1, hl_group = 'Underlined', strict = false }
      vim.api.nvim_buf_set_extmark(bufnr, MARKS, row, 2, style)
    else
      buttons[row] = (buttons[row] and buttons[row] .. ' · ' or '<CR> ') .. offer.label
    end
  end
  for row, labels in pairs(buttons) do
    vim.api.nvim_buf_set_extmark(bufnr, MARKS, row, 0, { virt_lines = { { { labels, 'LspCodeLens' } } } })
  end
end

local function draw(bufnr, page)
  local views = vim.tbl_map(function(window)
    return { window, vim.api.nvim_win_call(window, vim.fn.winsaveview) }
  end, vim.fn.win_findbuf(bufnr))
  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, vim.split(page.markdown, '\n'))
  vim.bo[bufnr].modifiable = false
  vim.b[bufnr].waypost_page = page
  mark(bufnr, page.offers)
  if page.copy ~= '' then
    local hint = { virt_lines = { { { 'Y copies it for an agent', 'LspCodeLens' } } } }
    vim.api.nvim_buf_set_extmark(bufnr, MARKS, 0, 0, hint)
  end
  for _, view in ipairs(views) do
    vim.api.nvim_win_call(view[1], function() vim.fn.winrestview(view[2]) end)
  end
end

local function refresh(bufnr)
  local address = vim.b[bufnr].waypost_page.address
  client().request(bufnr, 'internal.page', address, function(reason, page)
    if vim.api.nvim_buf_is_valid(bufnr) then
      draw(bufnr, page or { address = address, markdown = reason, offers = {}, copy = '' })
    end
  end)
end

function M.copy(text)
  vim.fn.setreg('"', text)
  if vim.fn.has('clipboard') == 1 then
    vim.fn.setreg('+', text)
  end
  vim.notify(('Copied %d characters.'):format(vim.fn.strchars(text)))
end

--- Answers `waypost/page`.
function M.show(root, page)
  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.b[vim.api.nvim_win_get_buf(window)].waypost_page
  end)
  local bufnr = ui.scratch(root, {}, 'markdown')
  if window then
    vim.api.nvim_win_set_buf(window, bufnr)
    vim.api.nvim_set_current_win(window)
  else
    ui.split(bufnr)
  end
  draw(bufnr, page)
  local name = ('waypost://%s/%s'):format(vim.fs.basename(root), page.address.page)
  pcall(vim.api.nvim_buf_set_name, bufnr, name) -- another tab may have that name
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  vim.wo[0][0].conceallevel, vim.wo[0][0].concealcursor = 2, 'n'
  pcall(vim.treesitter.start, bufnr)
  vim.keymap.set('n', '<CR>', follow, { buffer = bufnr, desc = 'Follow the link, or list the actions' })
  vim.keymap.set('n', 'gra', choose, { buffer = bufnr, desc = 'List the actions' })
  if page.copy ~= '' or page.address.page == 'context' then
    local copy = function() M.copy(vim.b.waypost_page.copy) end
    vim.keymap.set('n', 'Y', copy, { buffer = bufnr, desc = 'Copy the context' })
  end
  vim.api.nvim_create_autocmd('BufReadCmd', { buffer = bufnr, callback = function() refresh(bufnr) end })
end

function M.refresh_all(root)
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[bufnr].waypost_page and vim.b[bufnr].waypost_root == root then
      refresh(bufnr)
    end
  end
end

--- The record under the cursor in a page, the inbox or a diff, or that the buffer is the card of.
function M.record_at_cursor()
  if vim.bo.buftype == 'quickfix' then
    local data = (vim.fn.getqflist()[vim.fn.line('.')] or {}).user_data
    return type(data) == 'table' and data.waypost or nil
  end
  local page = vim.b.waypost_page
  if page and page.address.page == 'record' then
    return page.address.id
  end
  local about = vim.iter(offers_here()):find(function(offer) return offer.arguments[1].id end)
  local card = vim.fs.normalize(vim.api.nvim_buf_get_name(0)):match('/%.waypost/cards/([^/]+)%.md$')
  return about and about.arguments[1].id or card or vim.t.waypost_record
end

return M
