#!lua flags=no-writes
-- An encounter's state, unless the caller already holds the one with this head and revision, and what became of
-- the requests that follow.

local state, games, requests = KEYS[1], KEYS[2], KEYS[3]
local held = ARGV[1]

local hash, revision = unpack(redis.call('HMGET', state, 'hash', 'revision'))
if not hash then
  return {}
end
local answered = #ARGV > 1 and redis.call('HMGET', requests, unpack(ARGV, 2)) or {}
revision = revision or ''
if hash .. revision == held then
  return { answered }
end
local found = redis.call('HMGET', state, 'record', 'table', 'access', 'game', 'bytes', 'secrets')
local game = redis.call('HGET', games, found[4])
return { answered, found[1], found[2], found[3], game, found[5] or '0', found[6] or '', revision }
