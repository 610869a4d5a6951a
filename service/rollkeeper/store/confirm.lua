#!lua flags=allow-oom
-- Whether this history holds the entry. If so, write something harmless: WAIT waits only for what its own
-- connection wrote, and a replica that has this write has everything before it.

local state, ledger = KEYS[1], KEYS[2]
local seq, hash = ARGV[1], ARGV[2]

local found = redis.call('XRANGE', ledger, seq, seq)[1]
if not found or cjson.decode(found[2][2]).hash ~= hash then
  return 0
end
redis.call('HSET', state, 'seq', redis.call('HGET', state, 'seq'))
return 1
