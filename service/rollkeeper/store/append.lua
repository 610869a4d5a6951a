#!lua
-- Append entries to one encounter, all or none. Lua has no rollback, so every check comes before the first
-- write, and the line above makes a full Redis refuse the script before it starts.
--
-- Entries and state pass through as opaque bytes, because cjson would alter them. ARGV[1] is a JSON plan of
-- strings and lists of strings. The state's fields follow, then the games, then the entries.

local state, games, ledger, requests, index = unpack(KEYS, 1, 5)
local plan = cjson.decode(ARGV[1])

for at = 1, #plan.requests, 2 do
  if redis.call('HEXISTS', requests, plan.requests[at]) == 1 then
    return { 'repeated' }
  end
end

for _, request in ipairs(plan.reserved) do
  if redis.call('HEXISTS', requests, request) == 1 then
    return { 'repeated' }
  end
end

local held = redis.call('HMGET', state, 'hash', 'revision')
if (held[1] or '') ~= plan.after or (held[2] or '') ~= plan.revision then
  return { 'moved' }
end

-- The stream must end at the head, or be empty for a new encounter. An entry is canonical JSON, in which a
-- quote inside a string is escaped, so its hash is found without parsing it.
local last = redis.call('XREVRANGE', ledger, '+', '-', 'COUNT', 1)[1]
if last then
  local seq = redis.call('HGET', state, 'seq') or ''
  if last[1] ~= seq .. '-0' or not string.find(last[2][2], '"hash":"' .. plan.after .. '"', 1, true) then
    return { 'damaged' }
  end
elseif plan.after ~= '' then
  return { 'damaged' }
end

-- A restart or a failover gives Redis a new replication id, and may have given it an older history.
local info = redis.pcall('INFO', 'replication')
local identity = type(info) == 'string' and string.match(info, 'master_replid:(%x+)')
if identity ~= plan.identity then
  return { 'stranger', identity or '' }
end

for at, commands in ipairs(plan.rates) do
  if (tonumber(redis.call('GET', KEYS[5 + at])) or 0) + commands > plan.limit then
    return { 'hurried' }
  end
end

for at, commands in ipairs(plan.rates) do
  if redis.call('INCRBY', KEYS[5 + at], commands) == commands then
    redis.call('PEXPIRE', KEYS[5 + at], 1000)
  end
end

local taken = 1
local function next_blob()
  taken = taken + 1
  return ARGV[taken]
end

local fields = {}
for _, field in ipairs(plan.fields) do
  fields[#fields + 1] = field
  fields[#fields + 1] = next_blob()
end
redis.call('HSET', state, unpack(fields))

for _, version in ipairs(plan.games) do
  redis.call('HSET', games, version, next_blob())
end
if #plan.forget > 0 then
  redis.call('HDEL', games, unpack(plan.forget))
end

for at, seq in ipairs(plan.entries) do
  redis.call('XADD', ledger, seq .. '-0', 'entry', next_blob(), 'wait', plan.waits[at])
end
if #plan.requests > 0 then
  redis.call('HSET', requests, unpack(plan.requests))
end
-- In slices, because unpack has a limit.
for at = 1, #plan.index, 2000 do
  redis.call('ZADD', index, unpack(plan.index, at, math.min(at + 1999, #plan.index)))
end

-- A roll that is saved for a witness, or a witness's note of its answer, is no news to anyone.
if #plan.entries == 0 then
  return { 'appended' }
end
redis.call('PUBLISH', plan.channel, plan.message)
-- This key is not among KEYS, because few encounters have it, and a Cluster that is moving a slot turns away
-- a script with a missing key. If it cannot be asked about, the announcement is only wasted.
if redis.pcall('EXISTS', plan.cursors) ~= 0 then
  redis.call('PUBLISH', unpack(plan.followed))
end
return { 'appended' }
