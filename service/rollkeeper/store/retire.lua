#!lua flags=allow-oom
-- Remove a campaign with its library, and leave a note, unless it has changed since it was read.

local held, index, campaign, note = KEYS[1], KEYS[2], ARGV[1], ARGV[2]

if redis.call('HGET', held, 'campaign') ~= campaign then
  -- The script may have been sent twice.
  return redis.call('HGET', held, 'retired') == note and 1 or 0
end
redis.call('UNLINK', held, index)
redis.call('HSET', held, 'retired', note)
return 1
