-- What the person sees outside pages: questions, messages, drafts, diffs and lists of records.

local M = { offers = {} } -- of the last message that had any

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }
-- A message has no buttons, so it names the command for what it offers.
local HINTS = {
  ['waypost.internal.undo'] = ':Waypost undo takes it back.',
  ['waypost.internal.openDraft'] = ':Waypost drafts has it.',
}

local function present(value)
  return value ~= vim.NIL and value or nil
end

--- The text, with its project's name where several are open.
function M.naming(root, text)
  local several = #vim.lsp.get_clients({ name = 'waypost' }) > 1
  return several and ('%s: %s'):format(vim.fs.basename(root), text) or text
end

function M.message(params)
  vim.notify(params.message, LEVELS[params.type] or vim.log.levels.INFO)
end

function M.offer(params)
  M.offers = params.offers
  local labels = vim.iter(params.offers):map(function(offer) return offer.label end):join(' · ')
  local hint = HINTS[params.offers[1].command] or (':Waypost next offers: %s.'):format(labels)
  M.message({ message = ('%s %s'):format(params.message, hint), type = params.type })
end

--- Asks for a line. If Neovim's own prompt is left with <Esc>, the answer is what was typed.
local function ask(prompt, default, use)
  local typed = ''
  local watch = vim.api.nvim_create_autocmd('CmdlineLeave', {
    pattern = '@',
    callback = function() typed = vim.fn.getcmdline() end,
  })
  vim.ui.input({ prompt = prompt .. ' ', default = default }, function(said)
    pcall(vim.api.nvim_del_autocmd, watch)
    use(said or { typed = typed })
  end)
end

--- Answers `waypost/prompt`. Neovim runs a server's request in a coroutine.
function M.prompt(root, params)
  local waiting, question = coroutine.running(), M.naming(root, params.message)
  local answer = vim.schedule_wrap(function(said) coroutine.resume(waiting, said) end)
  vim.schedule(function()
    if params.choices then
      vim.ui.select(params.choices, { prompt = question, kind = 'waypost' }, answer)
    else
      ask(question, params.value, answer)
    end
  end)
  return coroutine.yield() or vim.NIL
end

--- The window with the code that the person works on, even from a page, a draft or the inbox.
function M.code_window()
  local windows = { vim.fn.win_getid(), vim.fn.win_getid(vim.fn.winnr('#')) }
  return vim.iter(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))):find(function(window)
    local bufnr = window ~= 0 and vim.api.nvim_win_get_buf(window)
    return bufnr and vim.bo[bufnr].buftype == '' and not vim.b[bufnr].waypost_root
  end)
end

--- Opens a buffer beside the code where there is room, and else below it.
function M.split(bufnr)
  local is_wide = vim.api.nvim_win_get_width(0) >= 160
  vim.api.nvim_open_win(bufnr, true, { split = is_wide and 'right' or 'below' })
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
end

--- Answers `window/showDocument`.
function M.document(params)
  local window = M.code_window()
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd.new()
  end
  vim.lsp.util.show_document({ uri = params.uri, range = params.selection }, 'utf-8')
  return { success = true }
end

function M.draft(root, params)
  local bufnr = vim.uri_to_bufnr(params.uri)
  vim.b[bufnr].waypost_root = root
  if vim.fn.win_gotoid(vim.fn.bufwinid(bufnr)) == 0 then
    M.split(bufnr)
    vim.cmd.checktime(bufnr)
    -- The file goes once its text is stored, and a hidden buffer would outlast it.
    vim.bo[bufnr].bufhidden = 'wipe'
  end
  vim.fn.cursor(params.line, vim.v.maxcol)
  vim.cmd('startinsert!')
end

--- A read-only buffer that goes with its window.
function M.scratch(root, lines, filetype)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, lines)
  vim.b[bufnr].waypost_root = root
  vim.bo[bufnr].modeline, vim.bo[bufnr].modifiable = false, false
  vim.bo[bufnr].bufhidden, vim.bo[bufnr].filetype = 'wipe', filetype or ''
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = bufnr, desc = 'Close this page' })
  return bufnr
end

--- Answers `waypost/changes`: a tab for each pin, from the verified code to the real file.
function M.changes(root, params)
  for _, change in ipairs(params.changes) do
    local lines = vim.split((change.before:gsub('\n$', '')), '\n')
    local before = M.scratch(root, lines, vim.filetype.match({ filename = change.path }))
    local now = present(change.uri) and vim.uri_to_bufnr(change.uri) or M.scratch(root, {})
    pcall(vim.api.nvim_buf_set_name, before, ('waypost://as verified/%s'):format(change.path))
    vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = before, desc = 'Close this diff' })
    vim.cmd('tab sbuffer ' .. now)
    vim.cmd.diffthis()
    vim.api.nvim_open_win(before, true, { split = 'left' })
    vim.cmd.diffthis()
    vim.fn.cursor(change.line, 1)
    vim.t.waypost_record = params.id
  end
end

function M.headline(row)
  local standing = row.caption:match(' · (.*)')
  return ('%s: %s'):format(row.label, row.title) .. (standing and (' (%s)'):format(standing) or '')
end

--- Let the person pick one of the items.
function M.pick(prompt, items, label, when_empty, use)
  if #items == 0 then
    return vim.notify(when_empty)
  end
  vim.ui.select(items, { prompt = prompt, kind = 'waypost', format_item = label }, function(item)
    if item then
      use(item)
    end
  end)
end

--- A quickfix entry at the record's code; failing that, at its card.
function M.entry(root, row)
  local path = present(row.path)
  local minor = row.priority == 'low' and 'minor change: ' or ''
  return {
    filename = path and vim.fs.joinpath(root, path),
    lnum = path and row.line,
    text = ('%s: %s (%s%s)'):format(row.label, row.title, minor, table.concat(row.reasons, '; ')),
    user_data = { waypost = row.id },
  }
end

return M
