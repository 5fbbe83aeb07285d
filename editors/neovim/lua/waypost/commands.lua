-- `:Waypost` and its subcommands. Each gets the words after its name, and the range if one is given.

local client = require('waypost.client')
local inbox = require('waypost.inbox')
local pages = require('waypost.pages')
local ui = require('waypost.ui')

local M = {}

local FACETS = { 'folder', 'kind', 'status', 'tag' }
local SEARCH_RESULTS = 200

local run = client.run

local function with(...)
  return vim.tbl_extend('force', {}, ...)
end

--- A command whose outcome the server tells the person itself.
local function show(name, given)
  run(name, with(given or {}, { show = true }))
end

local function page(name, given)
  show('internal.page', with(given or {}, { page = name }))
end

local function pick(prompt, rows, when_empty, use)
  ui.pick(ui.naming(client.root(0), prompt), rows, ui.headline, when_empty, use)
end

local function open(row)
  client.run_offer(row.offers.open)
end

--- The file that the person works on, and the range if they gave one.
local function file_or_lines(call)
  local place = client.here(call.lines)
  return { uri = place.uri, range = call.lines and place.range }
end

--- Act on the record that is named, or is under the cursor, or else is picked from those of a
--- list that have one of these offers.
local function on_record(list, offers, when_empty, act)
  return function(call)
    local place, id = client.here(call.lines), call.words or pages.record_at_cursor()
    if id then
      return act({ id = id, root = (client.root(0)) }, place)
    end
    run(list, list == 'internal.inFile' and file_or_lines(call) or {}, function(found)
      local rows = vim.tbl_filter(function(row)
        return vim.iter(offers):any(function(name) return row.offers[name] end)
      end, vim.list_extend(found.held or {}, found.rows))
      pick('Which record?', rows, when_empty, function(row)
        local drawn = row.offers.open.arguments[1]
        act({ id = row.id, root = drawn.root, branch = drawn.branch }, place)
      end)
    end)
  end
end

local function sending(name)
  return function(record) show(name, record) end
end

local function showing(name)
  return function(record) page(name, record) end
end

local function recording(kind)
  return function(call) show('add', with(client.here(call.lines), { kind = kind, title = call.words })) end
end

local NONE_HERE = 'Nothing is recorded about this file.'

local subcommands = {
  decision = recording('decision'),
  knowledge = recording('knowledge'),
  show = on_record('internal.inFile', { 'open' }, NONE_HERE, showing('record')),
  edit = on_record('internal.inFile', { 'edit' }, NONE_HERE, sending('internal.edit')),
  graph = on_record('internal.inFile', { 'graph' }, 'No record of this file has a link.', showing('graph')),
  retire = on_record('internal.inFile', { 'retire' }, 'This file has no record to retire.', sending('retire')),
  changes = on_record('internal.inbox', { 'changes' }, 'No pinned code has changed.', sending('internal.changes')),
  verify = on_record('internal.inbox', { 'verify', 'confirm' }, 'Nothing waits to be verified.', sending('verify')),
  reject = on_record('internal.inbox', { 'reject' }, 'There is no candidate to reject.', sending('reject')),
  move = on_record('internal.inbox', { 'move' }, 'No pin is lost or changed.', function(record, place)
    show('movePin', with(place, record, { here = true }))
  end),
  review = inbox.open,
  inbox = function() page('inbox') end,
  undo = function() show('internal.undo') end,
  ['confirm-minor'] = function() show('internal.confirmLow') end,
  why = function(call) page('why', client.here(call.lines)) end,
  checkpoint = function(call) show('internal.checkpoint', { words = call.words }) end,
  resume = function() page('task') end,
  history = function(call) page('search', { query = call.words }) end,
  tend = function() page('tend') end,
  agent = function(call) page('agent', { host = call.words }) end,
}

function subcommands.next()
  local label = function(offer) return offer.label end
  ui.pick('Waypost', ui.offers, label, 'No message has offered anything.', client.run_offer)
end

function subcommands.deadend(call)
  show('abandon', with(call.lines and client.here(call.lines) or {}, { title = call.words }))
end

function subcommands.drafts()
  run('internal.inbox', {}, function(found)
    local title = function(draft) return draft.title end
    ui.pick('Go on with which draft?', found.drafts, title, 'There is no unfinished draft.', open)
  end)
