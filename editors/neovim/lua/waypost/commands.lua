-- `:Waypost` and its subcommands. Each gets the words after its name, and the range if one is given.

local client = require('waypost.client')
local ui = require('waypost.ui')

local M = {}

local INBOX = 'Waypost inbox'

local function run(name, given, use)
  client.request(0, name, given, function(reason, result)
    if reason then
      vim.notify(reason, vim.log.levels.ERROR)
    elseif use then
      use(result)
    end
  end)
end

--- A command whose outcome the server tells the person itself.
local function show(name, given, after)
  run(name, vim.tbl_extend('force', given, { show = true }), after)
end

local function here(call)
  local line = vim.fn.line('.')
  return client.place(0, call.lines or { line, line })
end

local function words_or_ask(call, question, use)
  if call.words then
    return use(call.words)
  end
  vim.ui.input({ prompt = question }, function(said)
    if said and said ~= '' then
      use(said)
    end
  end)
end

local function open(record)
  show('open', { ids = { record.id } })
end

local function pick_and_open(prompt, when_empty)
  return function(found) ui.pick(prompt, found.records, when_empty, open) end
end

local function fill_inbox(action, after)
  local root = client.root(0)
  run('review', {}, function(inbox)
    local items = vim.tbl_map(function(record) return ui.entry(root, record) end, inbox.records)
    vim.fn.setqflist({}, action, { title = INBOX, items = items })
    after(items)
  end)
end

local function refresh_inbox()
  if vim.fn.getqflist({ title = true }).title == INBOX then
    local line = vim.fn.line('.')
    fill_inbox('r', function(items)
      if vim.bo.buftype == 'quickfix' then
        vim.fn.cursor(math.min(line, #items), 1)
      end
    end)
  end
end

--- Judge the record that is named, or is under the cursor, or else is picked from a list.
local function verdict(name, list, wanted, when_empty)
  return function(call)
    local place = name == 'movePin' and here(call) or {}
    local function judge(record)
      show(name, vim.tbl_extend('force', place, { id = record.id }), refresh_inbox)
    end
    local id = call.words or ui.record_at_cursor()
    if id then
      return judge({ id = id })
    end
    run(list, list == 'why' and here(call) or {}, function(found)
      ui.pick('Which record?', vim.tbl_filter(wanted, found.records), when_empty, judge)
    end)
  end
end

local function any() return true end
local function is_candidate(record) return record.status == 'candidate' end
local function is_flagged(record) return #record.needs_review > 0 end

local function recording(kind)
  return function(call)
    show('add', vim.tbl_extend('force', here(call), { kind = kind, title = call.words }))
  end
end

local subcommands = {
  decision = recording('decision'),
  knowledge = recording('knowledge'),
  verify = verdict('verify', 'review', any, 'Nothing waits to be verified.'),
  reject = verdict('reject', 'review', is_candidate, 'There is no candidate to reject.'),
  retire = verdict('retire', 'why', any, 'Nothing is recorded about this line.'),
  move = verdict('movePin', 'review', is_flagged, 'No record needs review. Name one: :Waypost move ID'),
}

function subcommands.deadend(call)
  local place = call.lines and here(call) or {}
  show('abandon', vim.tbl_extend('force', place, { title = call.words }))
end

function subcommands.context(call)
  local root = client.root(0)
  require('waypost').context({ query = call.words, lines = call.lines }, function(text, reason)
    if not text then
      vim.notify(reason, vim.log.levels.ERROR)
    elseif text == '' then
      vim.notify('Waypost has nothing to say about this.')
    elseif call.bang then
      vim.fn.setreg('"', text)
      if vim.fn.has('clipboard') == 1 then
        vim.fn.setreg('+', text)
      end
      vim.notify(('Copied %d characters of context.'):format(vim.fn.strchars(text)))
    else
      ui.page(root, 'context', vim.split(text, '\n', { trimempty = true }))
    end
  end)
end

function subcommands.why(call)
  show('why', here(call))
end

function subcommands.list()
  run('why', client.place(0), pick_and_open('In this file', 'Nothing is recorded about this file.'))
end

function subcommands.search(call)
  words_or_ask(call, 'Search records: ', function(query)
    run('search', { query = query }, pick_and_open(query, 'No record matches.'))
  end)
end

function subcommands.show(call)
  local id = call.words or ui.record_at_cursor()
  show(id and 'show' or 'why', id and { id = id } or here(call))
end

function subcommands.review()
  local root = client.root(0)
  fill_inbox(' ', function(items)
    if #items == 0 then
      return vim.notify("Waypost's inbox is empty.")
    end
    vim.cmd.copen()
    vim.b.waypost_root = root
    vim.notify(':Waypost show, verify, reject and retire act on the record under the cursor.')
  end)
end

function subcommands.checkpoint(call)
  run('resume', {}, function(resumed)
    local task = resumed.task ~= vim.NIL and resumed.task or nil
    local question = task and ('Where does "%s" stand? '):format(task.title) or 'What is the task? '
    words_or_ask(call, question, function(said)
      show('checkpoint', task and { progress = said, context = task.context } or { title = said })
    end)
  end)
end

function subcommands.resume()
  show('resume', {})
end

function subcommands.init()
  local command = vim.list_extend(vim.list_slice(client.cmd, 1, #client.cmd - 1), { 'init' })
  local root = client.root(0)
  local started = pcall(vim.system, command, { cwd = root, text = true }, vim.schedule_wrap(function(done)
    if done.code ~= 0 then
      return vim.notify(vim.trim(done.stderr), vim.log.levels.ERROR)
    end
    client.attach_all()
    ui.page(root, 'init', vim.split(done.stdout, '\n', { trimempty = true }))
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
  if line:sub(1, cursor):find('Waypost!?%s+%S+%s') then
    return {}
  end
  return vim.tbl_filter(function(name) return vim.startswith(name, typed) end, names())
end

function M.setup()
  vim.api.nvim_create_user_command('Waypost', dispatch, {
    nargs = '?',
    range = true,
    bang = true,
    complete = complete,
    desc = "The repository's decisions, knowledge and dead ends",
  })
end

return M
