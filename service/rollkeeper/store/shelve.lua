#!lua
-- Put entries into a campaign's library, or take out those that are given as empty. ARGV[1] is a JSON list that
-- has each one's key, its label and its members of the index. The entries follow.

local held, index = KEYS[1], KEYS[2]

if redis.call('HEXISTS', held, 'campaign') == 0 then
  return 0
end
for at, plan in ipairs(cjson.decode(ARGV[1])) do
  local key, label, members, entry = plan[1], plan[2], plan[3], ARGV[at + 1]
  local was = redis.call('HSTRLEN', held, 'e' .. key)
  redis.call('HINCRBY', held, 'bytes', #entry - was)
  redis.call('HINCRBY', held, 'entries', (entry ~= '' and 1 or 0) - (was > 0 and 1 or 0))
  for _, member in ipairs(members) do
    if entry == '' then
      redis.call('ZREM', index, member)
    else
      redis.call('ZADD', index, 0, member)
    end
  end
  if entry == '' then
    redis.call('HDEL', held, 'e' .. key, 'l' .. key)
  else
    redis.call('HSET', held, 'e' .. key, entry, 'l' .. key, label)
  end
end
return 1
