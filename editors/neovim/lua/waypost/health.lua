-- `:checkhealth waypost`

local client = require('waypost.client')

local M = {}

local function check_program()
  local command = vim.list_extend(vim.list_slice(client.cmd, 1, #client.cmd - 1), { '--version' })
  local ran, done = pcall(function() return vim.system(command, { text = true }):wait(30000) end)
  if ran and done.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(done.stdout), vim.fn.exepath(command[1])))
    return true
  end
  vim.health.error(('`%s` does not run'):format(table.concat(command, ' ')), {
    'Install Waypost as its README says, and put `waypost` on PATH.',
    "Or name it: require('waypost').setup({ cmd = { '/path/to/waypost', 'lsp' } })",
  })
end

local function check_project(server)
  local params = { command = 'waypost.status', arguments = { { root = server.root_dir } } }
  local reply = server:request_sync('workspace/executeCommand', params, 30000)
  if not reply or reply.err then
    local reason = reply and reply.err.message or 'the server did not answer'
    return vim.health.error(('%s: %s'):format(server.root_dir, reason), 'Run `waypost doctor` there.')
  end
  local status = reply.result
  local counts = '%s: %d verified, %d to review'
  vim.health.ok(counts:format(status.root, status.verified, status.candidates + status.needs_review_high))
  for _, reason in ipairs(status.degraded) do
    vim.health.warn(reason)
  end
  if status.problems > 0 then
    vim.health.warn('Some cards cannot be read', '`waypost status` names them.')
  end
end

function M.check()
  vim.health.start('Waypost')
  if vim.fn.exists(':Waypost') ~= 2 then
    vim.health.error('The plugin is not set up', "Call require('waypost').setup({}).")
  end
  if not check_program() then
    return
  end
  local servers = vim.lsp.get_clients({ name = 'waypost' })
  if #servers == 0 then
    vim.health.info('Not attached. Open a file in a project with .waypost/, or run :Waypost init.')
  end
  vim.iter(servers):each(check_project)
end

return M
