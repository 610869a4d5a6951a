#!lua flags=allow-oom
-- Change who may act in an encounter, with no entry, unless its state has moved on. The revision is what tells
-- a cached state from this one, since the head stays as it was.

local state = KEYS[1]
local hash, revision, revised, access, due, channel, message = unpack(ARGV)

local found = redis.call('HMGET', state, 'hash', 'revision')
if found[2] == revised then
  -- The script was sent twice.
  return 1
end
if found[1] ~= hash or (found[2] or '') ~= revision then
  return 0
end
redis.call('HSET', state, 'revision', revised, 'access', access, 'due', due)
redis.call('PUBLISH', channel, message)
return 1
