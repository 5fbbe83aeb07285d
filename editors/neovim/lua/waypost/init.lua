-- Waypost for Neovim 0.11 and later. See `:help waypost`.

local M = {}

--- Attach to files in projects that have `.waypost/`, and define `:Waypost`.
---@param opts? { cmd?: string[] }
function M.setup(opts)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('Waypost needs Neovim 0.11 or later.', vim.log.levels.ERROR)
  end
  require('waypost.client').setup(opts or {})
  require('waypost.commands').setup()
end

--- Compiled context for an agent: its text, and the whole manifest.
--- Without a callback it waits for the answer. On failure it gives nil and the reason.
---@param opts? { query?: string, bufnr?: integer, lines?: integer[], max_chars?: integer }
---@param callback? fun(text: string?, manifest_or_reason: table|string)
---@return string? text
---@return table|string|nil manifest_or_reason
function M.context(opts, callback)
  opts = opts or {}
  local client = require('waypost.client')
  local given = client.place(opts.bufnr or 0, opts.lines)
  given.query, given.maxChars = opts.query, opts.max_chars
  local answer
  client.request(opts.bufnr or 0, 'compileContext', given, function(reason, manifest)
    answer = { text = manifest and manifest.text, more = manifest or reason }
    if callback then
      callback(answer.text, answer.more)
    end
  end)
  if callback then
    return
  end
  if vim.wait(30000, function() return answer ~= nil end, 5) then
    return answer.text, answer.more
  end
  return nil, 'Waypost did not answer within 30 seconds.'
end

return M
