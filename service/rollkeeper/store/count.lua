#!lua
-- Count one more use in a window that starts with the first, and return the count.

local count = redis.call('INCR', KEYS[1])
if count == 1 then
  redis.call('EXPIRE', KEYS[1], ARGV[1])
end
return count
