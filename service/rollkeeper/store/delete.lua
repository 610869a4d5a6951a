#!lua flags=allow-oom
-- Remove an encounter's keys, leave a note under the last, and wake its followers. It is the way out when
-- Redis is full. To archive it, also give the head that was saved, and then each attachment's name and text.

local channel, message, note, saved = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local state, attachments = KEYS[1], KEYS[6]

local function is_as_saved()
  for at = 5, #ARGV, 2 do
    if redis.call('HGET', attachments, ARGV[at]) ~= ARGV[at + 1] then
      return false
    end
  end
  return redis.call('HGET', state, 'hash') == saved and redis.call('HLEN', attachments) * 2 == #ARGV - 4
end

if saved and not is_as_saved() then
  -- The script may have been sent twice.
  return redis.call('GET', KEYS[#KEYS]) == note and 1 or 0
end
redis.call('UNLINK', unpack(KEYS))
redis.call('SET', KEYS[#KEYS], note)
redis.call('PUBLISH', channel, message)
return 1
