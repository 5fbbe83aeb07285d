-- What the person sees: questions, messages, pages and lists of records.

local M = {}

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

local function present(value)
  return value ~= vim.NIL and value or nil
end

function M.message(params)
  vim.notify(params.message, LEVELS[params.type] or vim.log.levels.INFO)
end

--- Answers `waypost/prompt`. Neovim runs a server's request in a coroutine.
function M.prompt(params)
  local waiting = coroutine.running()
  local answer = vim.schedule_wrap(function(said) coroutine.resume(waiting, said) end)
  vim.schedule(function()
    if params.choices then
      vim.ui.select(params.choices, { prompt = params.message, kind = 'waypost' }, answer)
    else
      vim.ui.input({ prompt = params.message .. ' ' }, answer)
    end
  end)
  return coroutine.yield() or vim.NIL
end

--- Read-only Markdown in a split, which the next page reuses.
function M.page(root, name, lines)
  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.startswith(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window)), 'waypost://')
  end)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, lines)
  vim.b[bufnr].waypost_root = root
  if window then
    vim.api.nvim_win_set_buf(window, bufnr)
    vim.api.nvim_set_current_win(window)
  else
    vim.api.nvim_open_win(bufnr, true, { split = 'below' })
  end
  pcall(vim.api.nvim_buf_set_name, bufnr, 'waypost://' .. name) -- another tab may have that name
  vim.bo[bufnr].modeline, vim.bo[bufnr].modifiable = false, false
  vim.bo[bufnr].bufhidden, vim.bo[bufnr].filetype = 'wipe', 'markdown'
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = bufnr, desc = 'Close this page' })
end

--- Answers `window/showDocument`: a card opens to be edited, and anything else as a page.
function M.document(root, params)
  local file = vim.uri_to_fname(params.uri)
  if vim.fs.relpath(vim.uv.fs_realpath(root) or root, file) then
    vim.lsp.util.show_document({ uri = params.uri, range = params.selection }, 'utf-8')
  else
    M.page(root, vim.fn.fnamemodify(file, ':t:r'), vim.fn.readfile(file))
  end
  return { success = true }
end

function M.headline(record)
  local kind = record.kind == 'deadend' and 'Dead end' or record.kind:gsub('^%l', string.upper)
  return kind .. ': ' .. record.title
end

--- Let the person pick one of the records.
function M.pick(prompt, records, when_empty, use)
  if #records == 0 then
    return vim.notify(when_empty)
  end
  local function label(record)
    return M.headline(record) .. (#record.needs_review > 0 and ' (needs review)' or '')
  end
  vim.ui.select(records, { prompt = prompt, kind = 'waypost', format_item = label }, function(record)
    if record then
      use(record)
    end
  end)
end

--- A quickfix entry at the record's code; failing that, at its card.
function M.entry(root, record)
  local pin = vim.iter(record.pins):find(function(pin) return present(pin.path) end)
  local path = pin and pin.path or present(record.file)
  return {
    filename = path and vim.fs.joinpath(root, path),
    lnum = path and (pin and present(pin.start) or 1),
    text = ('%s (%s)'):format(M.headline(record), table.concat(record.reasons, '; ')),
    user_data = { waypost = record.id },
  }
end

--- The record under the cursor in the inbox, or that the buffer is the card or the page of.
function M.record_at_cursor()
  if vim.bo.buftype == 'quickfix' then
    local data = (vim.fn.getqflist()[vim.fn.line('.')] or {}).user_data
    return type(data) == 'table' and data.waypost or nil
  end
  local card = vim.fs.normalize(vim.api.nvim_buf_get_name(0)):match('/%.waypost/cards/([^/]+)%.md$')
  local facts = vim.b.waypost_root and vim.fn.search('^- Id: `', 'cnW') or 0
  return card or vim.fn.getline(facts):match('^%- Id: `(.-)`')
end

return M
