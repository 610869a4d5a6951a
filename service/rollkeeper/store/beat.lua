#!lua
-- Note that commands can be written now, and return the recent outages, each as its start and its end.
-- The key's time to live measures the time since the last beat, by Redis's clock and across restarts.

local outages, now, shortest, kept = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local LIFE = 4e11

local left = redis.call('PTTL', outages)
if left < 0 then
  redis.call('RPUSH', outages, '0 0')
elseif shortest >= 0 and LIFE - left > shortest then
  redis.call('RPUSH', outages, string.format('%d %d', now - (LIFE - left), now))
  redis.call('LTRIM', outages, -kept, -1)
end
redis.call('PEXPIRE', outages, string.format('%d', LIFE))
return redis.call('LRANGE', outages, 0, -1)
