#!lua
-- Put a staged encounter in the place of the live one, in one step. The live keys come first, then the
-- staged ones in the same order, and the state is the first of each. Last is any note that it was archived.

local parts = (#KEYS - 1) / 2
local expected, staged, channel, message = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local function version_of(state)
  local held = redis.call('HMGET', state, 'hash', 'revision')
  return (held[1] or '') .. (held[2] or '')
end

local live = version_of(KEYS[1])
if live == staged then
  return 1
end
if live ~= expected or version_of(KEYS[parts + 1]) ~= staged then
  return 0
end

for at = 1, parts do
  redis.call('UNLINK', KEYS[at])
  if redis.call('EXISTS', KEYS[parts + at]) == 1 then
    redis.call('RENAME', KEYS[parts + at], KEYS[at])
  end
end
redis.call('UNLINK', KEYS[#KEYS])
redis.call('PUBLISH', channel, message)
return 1
