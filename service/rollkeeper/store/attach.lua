#!lua
-- Set a field of a hash. With ARGV[3], only if the field holds that, where empty means unset. With a second
-- key, only while that key exists, so that nothing is attached to an encounter that has been deleted.

local name, value, expected = ARGV[1], ARGV[2], ARGV[3]

if KEYS[2] and redis.call('EXISTS', KEYS[2]) == 0 then
  return 0
end
local held = redis.call('HGET', KEYS[1], name) or ''
-- The script may have been sent twice.
if expected and held ~= expected and held ~= value then
  return 0
end
redis.call('HSET', KEYS[1], name, value)
return 1
