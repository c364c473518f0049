-- Drives `cerrojo lsp` as a person in Neovim would, and prints what they would see as JSON.
local seen = {}
local client = vim.lsp.start_client({ cmd = { vim.env.NODE, vim.env.CLI, "lsp", "--stdio" }, root_dir = vim.fn.getcwd() })

local function open(file)
  vim.cmd("edit " .. vim.fn.fnameescape(file))
  vim.lsp.buf_attach_client(0, client)
end

local function findings()
  local all = vim.tbl_map(function(each) return (each.lnum + 1) .. " " .. each.code end,
    vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }))
  table.sort(all)
  return all
end

local function await(count)
  assert(vim.wait(60000, function() return #findings() == count end, 10), vim.inspect(findings()))
  return findings()
end

local function request(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  return vim.lsp.buf_request_sync(0, method, params, 60000)[client].result
end

local function hover(line)
  return request("textDocument/hover", { position = { line = line - 1, character = 10 } }).contents.value
end

local function quick_fix(line)
  local at = { line = line - 1, character = 0 }
  local action = request("textDocument/codeAction", { range = { start = at, ["end"] = at }, context = { diagnostics = {} } })[1]
  if action.edit then
    vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
  else
    request("workspace/executeCommand", action.command)
  end
end

local ok, problem = pcall(function()
  open(".claude/settings.json")
  seen.opened = await(1)
  vim.api.nvim_buf_set_lines(0, 3, 3, false, { '      "Write(señas/**)",' })
  seen.typed = await(2)
  seen.ruleHover = hover(5)
  quick_fix(4)
  await(1)
  seen.fixedLine = vim.api.nvim_buf_get_lines(0, 3, 4, false)[1]
  quick_fix(tonumber(findings()[1]:match("%d+")))
  await(0)
  open(".claude/rules/api.md")
  seen.pathsHover = hover(3)
end)
seen.problem = not ok and problem or nil
io.stdout:write(vim.fn.json_encode(seen))
vim.cmd("qall!")
