-- Starts `waypost lsp` for a project, and talks to it.

local lenses = require('waypost.lenses')
local pages = require('waypost.pages')
local ui = require('waypost.ui')

local M = { cmd = { 'waypost', 'lsp' } }

local CARDS_ONLY = { ['textDocument/completion'] = true, ['textDocument/definition'] = true }

--- The buffer's file, or nil if it has none. A draft has none: the server watches it on disk.
local function file_of(bufnr)
  if vim.b[bufnr].waypost_root then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(bufnr)
  return vim.bo[bufnr].buftype == '' and name ~= '' and not name:find('^%a[%w+.-]+://') and name or nil
end

--- The folder that is, or would be, the buffer's project. And whether it has `.waypost/`.
function M.root(bufnr)
  local start = vim.b[bufnr].waypost_root or file_of(bufnr) or vim.fn.getcwd()
  local root = vim.fs.root(start, '.git') or vim.fs.root(start, '.waypost') or vim.fn.getcwd()
  local inside = vim.fs.relpath(root, start) ~= nil
  return root, inside and vim.fn.isdirectory(vim.fs.joinpath(root, '.waypost')) == 1
end

--- Otherwise Neovim would give 'omnifunc' and 'tagfunc' to Waypost in every file.
local function limit_to_cards(client)
  local supports = client.supports_method
  function client:supports_method(method, bufnr)
    if CARDS_ONLY[method] then
      local name = vim.api.nvim_buf_get_name(type(bufnr) == 'number' and bufnr or 0)
      return vim.fs.normalize(name):find('/.waypost/cards/', 1, true) ~= nil
    end
    return supports(self, method, bufnr)
  end
end

--- The server that opened a draft watches it on disk. One that took its place has to be told.
local function store_after_a_restart(bufnr, client_id)
  vim.api.nvim_create_autocmd('BufWritePost', {
    buffer = bufnr,
    callback = function()
      local client = vim.lsp.get_client_by_id(client_id)
      if not client or client:is_stopped() then
        M.run('internal.storeDraft', { uri = vim.uri_from_bufnr(bufnr) })
        return true
      end
    end,
  })
end

local function config(root)
  return {
    name = 'waypost',
    cmd = M.cmd,
    root_dir = root,
    init_options = { prompts = true, notifications = true, pages = true },
    capabilities = lenses.capabilities,
    on_init = limit_to_cards,
    on_attach = lenses.attach,
    handlers = vim.tbl_extend('error', lenses.handlers, {
      ['waypost/prompt'] = function(_, params) return ui.prompt(root, params) end,
      ['waypost/page'] = function(_, page) pages.show(root, page) end,
      ['waypost/draft'] = function(_, params, context)
        ui.draft(root, params)
        store_after_a_restart(vim.uri_to_bufnr(params.uri), context.client_id)
      end,
      ['waypost/changes'] = function(_, params) ui.changes(root, params) end,
      ['waypost/offer'] = function(_, params) ui.offer(params) end,
      ['waypost/changed'] = function(_, params)
        pages.refresh_all(root)
        vim.api.nvim_exec_autocmds('User', { pattern = 'WaypostChanged', data = params })
      end,
      ['window/showDocument'] = function(_, params) return ui.document(params) end,
      ['window/showMessage'] = function(_, params) ui.message(params) end,
    }),
  }
end

local function missing()
  return vim.fn.executable(M.cmd[1]) == 0
    and ('Waypost cannot find `%s`. See :checkhealth waypost.'):format(M.cmd[1])
end

--- The project's client. A buffer that is one of its files is attached to it.
local function start(bufnr, root, is_elsewhere)
  local attach = not is_elsewhere and file_of(bufnr) ~= nil
  local id = vim.lsp.start(config(root), { bufnr = bufnr, attach = attach })
  return id and vim.lsp.get_client_by_id(id)
end

function M.attach(bufnr)
  if not (vim.api.nvim_buf_is_loaded(bufnr) and file_of(bufnr)) then
    return
  end
  local root, initialized = M.root(bufnr)
  if initialized and missing() then
    vim.notify_once(missing(), vim.log.levels.WARN)
  elseif initialized then
    start(bufnr, root)
  end
end

function M.attach_all()
  vim.iter(vim.api.nvim_list_bufs()):each(M.attach)
end

function M.setup(opts)
  M.cmd = opts.cmd or M.cmd
  -- Not `vim.lsp.enable`: it passes over files whose type Neovim does not know.
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'BufWritePost' }, {
    group = vim.api.nvim_create_augroup('waypost', {}),
    callback = vim.schedule_wrap(function(event) M.attach(event.buf) end),
  })
  vim.schedule(M.attach_all)
end

--- The `uri` and `range` of a command. `lines` are the first and the last, counted from 1.
function M.place(bufnr, lines)
  if not file_of(bufnr) then
    return {}
  end
  local range = lines
    and { start = { line = lines[1] - 1, character = 0 }, ['end'] = { line = lines[2], character = 0 } }
  return { uri = vim.uri_from_bufnr(bufnr), range = range }
end

--- The place in the code that the person works on: those lines, or else the cursor's.
function M.here(lines)
  local window = ui.code_window()
  if not window then
    return {}
  end
  local line = vim.fn.line('.', window)
  local is_current = window == vim.api.nvim_get_current_win()
  return M.place(vim.api.nvim_win_get_buf(window), is_current and lines or { line, line })
end

--- Run `waypost.NAME` in the project `given.root`, or else in the buffer's.
--- The callback gets why it failed, or its result.
---@param callback fun(reason: string?, result: any)
function M.request(bufnr, name, given, callback)
  bufnr = bufnr == 0 and vim.api.nvim_get_current_buf() or bufnr
  local root, initialized = M.root(bufnr)
  local named = given.root and (given.root:find('^file:') and vim.uri_to_fname(given.root) or given.root)
  local is_elsewhere = named and vim.uv.fs_realpath(named) ~= vim.uv.fs_realpath(root)
  if is_elsewhere then
    root, initialized = named, true
  end
  if missing() or not initialized then
    return callback(missing() or ('%s has no .waypost folder. Run :Waypost init.'):format(root))
  end
  local client = start(bufnr, root, is_elsewhere)
  vim.wait(30000, function() return not client or client.initialized or client:is_stopped() end, 10)
  local params = {
    command = 'waypost.' .. name,
    arguments = { vim.tbl_extend('keep', given, { root = root }) },
  }
  local sent = client
    and client.initialized
    and client:request('workspace/executeCommand', params, function(err, result)
      callback(err and err.message, result ~= vim.NIL and result or nil)
    end, not is_elsewhere and bufnr or nil)
  if not sent then
    callback('The Waypost server is not running. See :checkhealth waypost.')
  end
end

--- Run a command in the current buffer's project, and tell the person if it fails.
function M.run(name, given, use)
  M.request(0, name, given, function(reason, result)
    if reason then
      vim.notify(reason, vim.log.levels.ERROR)
    elseif use then
      use(result)
    end
  end)
end

function M.run_offer(offer)
  local given = offer.arguments[1]
  local name = offer.command:gsub('^waypost%.', '')
  M.run(name, vim.tbl_extend('force', given, given.here and M.here() or {}))
end

return M
