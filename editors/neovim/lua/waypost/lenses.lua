-- Turns on Waypost's lenses, and no other server's.

local M = { capabilities = { workspace = { codeLens = { refreshSupport = true } } }, handlers = {} }

if vim.lsp.codelens.enable then
  function M.attach(client, bufnr)
    vim.lsp.codelens.enable(true, { client_id = client.id })
    -- Neovim 0.12.2 would go on asking a server that has ended, and fail at every edit.
    vim.api.nvim_create_autocmd('LspDetach', {
      buffer = bufnr,
      callback = function(event)
        if event.data.client_id == client.id then
          pcall(function() vim.lsp._capability.all.codelens.active[bufnr]:on_detach(client.id) end)
          return true
        end
      end,
    })
  end

  -- Neovim 0.12.2 takes the spent timer of the last edit for a pending one, and so would ignore
  -- every refresh in a buffer that was ever edited.
  M.handlers['workspace/codeLens/refresh'] = function(...)
    pcall(function()
      for _, provider in pairs(vim.lsp._capability.all.codelens.active) do
        provider.timer = provider.timer and not provider.timer:is_closing() and provider.timer or nil
      end
    end)
    return vim.lsp.handlers['workspace/codeLens/refresh'](...)
  end
  return M
end

-- Neovim 0.11 refreshes lenses only when told to, and then those of every server.
local TYPING_PAUSE_MS = 200

local function refresh(client, bufnr)
  if vim.lsp.buf_is_attached(bufnr, client.id) then
    local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
    client:request('textDocument/codeLens', params, vim.lsp.codelens.on_codelens, bufnr)
  end
end

function M.attach(client, bufnr)
  local edits = 0
  vim.api.nvim_buf_attach(bufnr, false, {
    on_lines = function()
      edits = edits + 1
      local edit = edits
      vim.defer_fn(function()
        if edit == edits then
          refresh(client, bufnr)
        end
      end, TYPING_PAUSE_MS)
      return client:is_stopped()
    end,
    on_reload = vim.schedule_wrap(function() refresh(client, bufnr) end),
  })
  refresh(client, bufnr)
end

M.handlers['workspace/codeLens/refresh'] = function(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    refresh(client, bufnr)
  end
  return vim.NIL
end

return M
