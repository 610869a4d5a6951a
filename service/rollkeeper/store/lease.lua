#!lua
-- One replica at a time moves a webhook's cursor. Each verb answers nothing if another holds the lease.

local cursors, lease = KEYS[1], KEYS[2]
local verb, webhook, token, milliseconds, moved = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

local holder = redis.call('GET', lease)
if holder ~= token and (holder or verb ~= 'take') then
  return false
end
local cursor = redis.call('HGET', cursors, webhook)
if verb == 'release' or not cursor then
  redis.call('DEL', lease)
  return ''
end
redis.call('SET', lease, token, 'PX', milliseconds)
if verb == 'move' then
  redis.call('HSET', cursors, webhook, moved)
end
return cursor
