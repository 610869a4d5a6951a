#!lua flags=no-writes
-- An encounter's state, unless the caller already holds the one with this head, and what became of a request.

local state, games, requests = KEYS[1], KEYS[2], KEYS[3]
local held, request = ARGV[1], ARGV[2]

local hash = redis.call('HGET', state, 'hash')
if not hash then
  return {}
end
local answered = request ~= '' and redis.call('HGET', requests, request) or ''
if hash == held then
  return { answered }
end
local found = redis.call('HMGET', state, 'record', 'table', 'access', 'game')
return { answered, found[1], found[2], found[3], redis.call('HGET', games, found[4]) }
