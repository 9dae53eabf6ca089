-- For each line of input, a byte of buttons, this plays one frame and writes the memory that matters.
-- Every decision is made on the other side.

local names = { "A", "B", "select", "start", "up", "down", "left", "right" }
local hex = {}
for byte = 0, 255 do
  hex[string.char(byte)] = string.format("%02x", byte)
end

emu.speedmode(os.getenv("EVOMINO_SPEED"))
for line in io.stdin:lines() do
  local buttons = {}
  for index, name in ipairs(names) do
    buttons[name] = bit.band(tonumber(line), 2 ^ (index - 1)) ~= 0
  end
  joypad.set(1, buttons)
  emu.frameadvance()
  local bytes = memory.readbyterange(0, 256) .. memory.readbyterange(0x400, 200)
  io.stdout:write("\nevomino ", (bytes:gsub(".", hex)), "\n")
  io.stdout:flush()
end

-- The other side is gone. FCEUX only leaves while frames go on.
emu.exit()
while true do
  emu.frameadvance()
end
