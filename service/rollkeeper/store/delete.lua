#!lua flags=allow-oom
-- Remove an encounter's keys, leave a note under the last, and wake its followers. It is the way out when
-- Redis is full. It can be made to depend on a head and revision, and then on the attachments: their number,
-- and each one's name and text.

local channel, message, note, saved, attached = unpack(ARGV, 1, 5)
local state, attachments = KEYS[1], KEYS[6]

local function is_as_saved()
  for at = 6, #ARGV, 2 do
    if redis.call('HGET', attachments, ARGV[at]) ~= ARGV[at + 1] then
      return false
    end
  end
  local held = redis.call('HMGET', state, 'hash', 'revision')
  local version = (held[1] or '') .. (held[2] or '')
  return version == saved and (attached == '' or redis.call('HLEN', attachments) == tonumber(attached))
end

if saved and not is_as_saved() then
  -- The script may have been sent twice.
  return redis.call('GET', KEYS[#KEYS]) == note and 1 or 0
end
redis.call('UNLINK', unpack(KEYS))
redis.call('SET', KEYS[#KEYS], note)
redis.call('PUBLISH', channel, message)
return 1