end

function subcommands.context(call)
  local given = with(file_or_lines(call), { query = call.words })
  if not call.bang then
    return page('context', given)
  end
  run('compileContext', given, function(manifest)
    if manifest.text == '' then
      return vim.notify('Nothing that is recorded applies to this, so nothing was copied.')
    end
    pages.copy(manifest.text)
  end)
end

function subcommands.list(call)
  run('internal.inFile', file_or_lines(call), function(found) pick('In this file', found.rows, NONE_HERE, open) end)
end

function subcommands.search(call)
  run('internal.browse', { query = call.words, limit = SEARCH_RESULTS }, function(found)
    local prompt = found.total > #found.rows and ('The first %d of %d records'):format(#found.rows, found.total)
    if call.words and #found.rows == 0 then
      return subcommands.history(call)
    end
    pick(prompt or call.words or 'Records', found.rows, 'Nothing is recorded yet.', open)
  end)
end

--- Words such as `tag` group the records, and `tag:billing` filters them. Any other searches.
function subcommands.browse(call)
  local given, query = {}, {}
  for word in (call.words or ''):gmatch('%S+') do
    local facet, value = word:match('^(%l+):?(.*)$')
    if not vim.list_contains(FACETS, facet) then
      table.insert(query, word)
    elseif value == '' then
      given.groupBy = facet
    else
      given[facet] = value
    end
  end
  page('browse', with(given, { query = table.concat(query, ' ') }))
end

function subcommands.task(call)
  if call.words == 'new' then
    return show('internal.editTask')
  elseif call.words and call.words ~= 'close' then
    return vim.notify('Use :Waypost task, task new or task close.', vim.log.levels.ERROR)
  end
  run('internal.tasks', {}, function(tasks)
    local function act(task) client.run_offer(task.offers[call.words or 'edit']) end
    if #tasks == 1 then
      act(tasks[1])
    elseif #tasks == 0 and not call.words then
      show('internal.editTask')
    else
      ui.pick('Which task?', tasks, function(task) return task.title end, 'There is no open task.', act)
    end
  end)
end

function subcommands.init()
  local command = vim.list_extend(vim.list_slice(client.cmd, 1, #client.cmd - 1), { 'init' })
  local root = client.root(0)
  local started = pcall(vim.system, command, { cwd = root, text = true }, vim.schedule_wrap(function(done)
    if done.code ~= 0 then
      return vim.notify(vim.trim(done.stderr), vim.log.levels.ERROR)
    end
    client.attach_all()
    ui.split(ui.scratch(root, vim.split(done.stdout, '\n', { trimempty = true })))
  end))
  if not started then
    vim.notify(('Cannot run `%s`. See :checkhealth waypost.'):format(command[1]), vim.log.levels.ERROR)
  end
end

local function names()
  local found = vim.tbl_keys(subcommands)
  table.sort(found)
  return found
end

local function dispatch(opts)
  local name, words = opts.args:match('^(%S*)%s*(.*)$')
  local call = {
    words = words ~= '' and words or nil,
    lines = opts.range > 0 and { opts.line1, opts.line2 } or nil,
    bang = opts.bang,
  }
  if subcommands[name] then
    subcommands[name](call)
  elseif name == '' then
    vim.ui.select(names(), { prompt = 'Waypost', kind = 'waypost' }, function(chosen)
      return chosen and subcommands[chosen](call)
    end)
  else
    local known = table.concat(names(), ', ')
    vim.notify(('No :Waypost %s. Use one of %s.'):format(name, known), vim.log.levels.ERROR)
  end
end

local function complete(typed, line, cursor)
  local after = line:sub(1, cursor):match('Waypost!?%s+(%S+)%s')
  local words = after and (({ browse = FACETS, task = { 'close', 'new' } })[after] or {}) or names()
  return vim.tbl_filter(function(word) return vim.startswith(word, typed) end, words)
end

function M.setup()
  inbox.setup()
  vim.api.nvim_create_user_command('Waypost', dispatch, {
    nargs = '?',
    range = true,
    bang = true,
    complete = complete,
    desc = "The repository's decisions, knowledge and dead ends",
  })
end

return M
