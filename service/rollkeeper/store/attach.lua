#!lua
-- Set a field of a hash, or with no value remove it. With ARGV[3], only if the field holds that, where empty
-- means unset. With a second key, only while that key exists, so that no write to an encounter which has been
-- deleted or archived is acknowledged.

local name, value, expected = ARGV[1], ARGV[2], ARGV[3]

if KEYS[2] and redis.call('EXISTS', KEYS[2]) == 0 then
  return -1
end
if not value then
  return redis.call('HDEL', KEYS[1], name)
end
local held = redis.call('HGET', KEYS[1], name) or ''
-- The script may have been sent twice.
if expected and held ~= expected and held ~= value then
  return 0
end
redis.call('HSET', KEYS[1], name, value)
return 1
